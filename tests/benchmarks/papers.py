"""Measure the papers' methods with `newsieve evaluate`, for the tables in docs/methods.md.

    python tests/benchmarks/papers.py CORPORA [TABLE ...]

CORPORA is a folder that holds ag_news, reuters21578 and newsgroups20, each with train.jsonl.gz and test.jsonl.gz.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import mean

from agent.labelled import read_documents
from classifiers.catalogue import METHODS

SMALL = "--train-size 814 --method"
REDUCED = "naive-bayes select", "nearest-neighbour pca", "nearest-neighbour lda", "nearest-neighbour oda"
REDUCED += "tree pca", "tree lda", "mlp oda", "svm pca", "subspace term-groups"
TABLES = {
    "5.5": [("ag_news", f"{SMALL} naive-bayes,nearest-neighbour,tree,mlp,subspace,svm,cascade")],
    "5.11": [
        ("ag_news", "--train-size 4199 --method naive-bayes,subspace"),
        ("reuters21578", "--only-labelled --method naive-bayes,subspace"),
    ],
    "5.12": [
        ("ag_news", f"{SMALL} voting,dcs,acc --members naive-bayes,subspace,nearest-neighbour"),
        ("ag_news", f"{SMALL} dcs,acc --members naive-bayes,subspace"),
    ],
    "5.13": [("ag_news", f"{SMALL} nearest-neighbour --reduce none,pca,lda,oda")],
    "5.17": [("ag_news", f"{SMALL} subspace --reduce none,term-groups")],
    "hierarchy": [("newsgroups20", f"--method naive-bayes,svm{flag}") for flag in ("", " --hierarchical")],
    "reuters": [
        ("reuters21578", f"--only-labelled --method {choice.replace(' ', ' --reduce ')}")
        for choice in (*METHODS, *REDUCED)
    ],
}
SHOWN = "accuracy", "top2_recall", "micro_f1", "macro_f1", "break_even"


def evaluate(folder, options):
    """The rows that the command prints, and a line on what it cost."""
    files = [folder / "train.jsonl.gz", folder / "test.jsonl.gz"]
    start = time.perf_counter()
    command = [Path(sys.executable).with_name("newsieve"), "evaluate", *files, *options.split(), "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        lines, notes = process.stdout.readlines(), process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(notes.decode())
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    cost = f"{time.perf_counter() - start:.1f} s, {usage.ru_utime + usage.ru_stime:.1f} CPU s, {megabytes:.0f} MB"
    return [json.loads(line) for line in lines], cost


def cascade(folder):
    """The cascade beside its two parts, under both ways of choosing its threshold."""
    from classifiers.labels import label_marks
    from classifiers.methods import build

    train, test = (
        [row for row in read_documents(folder / f"{part}.jsonl.gz", labelled=True) if row.labels]
        for part in ("train", "test")
    )
    names = sorted({label for row in train for label in row.labels})
    marks, truth = (label_marks([row.labels for row in rows], names) for rows in (train, test))
    terms = build("svm")[:-1].fit([f"{row.title}\n{row.text}" for row in train])
    counts, asked = (terms.transform([f"{row.title}\n{row.text}" for row in rows]) for rows in (train, test))
    models = {name: build(name)[-1] for name in ("naive-bayes", "svm", "cascade")}
    models["cascade, stricter=()"] = build("cascade")[-1].set_params(stricter=())
    print(f"\n== cascade: {len(train)} rows to learn, {len(test)} to test")
    for name, model in models.items():
        start = time.process_time()
        model.fit(counts, marks)
        seconds = time.process_time() - start
        accuracy = truth[range(len(truth)), model.predict_proba(asked).argmax(axis=1)].mean()
        print(f"  {name:24}{100 * accuracy:7.2f}, trained in {seconds:.2f} CPU s")
        if hasattr(model, "hard_"):
            left = (model.quick_.predict_proba(asked).max(axis=1) <= model.threshold_).sum()
            print(f"    threshold {model.threshold_:.9g}; the SVMs learnt {len(model.hard_)} rows and judged {left}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=f"any of {', '.join(TABLES)}, cascade; default: all")
    parser.add_argument("--samples", type=int, default=5, help="how many random training sets to average")
    arguments = parser.parse_args()
    if unknown := set(arguments.tables) - {*TABLES, "cascade"}:
        parser.error(f"no such table: {', '.join(unknown)}")
    for table in arguments.tables or [*TABLES, "cascade"]:
        if table == "cascade":
            cascade(arguments.corpora / "reuters21578")
            continue
        print(f"\n== {table}: {', '.join(SHOWN)}, seconds of training")
        for corpus, options in TABLES[table]:
            seeds = range(arguments.samples if "--train-size" in options else 1)
            runs = [evaluate(arguments.corpora / corpus, f"{options} --seed {seed}") for seed in seeds]
            print(f"{corpus} {options} ({runs[0][1]})")
            for rows in zip(*(rows for rows, _ in runs), strict=True):
                name = f"{rows[0]['method']} {rows[0]['reduce'] or ''}"
                figures = "".join(f"{100 * mean(row[key] for row in rows):7.2f}" for key in SHOWN)
                each = " ".join(f"{100 * row['accuracy']:.1f}" for row in rows) if len(rows) > 1 else ""
                print(f"  {name:24}{figures}{mean(row['train_seconds'] for row in rows):8.2f}  {each}", flush=True)


if __name__ == "__main__":
    main()
