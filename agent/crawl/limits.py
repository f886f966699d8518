"""The stated limits of the crawler, and the error for a source that cannot be read. docs/crawling.md lists them."""

from agent.errors import InvalidInput

MEBIBYTE = 2**20

MAX_BYTES = 25 * MEBIBYTE
MAX_PAGE_BYTES = 8 * MEBIBYTE
MAX_ENTRY_CHARACTERS = MEBIBYTE
MAX_TAGS = 500_000
MAX_ENTRY_TAGS = 20_000
MAX_PAGE_ELEMENTS = 50_000
MAX_ATTRIBUTES = 5_000  # the HTML parsers take time quadratic in this
MAX_DEPTH = 256  # libxml2's own limit, which stays on
MAX_ENTRIES = 10_000
MAX_REMEMBERED = 30_000
MAX_REDIRECTS = 10
REQUEST_SECONDS = 20.0
QUEUE_SECONDS = 180.0
CLEAN_SECONDS = 20.0
PAGES_SECONDS = 60.0


class Unreadable(InvalidInput):
    """A document cannot be fetched or read. The message never holds a path, a query or a secret."""


class NotAFeed(Unreadable):
    """The document is something else, such as a web page."""
