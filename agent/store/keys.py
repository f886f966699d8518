"""Every Redis key and channel. The Lua scripts get their `key` table from here too."""

from collections.abc import Callable

FORMAT = 1


class Keys:
    """Each attribute is a function from ids to a key. A shelf is a category's id or a name in `records`."""

    def __init__(self, prefix: str, database: int = 0) -> None:
        def key(template: str) -> Callable[..., str]:
            return f"{prefix}:{template}".format

        self.any = key("{}")
        self.meta = key("meta")  # hash: format version, the store's id, id counters, where the daemon listens

        self.feeds = key("feeds")  # hash: identity -> feed
        self.failing = key("failing")  # set of feeds
        self.feed = key("f:{}")  # hash: source, poll state, title, identity memory
        self.subscribers = key("f:{}:subscribers")  # set of users
        self.carried = key("f:{}:articles")  # sorted set: article by time

        # hash: seen, time, edited, twins, story, vector, f<feed> (that feed's version), k<user> (may be keeping it)
        self.article = key("a:{}")
        self.arrivals = key("arrivals")  # sorted set: article by when retention next counts from
        self.twins = key("twins")  # hash: link and content fingerprint -> article
        self.claimed = key("claimed")  # sorted set: ids given out but not yet stored, by time
        self.fresh = key("fresh")  # sorted set: articles waiting to be encoded and grouped
        self.grouped = key("grouped")  # sorted set: the latest grouped articles, by serial number

        self.segments = key("index")  # hash: segment -> how many of its articles are stored
        self.thinned = key("index:thinned")  # set of segments that have lost articles
        self.postings = key("index:{}:{}")  # string, by segment and bucket
        self.signs = key("index:{}:signs")  # string: the sign bits of a segment's vectors
        self.stragglers = key("index:stragglers")  # hash: article -> its sign bits, once its segment is nearly empty

        self.users = key("users")  # hash: folded name -> user
        self.leaving = key("leaving")  # hash: user -> folded name, until their removal is complete
        self.user = key("u:{}")  # hash: name, password, revision and the state of sorting
        self.owned = key("u:{}:*")  # a pattern for all that follows
        self.subscriptions = key("u:{}:feeds")  # hash: feed -> the user's title and folders
        self.categories = key("u:{}:categories")  # hash: category -> name and description
        self.rules = key("u:{}:rules")  # hash: id -> rule
        self.held = key("u:{}:held")  # hash: article -> the feed whose version the user sees
        self.filed = key("u:{}:filed")  # hash: article -> its shelves, best first, comma-separated
        self.shelf = key("u:{}:shelf:{}")  # sorted set: article by time
        self.unread = key("u:{}:unread:{}")  # the unread part of a shelf
        self.pending = key("u:{}:pending")  # sorted set: article by the revision that it must be sorted with
        self.best = key("u:{}:best")  # hash: article -> ranking score
        self.reads = key("u:{}:reads")  # hash: feed -> how many of its articles were read one by one
        self.log = key("u:{}:log")  # list: all feedback, oldest first
        self.verdicts = key("u:{}:verdicts")  # hash: article -> what the log says of its categories
        self.opinions = key("u:{}:opinions")  # hash: article -> like or dislike
        self.model = key("u:{}:model")  # hash: the fitted sorter, a cache that can be thrown away
        self.grants = key("u:{}:grants")  # hash: digest -> what a secret allows
        self.feed_tokens = key("u:{}:feed-tokens")  # hash: shelf -> the secret in its feed's address

        # What feed apps were sent. A user who has no app has none of these.
        self.outboxes = key("u:{}:outboxes")  # set of shelves whose Atom or JSON feed has been fetched
        self.outbox = key("u:{}:outbox:{}")  # sorted set: a feed's articles, by arrival or by the user's move
        self.sent = key("u:{}:sent")  # hash: article -> the shelves whose feeds may send it, with "!" if they have
        self.sync = key("u:{}:sync")  # hash: the Reader API's last item id, and the last that each origin has listed
        self.items = key("u:{}:items")  # hash: article -> "id:origin" of its item, then of those that moves retired
        self.stream = key("u:{}:stream:{}:{}")  # sorted set, by origin and unread, read or starred: article by item id

        self.grant = key("grant:{}")  # string, by digest: the user
        self.attempts = key("attempts:{}")  # expiring counter of sign-in attempts

        self.due = key("due:{}")  # sorted set, by kind of job: subject by time
        self.running = key("running:{}")  # hash, by kind of job: subject -> lease
        self.problems = key("problems")  # hash: kind and subject -> when and why that job last failed
        self.slots = key("host:{}")  # sorted set: requests in flight to a host, by expiry
        self.pause = key("pause:{}")  # expiring string: when a host may be asked again
        self.docket = key("docket")  # the prefix of pydocket's own keys

        self.snapshots = key("snapshots")  # set of backups for which keys were copied
        self.changed = key("snapshots:{}")  # set: the keys that have changed since a backup began
        self.before = key("snapshots:{}:{}")  # by backup and key: a copy of what it held then
        self.staged = key("restoring:{}")  # a key from a backup, until all are swapped in

        # Channels are shared by all of a server's databases.
        self.wake = key(f"db{database}:wake")
        self.alive = key(f"db{database}:alive:{{}}")
        self.backups = key(f"db{database}:backups")
        self.backup = key(f"db{database}:backup:{{}}")

    def as_lua(self) -> str:
        """The same functions as a Lua table."""
        templates = {name: make(*["%s"] * 3) for name, make in vars(self).items()}
        lines = [f"{name} = function(...) return string.format('{text}', ...) end," for name, text in templates.items()]
        return "\n".join(["local key = {", *lines, "}"])
