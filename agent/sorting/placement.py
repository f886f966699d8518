"""Where an article goes: the user's own word first, then their rules, then the model. Light to import."""

from collections.abc import Callable, Iterable, Sequence

from agent.store.records import MUTED, UNSORTED, Category, Held, Rule, Verdict
from agent.words import fold, phrase_finder


class Tree:
    """A user's categories, and how they nest."""

    def __init__(self, categories: Sequence[Category]) -> None:
        self.by_id = {category.id: category for category in categories}
        named = {category.name.casefold(): category.id for category in categories}
        self._above: dict[int, list[int]] = {}
        for name, category in named.items():
            parts = name.split("/")
            paths = ("/".join(parts[:depth]) for depth in range(len(parts) - 1, 0, -1))
            self._above[category] = [named[path] for path in paths if path in named]

    def with_parents(self, ids: Iterable[int]) -> list[int]:
        """Those that still exist, in order, then the categories above them."""
        given = [each for each in ids if each in self.by_id]
        parents = dict.fromkeys(parent for each in given for parent in self._above[each])
        return [each for each in given if each not in parents] + list(parents)

    def with_children(self, ids: Iterable[int]) -> set[int]:
        given = set(ids)
        return {each for each, above in self._above.items() if each in given or given.intersection(above)}

    def names(self, shelves: Iterable[str]) -> list[str]:
        """The most specific categories among an article's shelves."""
        ids = [int(shelf) for shelf in shelves if shelf.isdigit() and int(shelf) in self.by_id]
        parents = {parent for each in ids for parent in self._above[each]}
        return [self.by_id[each].name for each in ids if each not in parents]

    def labels(self, verdict: Verdict) -> tuple[set[int], set[int]]:
        """The categories that an article is known to be in, and known not to be in."""
        yes = set(self.with_parents(verdict.yes))
        return yes, self.with_children(verdict.no) - yes

    def is_placed(self, verdict: Verdict | None) -> bool:
        """Whether the user filed it somewhere that still exists."""
        return bool(verdict and verdict.placed and (not verdict.yes or self.with_parents(verdict.yes)))

    def place(self, chosen: Sequence[int], verdict: Verdict | None = None, rules: Sequence[Rule] = ()) -> list[str]:
        """An article's shelves, best first, from the model's choice, the user's verdict and the rules that match."""
        if verdict and self.is_placed(verdict):
            chosen = verdict.yes
        elif any(not rule.category for rule in rules):
            return [MUTED]
        elif verdict or rules:
            refused = self.labels(verdict)[1] if verdict else set()
            wanted = dict.fromkeys([*(rule.category for rule in rules), *chosen])
            chosen = [each for each in wanted if each not in refused]
        return [str(each) for each in self.with_parents(chosen)] or [UNSORTED]


def rule_matcher(rules: Sequence[Rule]) -> Callable[[Held], list[Rule]]:
    """A function from an article to the rules that match it."""
    finders = {rule: phrase_finder(rule.value) for rule in rules if rule.field != "feed"}
    reads_text = any(rule.field == "word" for rule in rules)

    def matching(article: Held) -> list[Rule]:
        entry = article.entry
        texts = {"author": fold(entry.author), "word": fold(f"{entry.title}\n{entry.text}") if reads_text else ""}
        return [
            rule
            for rule in rules
            if (int(rule.value) in article.feeds if rule.field == "feed" else finders[rule](texts[rule.field]))
        ]

    return matching
