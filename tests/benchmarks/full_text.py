"""Score full-text extraction on a checkout of scrapinghub/article-extraction-benchmark.

    python tests/benchmarks/full_text.py FOLDER    # holds ground-truth.json and html/*.html.gz

Precision and recall of four-word shingles are each averaged over the pages, then joined as F1.
"""

import argparse
import gzip
import json
import re
import time
from collections import Counter
from pathlib import Path
from statistics import fmean

from agent.crawl.full_text import with_page
from agent.entry import Entry


def shingles(text):
    words = re.findall(r"\w+", text)
    return Counter(tuple(words[start : start + 4]) for start in range(max(len(words) - 3, bool(words))))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    pages = json.loads((folder / "ground-truth.json").read_bytes())
    precisions, recalls, seconds = [], [], 0
    for name, truth in pages.items():
        data = gzip.decompress((folder / "html" / f"{name}.html.gz").read_bytes())
        started = time.process_time()
        entry = with_page(Entry(), data, truth["url"])
        seconds += time.process_time() - started
        found, wanted = shingles(entry.text), shingles(truth["articleBody"])
        right = (found & wanted).total()
        precisions += [right / found.total()] if found else []
        recalls += [right / wanted.total()] if wanted else []
    precision, recall = fmean(precisions), fmean(recalls)
    print(f"F1 {2 * precision * recall / (precision + recall):.3f}, precision {precision:.3f}, recall {recall:.3f}")
    print(f"{len(pages)} pages, {len(pages) / seconds:.0f} a CPU-second")


if __name__ == "__main__":
    main()
