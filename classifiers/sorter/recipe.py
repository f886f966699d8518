"""The choice of members, reduction and combiner that the settings make."""

from dataclasses import dataclass

from classifiers.errors import ClassifierError

MEMBERS = ("naive-bayes", "subspace", "nearest-neighbour", "tree", "mlp", "svm")
REDUCTIONS = ("select", "pca", "lda", "oda", "term-groups")
COMBINERS = ("acc", "voting", "dcs")


@dataclass(frozen=True)
class Recipe:
    """How a sorter is put together. An empty field means the default."""

    members: tuple[str, ...] = ()
    reduction: str = ""
    combiner: str = ""

    def __post_init__(self) -> None:
        for member in self.members:
            _check("member", member, MEMBERS)
        if self.reduction:
            _check("reduction", self.reduction, REDUCTIONS)
        if self.combiner:
            _check("combiner", self.combiner, COMBINERS)


def _check(kind: str, name: str, known: tuple[str, ...]) -> None:
    if name not in known:
        raise ClassifierError(f"There is no {kind} called {name!r}. Choose from {', '.join(known)}.")
