"""Which methods to compare. Light to import, so that a wrong name is refused before any file is read."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from classifiers.catalogue import COMBINERS, METHODS, REDUCTIONS, SUITS, check, members_of, require_known
from classifiers.errors import ClassifierError

DEFAULT = "default"


@dataclass(frozen=True)
class Choice:
    """A method, with its reduction and, for a combiner or the default sorter, its members."""

    method: str
    reduce: str | None = None
    members: tuple[str, ...] = ()
    hierarchical: bool = False

    @property
    def name(self) -> str:
        """As in "acc (svm, mlp) + pca"."""
        name = f"{self.method} ({', '.join(self.members)})" if self.members else self.method
        return name + (f" + {self.reduce}" if self.reduce else "") + (", hierarchical" if self.hierarchical else "")


def choose(
    methods: Sequence[str], reductions: Sequence[str] = (), members: Sequence[str] = (), hierarchical: bool = False
) -> list[Choice]:
    """Each method with each reduction. "all" stands for every method that the reduction suits; "none" for none."""
    methods, reductions, members = _names(methods) or (DEFAULT,), _names(reductions) or ("none",), _names(members)
    chosen = []
    for asked, reduction in product(methods, reductions):
        require_known("method", asked, (DEFAULT, *METHODS, "all"))
        require_known("reduction", reduction, (*REDUCTIONS, "none"))
        reduce = None if reduction == "none" else reduction
        for method in (DEFAULT, *METHODS) if asked == "all" else (asked,):
            own = members if method in (DEFAULT, *COMBINERS) else ()
            if asked == "all" and reduce and not set(members_of(method, own)) <= set(SUITS[reduce]):
                continue
            if method != DEFAULT:
                check(method, reduce, own)
            chosen.append(Choice(method, reduce, own, hierarchical and method != DEFAULT))
    if members and not any(choice.members for choice in chosen):
        raise ClassifierError(f"Only {DEFAULT}, {', '.join(COMBINERS)} take a choice of members.")
    if hierarchical and not any(choice.hierarchical for choice in chosen):
        raise ClassifierError("Hierarchical classification needs one of the papers' methods, such as naive-bayes.")
    return list(dict.fromkeys(chosen))


def _names(values: Sequence[str]) -> tuple[str, ...]:
    return tuple(name.strip().lower() for value in values for name in value.split(",") if name.strip())
