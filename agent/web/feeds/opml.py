"""The list of a user's category feeds, for an app to import."""

from agent.service import publishing
from agent.service.context import Account
from agent.web.feeds.atom import element


async def category_opml(account: Account) -> bytes:
    """OPML 2.0. It holds the feeds' secret addresses."""
    base_url, lines = await account.service.base_url(), []
    for shelf in await publishing.subscribable(account):
        name = shelf.name if shelf.id.isdigit() else shelf.name.title()
        about = {"description": shelf.about, "xmlUrl": shelf.feed_url, "htmlUrl": f"{base_url}/"}
        lines.append(f"      {element('outline', '', type='rss', text=name, title=name, **about)}\n")
    return (
        '<?xml version="1.0" encoding="utf-8"?>\n<opml version="2.0">\n'
        "  <head><title>newsieve categories</title></head>\n"
        '  <body>\n    <outline text="newsieve" title="newsieve">\n'
        f"{''.join(lines)}    </outline>\n  </body>\n</opml>\n"
    ).encode()
