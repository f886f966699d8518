"""Score ranking on MIND and story grouping on the UCI News Aggregator.

    python tests/benchmarks/ranking_and_stories.py FOLDER

FOLDER holds gzipped JSON Lines: mind_clicks/news (id, title, text), mind_clicks/impressions (history, shown and
clicked, as lists of ids) and uci_stories/all (title, text, story).
"""

import argparse
import gzip
import json
import random
import time
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from agent.settings import Settings
from classifiers.documents import Documents, document_text
from classifiers.features.encoder import Encoder
from classifiers.ranking import MAX_EXAMPLES, Ranker
from classifiers.stories import Heading, Stories

VISITS = 1000
STORY_SIZES = 1, 1, 2, 3, 5, 8, 20, 40


def read(folder, name):
    return list(map(json.loads, gzip.decompress((folder / f"{name}.jsonl.gz").read_bytes()).splitlines()))


def encode(rows):
    texts = [document_text(row["title"], row["text"]) for row in rows]
    return Documents([str(row) for row in range(len(rows))], texts, Encoder.load(Settings().encoder).encode(texts))


def without_vectors(documents):
    return Documents(documents.ids, documents.texts, None)


def ranking(folder):
    visits = read(folder, "mind_clicks/impressions")
    visits = [each for each in visits if len(each["history"]) >= 5 and set(each["shown"]) - set(each["clicked"])]
    visits = visits[: 4 * VISITS]
    needed = {key for visit in visits for key in visit["history"] + visit["shown"]}
    news = [row for row in read(folder, "mind_clicks/news") if row["id"] in needed]
    place, documents = {row["id"]: at for at, row in enumerate(news)}, encode(news)

    def auc(visits, documents, plain=False):
        ranker = Ranker().observe(documents.take({place[key] for visit in visits for key in visit["shown"]}))
        areas = []
        for visit in visits:
            liked, shown = (documents.take(map(place.get, visit[field])) for field in ("history", "shown"))
            ranker.teach(liked, liked.take([]))
            scores = shown.vectors @ liked.vectors.mean(axis=0) if plain else ranker.score(shown)
            areas.append(roc_auc_score([key in visit["clicked"] for key in visit["shown"]], scores))
        return f"{100 * np.mean(areas):.1f}"

    slices = [visits[start : start + VISITS] for start in range(0, len(visits), VISITS)]
    print(f"AUC on each {VISITS} visits")
    for label, *case in ("ranker", documents), ("words alone", without_vectors(documents)), ("cosine", documents, True):
        print(f"  {label:14}", *(auc(each, *case) for each in slices))
    ranker, start = Ranker().observe(documents), time.process_time()
    ranker.teach(documents.take(range(MAX_EXAMPLES)), documents.take([])).score(documents.take(range(5000)))
    print(f"teach {MAX_EXAMPLES} likes and score 5000 articles: {time.process_time() - start:.2f} CPU-s")


def b_cubed(found, true):
    """Precision, recall and F0.5."""
    both, found_sizes, true_sizes = Counter(zip(found, true, strict=True)), Counter(found), Counter(true)
    precision = sum(count**2 / found_sizes[key] for (key, _), count in both.items()) / len(true)
    recall = sum(count**2 / true_sizes[key] for (_, key), count in both.items()) / len(true)
    return precision, recall, 5 * precision * recall / (precision + 4 * recall)


def stories(folder):
    rows, coverage = read(folder, "uci_stories/all"), defaultdict(list)
    for at, row in enumerate(rows):
        coverage[row["story"]].append(at)
    encoded = encode(rows)

    def score(seed, documents, batch):
        draw, grouper, keys = random.Random(seed), Stories(), []
        chosen = [at for own in coverage.values() for at in draw.sample(own, min(len(own), draw.choice(STORY_SIZES)))]
        draw.shuffle(chosen)
        for start in range(0, len(chosen), batch):
            part = chosen[start : start + batch]
            keys += grouper.add(documents.take(part), [Heading(rows[at]["title"]) for at in part])
        return b_cubed(keys, [rows[at]["story"] for at in chosen])

    print("B-cubed precision, recall and F0.5, mean of 20 draws")
    cases = ("at once", encoded, len(rows)), ("50 at a time", encoded, 50)
    for label, *case in *cases, ("words alone", without_vectors(encoded), len(rows)):
        print(f"  {label:14}", *(100 * np.mean([score(seed, *case) for seed in range(20)], axis=0)).round(1))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    stories(folder)
    ranking(folder)
