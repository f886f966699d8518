"""The papers' methods by name, in their published form.

>>> texts = ["a late goal won the match", "the match had no goal", "bank shares fell", "the bank sold shares"]
>>> model = build("acc").fit(texts, ["sport", "sport", "money", "money"])
>>> model.predict(["what a goal"]).tolist()
['sport']
"""

from collections.abc import Callable, Sequence

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from classifiers.catalogue import COMBINERS, MEMBERS, check, members_of, require_known
from classifiers.combiners.adaptive import AdaptiveCombination
from classifiers.combiners.cascade import Cascade
from classifiers.combiners.dynamic_selection import DynamicSelection
from classifiers.combiners.hierarchy import Hierarchy
from classifiers.combiners.reduced import Reduced
from classifiers.combiners.voting import Voting
from classifiers.errors import ClassifierError
from classifiers.features.counts import RepeatedTerms, TermCounts
from classifiers.features.discriminant import LinearDiscriminant, OrthonormalDiscriminant
from classifiers.features.principal import PrincipalComponents
from classifiers.features.selection import BestTerms
from classifiers.labels import label_marks, with_parents
from classifiers.members.base import Classifier
from classifiers.members.grouped_subspace import GroupedSubspace
from classifiers.members.mlp import Perceptron
from classifiers.members.naive_bayes import NaiveBayes
from classifiers.members.nearest_neighbour import NearestNeighbour
from classifiers.members.subspace import Subspace
from classifiers.members.svm import SupportVectors
from classifiers.members.targets import Matrix
from classifiers.members.tree import BoostedTree

_MEMBERS: dict[str, type[Classifier]] = {
    "naive-bayes": NaiveBayes,
    "subspace": Subspace,
    "nearest-neighbour": NearestNeighbour,
    "tree": BoostedTree,
    "mlp": Perceptron,
    "svm": SupportVectors,
}
_REDUCTIONS = {
    "select": BestTerms,
    "pca": PrincipalComponents,
    "lda": LinearDiscriminant,
    "oda": OrthonormalDiscriminant,
}
_COMBINERS = {"voting": Voting, "dcs": DynamicSelection, "acc": AdaptiveCombination}


def member(name: str, reduce: str | None = None) -> Classifier:
    """A member over term counts, with its reduction inside it."""
    require_known("member", name, MEMBERS)
    check(name, reduce)
    if reduce == "term-groups":
        return GroupedSubspace()
    if (name, reduce) == ("tree", "pca"):  # every split sorts every component, so the usual limit would take minutes
        return Reduced(PrincipalComponents(limit=100), BoostedTree())
    return Reduced(_REDUCTIONS[reduce](), _MEMBERS[name]()) if reduce else _MEMBERS[name]()


def combiner(name: str, members: Sequence[Classifier]) -> Classifier:
    """A combiner of these members."""
    require_known("combiner", name, COMBINERS)
    return _COMBINERS[name](members)


def classifier(method: str, reduce: str | None = None, members: Sequence[str] | None = None) -> Classifier:
    """Any method, over term counts. A combiner's members each get the reduction."""
    check(method, reduce, members)
    parts = [member(name, reduce) for name in members_of(method, members)]
    if method == "cascade":
        return Cascade(parts[0], parts[1])
    return combiner(method, parts) if method in COMBINERS else parts[0]


def build(
    method: str, reduce: str | None = None, members: Sequence[str] | None = None, hierarchical: bool = False
) -> Pipeline:
    """Any method, from texts. With `hierarchical`, it runs at each inner node of labels such as "Sport/Tennis"."""
    model = classifier(method, reduce, members)
    last = Hierarchy(model) if hierarchical else model
    return Pipeline([("counts", TermCounts()), ("repeated", RepeatedTerms()), ("classifier", last)])


def trained(
    model: Classifier, counts: Matrix, marks: np.ndarray, names: Sequence[str], hierarchical: bool = False
) -> Callable[[Matrix], tuple[np.ndarray, np.ndarray]]:
    """Fit `model` on term counts. The function returned gives other rows' scores, and where they are filed.

    The published methods always pick a class, so rows that have no label become one more class, which is not reported.
    """
    repeated = RepeatedTerms().fit(counts)
    fitted = Hierarchy(model, [*names, ""]) if hierarchical else clone(model)
    fitted.fit(repeated.transform(counts), np.column_stack([marks, ~marks.any(axis=1)]))

    def judge(rows: Matrix) -> tuple[np.ndarray, np.ndarray]:
        scores, filed = fitted.judge(repeated.transform(rows))
        return scores[:, :-1], with_parents(filed[:, :-1], names)

    return judge


def classify_with(
    method: str,
    reduce: str | None,
    texts: Sequence[str],
    example_texts: Sequence[str],
    example_labels: Sequence[Sequence[str]],
    names: Sequence[str],
) -> tuple[np.ndarray, np.ndarray]:
    """Train a method on the examples; give each text's score for each of `names`, and whether it is filed there."""
    model, marks = classifier(method, reduce), label_marks(example_labels, names)
    if not marks.any():
        raise ClassifierError(f"The {method} method learns from examples, and none is labelled with these categories.")
    if not texts:
        return np.zeros((0, len(names))), np.zeros((0, len(names)), bool)
    counter = TermCounts()
    return trained(model, counter.fit_transform(example_texts), marks, names)(counter.transform(texts))
