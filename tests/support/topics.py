"""Random documents on a few topics, for testing classifiers."""

import numpy as np
from scipy import sparse

TOPICS = {
    "money": ["bank", "shares", "profit", "market", "loan", "merger"],
    "sport": ["goal", "match", "coach", "league", "striker", "referee"],
    "weather": ["rain", "storm", "frost", "forecast", "wind", "drought"],
}
COMMON = ["today", "report", "city", "people", "week", "plan"]
VOCABULARY = [*(word for words in TOPICS.values() for word in words), *COMMON]


def topic_texts(count, seed=0):
    """Texts and their labels. Each has five words of its topic, and three of any."""
    random = np.random.default_rng(seed)
    labels = [list(TOPICS)[row % len(TOPICS)] for row in range(count)]
    return [" ".join([*random.choice(TOPICS[label], 5), *random.choice(VOCABULARY, 3)]) for label in labels], labels


def topic_counts(count, seed=0):
    """The same texts as a sparse matrix of counts, and their labels."""
    texts, labels = topic_texts(count, seed)
    counts = [[text.split().count(word) for word in VOCABULARY] for text in texts]
    return sparse.csr_array(np.array(counts, dtype=float)), np.array(labels)
