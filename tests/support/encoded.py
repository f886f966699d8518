"""Documents encoded by the default encoder, which is loaded once."""

from functools import cache

from agent.settings import Settings
from classifiers.documents import Documents, document_text
from classifiers.features.encoder import Encoder


@cache
def default_encoder():
    return Encoder.load(Settings().encoder)


def encoded(pairs, vectors=True, prefix=""):
    """Make Documents of (title, text) pairs, with ids that count from 0."""
    texts = [document_text(title, text) for title, text in pairs]
    ids = [f"{prefix}{number}" for number in range(len(texts))]
    return Documents(ids, texts, default_encoder().encode(texts) if vectors else None)
