"""A small store with some of everything in it, and a way to see all of a store."""

from dataclasses import dataclass

from agent.service import access, categories, fetching, publishing, reading, rules, subscriptions, teaching, users
from agent.service.context import Account
from agent.store import snapshots, streams
from tests.support.news import listed, story
from tests.support.publisher import rss

PASSWORD, FEED_PASSWORD = "correct horse", "open sesame"
PUBLIC = ["Rovers win the cup", "Otters return to the Wendle", "Bank raises rates", "Café opens in 東京"]
PRIVATE = "Minutes of the allotment society"


@dataclass
class Household:
    me: Account
    ann: Account
    token: str


async def furnish(service, site, sort=False):
    """`me` has both feeds and has done everything once. `ann` has the public feed, and has starred one article."""
    me, ann = await users.account(service, "me"), await users.add(service, "ann")
    public = site.serve("/public", rss(*(story(number, title) for number, title in enumerate(PUBLIC))))
    private = site.serve("/private", rss(story(9, PRIVATE), title="Members only"))
    for account in me, ann:
        await subscriptions.add(account, public)
    await subscriptions.add(me, private, subscriptions.Options(username="member", password=FEED_PASSWORD))
    sport = await categories.add(me, "Sport", "Matches and teams")
    await categories.add(me, "Nature/Rivers")
    await fetching.fetch(service, sort=sort)

    cup, otters, bank, cafe = [(await listed(me))[title].id for title in PUBLIC]
    await teaching.move(me, cup, ["Sport"])
    await teaching.move(me, otters, ["Nature/Rivers"])
    await teaching.rate(me, bank, "like")
    await teaching.move(me, otters, ["Sport"])
    await reading.mark(me, [cup])
    await reading.star(me, cafe)
    await reading.star(ann, bank)
    await rules.add(me, "word", "horoscope")
    await access.set_password(me, PASSWORD)
    await publishing.edition(me, sport.id)
    await streams.begin(me.db, me.id)
    return Household(me, ann, await access.add_token(me, "script"))


async def contents(db):
    """Every key of the data, with its value and expiry, read without the backup's code."""
    redis, found = db.redis, {}
    readers = {b"string": redis.get, b"hash": redis.hgetall, b"set": redis.smembers}
    readers[b"zset"] = lambda key: redis.zrange(key, 0, -1, withscores=True)
    readers[b"list"] = lambda key: redis.lrange(key, 0, -1)
    async for key in redis.scan_iter(db.key.any("*"), count=10_000):
        if snapshots.is_data(name := key.decode().removeprefix(db.key.any(""))):
            found[name] = await readers[await redis.type(key)](key), await redis.pexpiretime(key)
    return found
