import json

import pytest
import typer
from lxml import html

from agent.cli.call import Call
from agent.cli.evaluate import evaluate
from agent.errors import InvalidInput
from classifiers.catalogue import METHODS
from classifiers.errors import ClassifierError
from tests.support.topics import topic_texts


@pytest.fixture
def file(tmp_path):
    def file(count, seed=0, rename=None, extra=()):
        texts, labels = topic_texts(count, seed)
        rows = [(text, (rename or {}).get(label, [label])) for text, label in zip(texts, labels, strict=True)]
        path = tmp_path / f"{seed}.jsonl"
        path.write_text("".join(json.dumps({"text": text, "labels": own}) + "\n" for text, own in [*rows, *extra]))
        return path

    return file


@pytest.fixture
def run(capsys):
    def run(*paths, **options):
        evaluate(Call(True, {}), *paths, **options)
        out, err = capsys.readouterr()
        return [json.loads(line) for line in out.splitlines()], err

    return run


def test_every_method_on_a_test_file(file, run):
    rows, _ = run(file(60), file(30, seed=1), method=["all"])
    assert [row["method"] for row in rows] == ["default", *METHODS]
    for row in rows:
        assert 0.75 < row["accuracy"] <= row["top2_recall"] <= 1
        assert min(row["micro_f1"], row["macro_f1"], row["break_even"]) > 0.7
        assert 0 <= row["train_seconds"] <= row["seconds"]
        assert row["labels"] == ["money", "sport", "weather"]
        assert [sum(line) for line in row["confusion_matrix"]] == [10, 10, 10]


def test_cross_validation_never_tests_what_it_learnt(tmp_path, run):
    texts = topic_texts(60)[0]
    (tmp_path / "noise.csv").write_text(
        "Text;Label\n" + "".join(f"{text};{row // 3 % 2}\n" for row, text in enumerate(texts))
    )
    [row], notes = run(tmp_path / "noise.csv", method=["nearest-neighbour"], folds=4)
    assert (row["tested"], "4-fold" in notes) == (60, True)
    assert row["accuracy"] < 0.7


def test_the_table_shows_each_reduction(file, capsys):
    evaluate(Call(False, {}), file(30), method=["SVM"], reduce=["none,lda"])
    *matrices, heading, plain, reduced = capsys.readouterr().out.splitlines()
    assert "top-2 recall" in heading
    assert (plain.split()[0], reduced[:9]) == ("svm", "svm + lda")
    assert sum("3 weather" in line for line in matrices) == 2


def test_rows_with_no_label_mean_none_of_the_categories_unless_skipped(file, run):
    path = file(45, rename={"weather": []})
    [kept], notes = run(path, method=["svm"])
    [skipped], _ = run(path, method=["svm"], only_labelled=True)
    assert (kept["tested"], skipped["tested"], "no label (15)" in notes) == (45, 30, True)
    assert kept["micro_f1"] > 0.9


def test_one_class_against_unlabelled_rows_is_judged_by_f1(file, run):
    [row], notes = run(file(45, rename={"weather": [], "money": []}), method=["acc"])
    assert "Go by F1" in notes
    assert row["micro_f1"] > 0.9
    with pytest.raises(ClassifierError, match="Every example is labelled 'sport'"):
        run(file(45, rename={"weather": [], "money": []}), method=["acc"], only_labelled=True)


def test_nested_labels_can_be_learnt_as_a_hierarchy(file, run):
    path = file(45, rename={"sport": ["Outdoors/Sport"], "weather": ["Outdoors/Weather"]})
    [row], _ = run(path, method=["svm"], hierarchical=True, train_size=30)
    assert (row["hierarchical"], row["examples"]) == (True, 30)
    assert row["accuracy"] > 0.85


def test_a_class_with_one_example_is_named(file, run):
    rows, notes = run(file(30, extra=[("opera premiere", ["Arts"])]), method=["acc"])
    assert "Only one example of: 'Arts'" in notes
    assert rows[0]["confusion_matrix"][0][0] == 0
    with pytest.raises(ClassifierError, match="Only one example of: 'sport', 'weather'"):
        run(file(4), method=["acc"])


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"method": ["bayes"]}, typer.BadParameter, "Choose from default, naive-bayes"),
        ({"method": ["subspace"], "reduce": ["pca"]}, typer.BadParameter, "does not suit subspace"),
        ({"method": ["svm"], "members": ["tree"]}, typer.BadParameter, "choice of members"),
        ({"method": ["svm"], "hierarchical": True}, InvalidInput, "nested labels"),
    ],
)
def test_a_wrong_choice_says_why(file, run, options, error, message):
    with pytest.raises(error, match=message):
        run(file(30), **options)


def test_the_report_never_replaces_an_input(file, run):
    path = file(30)
    with pytest.raises(InvalidInput, match="overwrite"):
        run(path, report=path)


def test_the_report_stands_alone_and_keeps_labels_as_text(file, run, tmp_path):
    hostile = {"money": ["<script>alert(1)</script>"], "sport": [r"$\oops{$ & 体育"], "weather": ['"><img src=x>\x1b']}
    run(file(30, rename=hostile, extra=[("opera", ["<b>once"])]), method=["acc", "svm"], report=tmp_path / "r.html")
    page = html.fromstring((tmp_path / "r.html").read_bytes())
    assert len(page.xpath("//svg")) == 4
    assert not page.xpath("//script | //img | //b | //link | //@src")
    assert {"<script>alert(1)</script>", r"$\oops{$ & 体育", '"><img src=x>'} <= set(page.xpath("//svg//text/text()"))
