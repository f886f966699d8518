"""Categories, and the rules that overrule the model."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from agent.errors import InvalidInput
from agent.service import categories, rules
from agent.service.context import Account
from agent.service.views import Page, Rule, Shelf, View
from agent.web.api.parameters import Cursor, Limit, ListName, Number, Wait, sorted_again
from agent.web.api.table import operation
from agent.web.feeds.opml import category_opml

Name = Annotated[str, Field(description="Sport/Tennis is a child of Sport. Letter case is ignored.", min_length=1)]
Subject = Literal["word", "feed", "author"]
Value = Annotated[str, Field(description="A word or phrase; a feed's id, address or title; or a name.", min_length=1)]


@dataclass(frozen=True, slots=True)
class Removed(View):
    """`removed` has the category and its children."""

    name: str
    removed: list[str]


@operation("GET", "/categories")
async def list_categories(
    account: Account, built_in: Annotated[bool, Field(description="Also top, unsorted and the like.")] = False
) -> list[Shelf]:
    """List categories, with their counts and their feeds' addresses."""
    return await categories.every(account, built_in)


@operation("GET", "/categories.opml")
async def export_categories(account: Account) -> bytes:
    """The categories' feeds, for a feed app to import."""
    return await category_opml(account)


@operation("POST", "/categories", 201)
async def add_category(account: Account, name: Name, about: str = "", wait: Wait = True) -> Shelf:
    """Add a category, and any parents that it lacks."""
    await categories.add(account, name, about)
    await sorted_again(account, wait)
    return await categories.describe(account, name)


@operation("GET", "/categories/{name}")
async def show_category(account: Account, name: ListName) -> Shelf:
    """One category or built-in list."""
    return await categories.describe(account, name)


@operation("PATCH", "/categories/{name}")
async def change_category(
    account: Account, name: Name, new_name: Name | None = None, about: str | None = None, wait: Wait = True
) -> Shelf:
    """Rename or describe a category. It keeps its children, its feedback and its feed's address."""
    changed = await categories.change(account, name, new_name, about)
    await sorted_again(account, wait)
    return await categories.describe(account, changed.name)


@operation("DELETE", "/categories/{name}")
async def remove_category(account: Account, name: Name, wait: Wait = True) -> Removed:
    """Remove a category and its children."""
    removed = await categories.remove(account, name)
    await sorted_again(account, wait)
    return Removed(removed[0], removed)


@operation("POST", "/categories/{name}/rotate")
async def rotate_feed(account: Account, name: ListName) -> Shelf:
    """Give a category's feed a new secret address. The old one stops working."""
    return await categories.rotate(account, name)


@operation("GET", "/rules")
async def list_rules(account: Account) -> list[Rule]:
    """List rules."""
    return await rules.every(account)


@operation("POST", "/rules", 201)
async def add_rule(
    account: Account,
    action: Literal["mute", "force"],
    field: Subject,
    value: Value,
    category: Name | None = None,
    wait: Wait = True,
) -> Rule:
    """Mute what matches, or force it into a category. Stored articles follow the rule too."""
    if (action == "force") != (category is not None):
        raise InvalidInput("A rule that forces needs a category, and one that mutes has none.")
    rule = await rules.add(account, field, value, category)
    await sorted_again(account, wait)
    return rule


@operation("GET", "/rule-preview")
async def preview_rule(account: Account, field: Subject, value: Value, limit: Limit = 50, cursor: Cursor = "") -> Page:
    """The stored articles that such a rule would match. Nothing changes."""
    return await rules.preview(account, field, value, limit, cursor)


@operation("DELETE", "/rules/{id}")
async def remove_rule(account: Account, id: Number, wait: Wait = True) -> None:
    """Remove a rule."""
    await rules.remove(account, id)
    await sorted_again(account, wait)
