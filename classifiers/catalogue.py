"""The names of the papers' methods and reductions, and which go together. Light to import."""

from collections.abc import Collection, Sequence

from classifiers.errors import ClassifierError

MEMBERS = ("naive-bayes", "subspace", "nearest-neighbour", "tree", "mlp", "svm")
COMBINERS = ("voting", "dcs", "acc")
METHODS = (*MEMBERS, *COMBINERS, "cascade")

PUBLISHED_MEMBERS = {
    "voting": ("naive-bayes", "subspace", "nearest-neighbour"),
    "dcs": ("naive-bayes", "subspace", "nearest-neighbour"),
    "acc": ("naive-bayes", "subspace"),
    "cascade": ("naive-bayes", "svm"),
}

_VECTOR_MEMBERS = ("nearest-neighbour", "tree", "mlp", "svm")
SUITS = {
    "select": MEMBERS,
    "pca": _VECTOR_MEMBERS,
    "lda": _VECTOR_MEMBERS,
    "oda": _VECTOR_MEMBERS,
    "term-groups": ("subspace",),
}
REDUCTIONS = tuple(SUITS)


def require_known(kind: str, name: str, known: Collection[str]) -> None:
    """Refuse a name that is not one of these."""
    if name not in known:
        raise ClassifierError(f"There is no {kind} called {name!r}. Choose from {', '.join(known)}.")


def members_of(method: str, members: Sequence[str] | None = None) -> Sequence[str]:
    """The members that a method runs: those given, or else the published ones."""
    return members or PUBLISHED_MEMBERS.get(method, (method,))


def check(method: str, reduce: str | None = None, members: Sequence[str] | None = None) -> None:
    """Refuse unknown names, and a reduction that does not suit the method or one of its members."""
    require_known("method", method, METHODS)
    if members and method not in COMBINERS:
        raise ClassifierError(f"Only {', '.join(COMBINERS)} take a choice of members; {method} does not.")
    if reduce:
        require_known("reduction", reduce, REDUCTIONS)
    for name in members_of(method, members):
        require_known("member", name, MEMBERS)
        if reduce and name not in SUITS[reduce]:
            what = name if name == method else f"{name}, a member of {method}"
            raise ClassifierError(f"The {reduce} reduction does not suit {what}. It suits {', '.join(SUITS[reduce])}.")
