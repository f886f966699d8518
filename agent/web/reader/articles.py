"""One article: reading it, asking why it is where it is, and its read mark and star."""

from dataclasses import replace

from aiohttp import web

from agent.plurals import counted
from agent.service import insight, overview, reading
from agent.web.forms import Form
from agent.web.guard import signed_in
from agent.web.reader.content import content
from agent.web.reader.frame import Frame, framed, posted
from agent.web.reader.navigation import go
from agent.web.reader.outcome import outcome

routes = web.RouteTableDef()


@routes.get("/articles/{article}")
@signed_in
@framed
async def show(frame: Frame) -> web.Response:
    request, account = frame.request, frame.account
    article = await reading.get(account, request.match_info["article"])
    if not article.read and _is_opened_by_reader(request):
        await reading.mark(account, [article.id])
        article, frame.me = replace(article, read=True), await overview.of(account)
    pictures = frame.me.loads_pictures or "pictures" in request.query
    body = content(article, pictures)
    if frame.wants_parts:
        return frame.render("parts/opened.html", article=article, body=body)
    coverage = await overview.coverage(account, article)
    return frame.render_articles("article.html", pictures, article=article, body=body, coverage=coverage)


@routes.get("/articles/{article}/why")
@signed_in
@framed
async def why(frame: Frame) -> web.Response:
    article = await reading.get(frame.account, frame.request.match_info["article"])
    reasons = await insight.why(frame.account, article.id)
    return frame.render("parts/explained.html" if frame.wants_parts else "why.html", article=article, why=reasons)


@routes.post("/articles/{article}/{mark:read|unread}")
@signed_in
@posted()
async def mark(frame: Frame, form: Form) -> web.Response:
    """`with` names the rest of a folded story."""
    place = frame.request.match_info
    ids = [place["article"], *form["with"].split()[: reading.MAX_PAGE]]
    await reading.mark(frame.account, ids, place["mark"] == "read")
    if not frame.wants_parts and frame.here.partition("?")[0] == f"/articles/{ids[0]}":
        return go(frame.request, "/", f"Marked {place['mark']}.")  # its own page would mark it read again
    return await outcome(frame, await reading.load(frame.account, list(map(reading.number, ids))))


@routes.post("/articles/{article}/{star:star|unstar}")
@signed_in
@posted()
async def star(frame: Frame, form: Form) -> web.Response:
    place = frame.request.match_info
    return await outcome(frame, [await reading.star(frame.account, place["article"], place["star"] == "star")])


@routes.post("/articles/read")
@signed_in
@posted()
async def mark_page(frame: Frame, form: Form) -> web.Response:
    """A page swept away says nothing of which feeds get read."""
    changed = await reading.mark(frame.account, form["articles"].split(), counted=False)
    return go(frame.request, form["onward"], f"Marked {counted(changed, 'article')} read.")


def _is_opened_by_reader(request: web.Request) -> bool:
    """As opposed to a prefetch, or a request that another site or an article's own picture caused."""
    site, use = request.headers.get("Sec-Fetch-Site", "none"), request.headers.get("Sec-Fetch-Dest", "empty")
    elsewhere = site not in ("same-origin", "none") or use not in ("document", "empty")
    return request.method == "GET" and not elsewhere and not {"Sec-Purpose", "Purpose"} & request.headers.keys()
