"""The choice of members, reduction and combiner that the settings make."""

from dataclasses import dataclass

from classifiers.catalogue import COMBINERS, MEMBERS, REDUCTIONS, SUITS, check, require_known
from classifiers.errors import ClassifierError

RIDGE = "ridge"
DEFAULT_MEMBERS = (*MEMBERS, RIDGE)


@dataclass(frozen=True)
class Recipe:
    """How a sorter is put together. An empty field means the default.

    With a `combiner`, the papers' published form decides, and the reduction must suit all of its members. Without one,
    the reduction goes to the members that it suits.
    """

    members: tuple[str, ...] = ()
    reduction: str = ""
    combiner: str = ""

    def __post_init__(self) -> None:
        for member in self.members:
            require_known("member", member, DEFAULT_MEMBERS)
        if self.combiner:
            require_known("combiner", self.combiner, COMBINERS)
            check(self.combiner, self.reduction, self.members)
        elif self.reduction:
            require_known("reduction", self.reduction, REDUCTIONS)
            if not set(suited := SUITS[self.reduction]).intersection(self.members or MEMBERS):
                raise ClassifierError(
                    f"The {self.reduction} reduction suits none of the chosen members. It suits {', '.join(suited)}."
                )
