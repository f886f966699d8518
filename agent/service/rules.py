"""Rules that mute articles or force them into a category, whatever the model thinks."""

from collections.abc import AsyncIterator, Sequence

from agent.errors import Conflict, InvalidInput, NotFound
from agent.service import categories, reading, search, subscriptions, views
from agent.service.context import Account
from agent.service.names import tidy
from agent.sorting.placement import rule_matcher
from agent.store import feeds, profiles, shelves
from agent.store.profiles import Profile
from agent.store.records import Rule
from agent.words import distinct_words, fold

FIELDS = ("word", "feed", "author")
MAX_RULES, MAX_VALUE = 1000, 200


async def add(account: Account, field: str, value: str, category: str | None = None) -> views.Rule:
    """Force what matches into `category` or, with none, mute it. Stored articles follow the rule too."""
    profile = await account.profile()
    target = 0 if category is None else categories.find(profile, category).id
    rule = Rule(field, await _value(account, field, value), target)
    for other in profile.rules:
        if (other.field, fold(other.value), other.category) == (field, fold(rule.value), target):
            raise Conflict(f"Rule {other.id} already says that.")
    if len(profile.rules) >= MAX_RULES:
        raise Conflict(f"A user can have at most {MAX_RULES:,} rules.")
    saved = Rule(field, rule.value, target, await profiles.save_rule(account.db, account.id, rule))
    return (await present(account, profile, [saved]))[0]


async def every(account: Account) -> list[views.Rule]:
    profile = await account.profile()
    return await present(account, profile, profile.rules)


async def remove(account: Account, rule_id: int) -> None:
    if all(rule.id != rule_id for rule in (await account.profile()).rules):
        raise NotFound(f"You have no rule {rule_id}. See: newsieve rule list")
    await profiles.remove_rule(account.db, account.id, rule_id)


async def preview(account: Account, field: str, value: str, limit: int = 50, cursor: str = "") -> views.Page:
    """The stored articles that such a rule would match. Nothing changes."""
    rule = Rule(field, await _value(account, field, value))
    matching, limit = rule_matcher([rule]), reading.checked_limit(limit)
    if field == "feed":
        ids, cursor = await shelves.feed_page(account.db, int(rule.value), limit=limit, cursor=cursor)
        return views.Page(await reading.load(account, ids), cursor)
    candidates: AsyncIterator[list[int]] = search.candidates(account, rule.value)
    return await search.matching(account, candidates, lambda article: bool(matching(article)), limit, cursor)


async def present(account: Account, profile: Profile, rules: Sequence[Rule]) -> list[views.Rule]:
    names = {category.id: category.name for category in profile.categories}
    titles = await feeds.titles(account.db, account.id, [int(rule.value) for rule in rules if rule.field == "feed"])
    return [
        views.Rule(
            rule.id,
            "force" if rule.category else "mute",
            rule.field,
            titles.get(int(rule.value)) or rule.value if rule.field == "feed" else rule.value,
            names.get(rule.category),
        )
        for rule in rules
    ]


async def _value(account: Account, field: str, value: str) -> str:
    if field not in FIELDS:
        raise InvalidInput("A rule looks at a word, a feed or an author.")
    if field == "feed":
        return str((await subscriptions.find(account, value)).id)
    if not distinct_words(value := tidy(value, "A rule's text", MAX_VALUE)):
        raise InvalidInput(f"Give the {field} for the rule to look for; it needs a letter or a digit.")
    return value
