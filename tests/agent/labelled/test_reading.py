import csv
import gzip
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.errors import InvalidInput
from agent.labelled import Record, files, read_documents

ROWS = [
    ["id", "title", "text", "labels"],
    ["007", "Café “Zoë” opens", 'Cheap, and "good";\nvery', "Food|Local news"],
    ["b", "Rain", "", ""],
]
RECORDS = [Record("007", ROWS[1][1], ROWS[1][2], ("Food", "Local news")), Record("b", "Rain", "")]
OBJECTS = [{"id": each.id, "title": each.title, "text": each.text, "labels": each.labels} for each in RECORDS]
LINES = "".join(json.dumps(each) + "\n" for each in OBJECTS)


def sheet(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(content, labelled=True):
        (tmp_path / "file").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_documents(tmp_path / "file", labelled)

    return read


SAVED = {
    "json lines": LINES,
    "json lines with a mark and gaps": "\ufeff" + LINES.replace("\n", "\r\n\r\n"),
    "json list": json.dumps(OBJECTS, indent=2),
    "gzip": gzip.compress(LINES.encode()),
    "csv": sheet(ROWS),
    "semicolons": sheet(ROWS, delimiter=";"),
    "separator hint": "sep=;\n" + sheet(ROWS, delimiter=";"),
    "utf-8 with a mark": sheet(ROWS).encode("utf-8-sig"),
    "utf-16 tabs": sheet(ROWS, delimiter="\t").encode("utf-16"),
    "windows": sheet(ROWS).encode("cp1252"),
    "old mac line ends": sheet(ROWS, lineterminator="\r", quoting=csv.QUOTE_ALL),
    "other headings": sheet([[" ID", "Headline ", "BODY", "Category"], *ROWS[1:]]),
    "title above": sheet([["Title", "My examples"], [], *ROWS]),
    "empty rows and columns": sheet([["", *row, ""] for row in [ROWS[0], [""] * 4, *ROWS[1:], [""] * 4]]),
    "pasted from markdown": f"```csv\n{sheet(ROWS)}```\n",
    "header twice": sheet([*ROWS[:2], ROWS[0], ROWS[2]]),
}


@pytest.mark.parametrize("form", SAVED)
def test_every_way_of_saving_gives_the_same_records(read, form):
    assert read(SAVED[form]) == RECORDS


@pytest.mark.parametrize(
    ("title", "encoding"),
    [("Сборная города выиграла матч в последнюю минуту", "cp1251"), ("本市球队在最后一分钟赢得了比赛", "gbk")],
)
def test_a_spreadsheet_in_its_own_country_s_encoding(read, title, encoding):
    assert read(f"title,label\n{title},Sport\n".encode(encoding))[0].title == title


@pytest.mark.parametrize(
    ("heading", "cell", "labels"),
    [
        ("labels", "a, b", ("a", "b")),
        ("labels", '["a, b", "c"]', ("a, b", "c")),
        ("labels", "['a', 'b']", ("a", "b")),
        ("labels", "[]", ()),
        ("label", " Sport / Tennis", ("Sport/Tennis",)),
        ("labels", "Unsorted", ()),
        ("label", "Health, fitness", ("Health, fitness",)),
        ("label", "a; b;A", ("a", "b")),
    ],
)
def test_a_cell_of_labels(read, heading, cell, labels):
    assert read(sheet([["text", heading], ["words", cell]]))[0].labels == labels


def test_ids_come_back_as_given_or_as_row_numbers(read):
    rows = '{"id": 0, "text": "a"}\n{"id": "0", "text": "b"}\n\n{"text": "c", "title": null}'
    assert [each.id for each in read(rows, labelled=False)] == [0, "0", "3"]


def test_tabs_without_quoting(read):
    assert read('text\tlabel\n"No" he said\tPolitics\n') == [Record("1", "", '"No" he said', ("Politics",))]


def test_a_folder_for_each_class(tmp_path):
    for name in "Sport/Tennis/1.txt", "Money/2", "Money/.DS_Store", "README":
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("words")
    assert read_documents(tmp_path, labelled=True) == [
        Record("Money/2", "", "words", ("Money",)),
        Record("Sport/Tennis/1.txt", "", "words", ("Sport/Tennis",)),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text;kind\nwords;a", "no \"labels\" column; it has 'text', 'kind'"),
        ("story,labels\nwords,a", 'no "title" or "text" column'),
        ('{"text": "a", "labels": []}\n{"text": "b"}', 'line 2 has no "labels"'),
        ('{"text": "a", "labels": []}\n\n{"text": ', "line 3 is not valid JSON"),
        ('{"text": ["a"], "labels": []}', "the text must be text"),
        ('{"a":' * 100_000, "nested too deeply"),
        ("text,labels\nwell, well,a", "line 2 has 3 cells, but the header has 2"),
        ("text,labels,\nwell, well,a", "line 2 has 3 cells, but the header has 2"),
        ('text,labels\n"never closed,a\nmore,b', "line 2 has a quoted cell"),
        ("text,Text,labels\na,b,c", "more than one column"),
        (gzip.compress(LINES.encode())[:-9], "Cannot read"),
        (b"PK\x03\x04rest", "workbook"),
        (bytes(100), "not a text file"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_what_cannot_be_read_says_why(read, content, message):
    with pytest.raises(InvalidInput, match=message):
        read(content)


def test_a_small_archive_of_a_huge_file_is_refused(read, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 2**20)
    with pytest.raises(InvalidInput, match="past 1 MB"):
        read(gzip.compress(b" " * 2**21))


@settings(derandomize=True, database=None, max_examples=60, deadline=None)
@given(st.lists(st.text('ab,;|\t\n"é北 ').map(str.strip), max_size=4), st.sampled_from(",;\t|"))
def test_any_text_survives_any_separator(tmp_path_factory, texts, separator):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(sheet([["text", "label"], *([text, "x"] for text in texts)], delimiter=separator).encode())
    assert [each.text for each in read_documents(path, labelled=True)] == texts
