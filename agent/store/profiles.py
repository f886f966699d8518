"""Users, and what each has set up: categories, rules and the state of their sorting."""

from collections.abc import Sequence
from dataclasses import dataclass

import orjson

from agent.store import articles, feeds, grants
from agent.store.database import Database
from agent.store.records import Category, Rule


@dataclass(frozen=True)
class Profile:
    """A consistent snapshot of one user. `revision` rises with every change that affects sorting."""

    user: int
    fields: dict[str, str]
    categories: list[Category]
    rules: list[Rule]
    pending: int

    def number(self, field: str) -> int:
        return int(float(self.fields.get(field) or 0))

    @property
    def revision(self) -> int:
        return self.number("revision")

    def wants(self, depth: str) -> bool:
        """Whether a change still calls for sorting `recent`, `unread` or `all` articles again."""
        return self.number(f"resort_{depth}") > self.number("swept")


async def find(db: Database, name: str) -> int | None:
    user = await db.redis.hget(db.key.users(), name.casefold())
    return int(user) if user else None


async def every_id(db: Database) -> list[int]:
    return sorted(map(int, await db.redis.hvals(db.key.users())))


async def add(db: Database, name: str) -> int | None:
    """Return the new user's id, or None if the name is taken."""
    return await db.run("add_user", name=name, folded=name.casefold())


async def remove(db: Database, user: int, name: str) -> None:
    """The name goes last, so that a removal that was cut short can be run again."""
    while not await db.run("close_user", user=user, folded=name.casefold()):
        for feed in await feeds.subscriptions(db, user):
            await feeds.unsubscribe(db, user, feed)
    await grants.revoke(db, user, await grants.of(db, user))
    for some in articles.batches(list(map(int, await db.redis.hkeys(db.key.held(user))))):
        await db.run("release", user=user, articles=some)
    owned = [key.decode() async for key in db.redis.scan_iter(db.key.owned(user), count=10_000)]
    await db.run("drop_user", user=user, keys=owned, folded=name.casefold())


async def finish_removals(db: Database) -> None:
    for user, name in (await db.redis.hgetall(db.key.leaving())).items():
        await remove(db, int(user), name.decode())


async def load(db: Database, user: int) -> Profile:
    """A removed user's profile is empty."""
    fields, categories, rules, pending = await db.run("profile", user=user)
    named = [Category(**orjson.loads(each)) for each in categories]
    numbered = [Rule(**orjson.loads(rule) | {"id": int(id)}) for id, rule in zip(rules[::2], rules[1::2], strict=True)]
    return Profile(
        user,
        {name.decode(): value.decode() for name, value in zip(fields[::2], fields[1::2], strict=True)},
        sorted(named, key=lambda category: category.name.casefold().split("/")),
        sorted(numbered, key=lambda rule: rule.id),
        pending,
    )


async def note(db: Database, user: int, **fields: str | float) -> None:
    await db.run("note", user=user, fields=fields)


async def edit_categories(
    db: Database, profile: Profile, changed: Sequence[Category] = (), removed: Sequence[Category] = ()
) -> bool:
    """Return False if the categories are no longer those of `profile`. Ids are never used twice."""
    gone = [category.id for category in removed]
    return bool(
        await db.run(
            "edit_categories",
            user=profile.user,
            edition=profile.number("edition"),
            last=max([profile.number("last_category"), *(category.id for category in changed)]),
            changed={str(category.id): orjson.dumps(category).decode() for category in changed},
            removed=gone,
            removed_rules=[rule.id for rule in profile.rules if rule.category in gone],
        )
    )


async def save_rule(db: Database, user: int, rule: Rule) -> int:
    """Return its id, which is new if it had none."""
    return await db.run("edit_rule", user=user, id=rule.id or None, rule=orjson.dumps(rule).decode())


async def remove_rule(db: Database, user: int, rule: int) -> None:
    await db.run("edit_rule", user=user, id=rule)
