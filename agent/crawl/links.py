"""Links in entries: made absolute, stripped of tracking, and reduced to a form for comparing."""

import re
from urllib.parse import unquote, urljoin

from agent.crawl.source import MAX_ADDRESS

# These are removed from links.
_TRACKING = re.compile(
    r"(?:(?:utm|mtm|hsa|wt)_[\w.]+|mc_[ce]id|_hs(?:enc|mi)|__hs\w+|(?:fb|g|d|ms|tw|tt|y|ys)clid|[gw]braid|gclsrc|srsltid"
    r"|igshid|mkt_tok|_ga|_gl|_openstat|xtor|(?:oly|vero|ml)_\w*(?:id|subscriber\w*))(?:=|$)"
    r"|(?:ref|source|src|partner|emc|cmp|mod)=(?:rss|atom|feed)(?![a-z])",
    re.IGNORECASE,
)
# These are nearly always tracking too. They stay in links, in case a site needs them, but do not tell two apart.
_CAMPAIGN = re.compile(
    r"(?:(?:at|ns|pk|itm|wt)[_.]\w*(?:campaign|medium|source|channel|linkname|fee|custom\d|mc_id)|[noi]cid|cmp(?:id)?"
    r"|sc?_cid|smid|ref(?:_src|_url)?|hpt|ito|rss)(?:=|$)|[\w-]+=(?:rss|atom|feed)(?![a-z])",
    re.IGNORECASE,
)
_WEB = re.compile(r"https?://([^/?#\\]*@)?[^/?#@\s<>\"\\]+(?:[/?#]|$)", re.IGNORECASE)
_INVISIBLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_UNSAFE = re.compile('[ <>"]')
_PARTS = re.compile(r"https?://(?:www\.)?([^/?#]*)([^?#]*)\??([^#]*)#?(.*)", re.IGNORECASE)


def web_link(link: str, base: str = "") -> str:
    """An absolute http(s) address with no credentials or tracking parameters, or "" if the link makes none."""
    link = link.strip()
    if not link or len(link) > MAX_ADDRESS:
        return ""
    if not link.startswith(("http://", "https://")):
        try:
            link = urljoin(base or "https:", link)
        except ValueError:
            return ""
    if not link.isprintable():
        link = _INVISIBLE.sub("", link)
    if not (found := _WEB.match(link)):
        return ""
    if found[1]:
        link = link[: found.start(1)] + link[found.end(1) :]
    if "=" in link:
        link = _without_tracking(link)
    return _UNSAFE.sub(lambda unsafe: f"%{ord(unsafe[0]):X}", link[:5].lower() + link[5:])


def _without_tracking(link: str) -> str:
    rest, _, fragment = link.partition("#")
    path, _, query = rest.partition("?")
    query = "&".join(part for part in query.split("&") if not _TRACKING.match(part))
    return path + (query and "?" + query) + ("#" + fragment if fragment and not _TRACKING.match(fragment) else "")


def comparable(link: str) -> tuple[str, str]:
    """The host and the rest of a `web_link`, without the differences that leave it the same page."""
    if not (found := _PARTS.match(link)):
        return "", ""
    host, path, query, fragment = found.groups()
    host = host.lower().removesuffix(":80").removesuffix(":443")
    query = query and "&".join(sorted(part for part in query.split("&") if part and not _CAMPAIGN.match(part)))
    return host, unquote(f"{path.rstrip('/')}?{query}#{fragment}")
