"""Time the encoder, and story grouping, on the entries of saved feeds.

python tests/benchmarks/encoder.py FOLDER [--tokens 48 64 96 128] [--encoder NAME] [--show-folds]
"""

import argparse
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from agent.crawl.identity import distinct
from agent.crawl.parse import parse_feed
from agent.errors import NewsieveError
from agent.settings import Settings
from classifiers.documents import Documents, document_text
from classifiers.features.encoder import MAX_TOKENS, Encoder
from classifiers.stories import Heading, Stories


@contextmanager
def timed(label):
    memory, wall, cpu = psutil.Process().memory_info().rss, time.perf_counter(), time.process_time()
    yield
    cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
    print(f"{label:42}{cpu:7.2f} CPU-s{wall:7.2f} s{(psutil.Process().memory_info().rss - memory) / 1e6:+6.0f} MB")


def read(folder):
    texts, headings = [], []
    for path in sorted(folder.iterdir()):
        with suppress(NewsieveError):
            for entry in distinct(parse_feed(path.read_bytes()).entries):
                texts.append(document_text(entry.title, entry.text))
                headings.append(Heading(entry.title, path.name, entry.published))
    return texts, headings


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tokens", type=int, nargs="*", default=[], help="other token limits to time")
    parser.add_argument("--encoder", default=Settings().encoder)
    parser.add_argument("--show-folds", action="store_true", help="list the folded pairs whose titles differ")
    args = parser.parse_args()
    texts, headings = read(args.folder)
    print(f"{len(texts)} entries, {len(set(texts))} distinct texts")
    with timed("load, with imports"):
        encoder = Encoder.load(args.encoder)
    with timed(f"encode, {MAX_TOKENS} tokens"):
        documents = Documents([str(row) for row in range(len(texts))], texts, encoder.encode(texts))
    with timed("idle"):
        time.sleep(2)
    for label, known in ("titles", [Heading(each.title) for each in headings]), ("titles, feeds and dates", headings):
        with timed(f"group, knowing {label}"):
            keys = Stories().add(documents, known)
        folds = [(headings[row].title, headings[int(key)].title) for row, key in enumerate(keys) if row != int(key)]
        print(f"  {len(folds)} folded")
        for title, first in folds:
            if args.show_folds and title != first:
                print(f"  {title!r} under {first!r}")
    for limit in args.tokens:
        encoder = Encoder.load(args.encoder, max_tokens=limit)
        with timed(f"encode, {limit} tokens"):
            encoder.encode(texts)


if __name__ == "__main__":
    main()
