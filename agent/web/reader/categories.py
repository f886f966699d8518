"""Managing categories, and the addresses of their feeds."""

import re

from aiohttp import web

from agent.errors import InvalidInput, NotFound
from agent.service import categories
from agent.service.views import Shelf
from agent.web.feeds.opml import category_opml
from agent.web.forms import Form
from agent.web.guard import signed_in
from agent.web.reader.frame import Frame, framed, posted
from agent.web.reader.navigation import go
from agent.web.reader.start import area
from agent.web.reader.subscriptions import opml_file

routes = web.RouteTableDef()

ONE = "/settings/categories/{shelf}"


async def every(frame: Frame) -> web.Response:
    taken = {shelf.name.casefold() for shelf in frame.me.categories}
    offered = {name: about for name, about in categories.starters().items() if name.casefold() not in taken}
    published = [frame.shelf(each) for each in categories.PUBLISHED]
    return frame.render(f"{area(frame)}/categories.html", area=area(frame), offered=offered, published=published)


async def one(frame: Frame) -> web.Response:
    shelf = await categories.describe(frame.account, _shelf(frame).name)
    children = [each for each in frame.me.categories if each.name.startswith(f"{shelf.name}/")]
    return frame.render("settings/category.html", shelf=shelf, children=children)


routes.get("/start/categories")(signed_in(framed(every)))
routes.get("/settings/categories")(signed_in(framed(every)))
routes.get(ONE)(signed_in(framed(one)))


@routes.post("/settings/categories")
@signed_in
@posted(every)
async def add(frame: Frame, form: Form) -> web.Response:
    about = form["about"] or categories.starters().get(form["suggested"], "")
    shelf = await categories.add(frame.account, form["suggested"] or form["name"], about)
    return go(frame.request, "/settings/categories", f"Added {shelf.name}. Your articles are being sorted again.")


@routes.post("/start/categories")
@signed_in
@posted(every)
async def add_several(frame: Frame, form: Form) -> web.Response:
    """The ticked suggestions, and the names typed. Those that the user has are passed over."""
    suggested, typed = categories.starters(), re.split(r"[\n\r,;，、；]", form["names"])
    wanted = [name.strip() for name in [*form.every("suggested"), *typed] if name.strip()]
    if not wanted and not frame.me.categories:
        raise InvalidInput("Tick or type at least one category.")
    for name in wanted:
        try:
            categories.find(await frame.account.profile(), name)
        except NotFound:
            await categories.add(frame.account, name, suggested.get(name, ""))
    return go(frame.request, "/start/news")


@routes.post(ONE)
@signed_in
@posted(one)
async def change(frame: Frame, form: Form) -> web.Response:
    shelf = await categories.change(frame.account, _shelf(frame).name, form["name"], form["about"])
    return go(frame.request, f"/settings/categories/{shelf.id}", "Saved.")


@routes.post(f"{ONE}/rotate")
@signed_in
@posted()
async def rotate(frame: Frame, form: Form) -> web.Response:
    shelf = await categories.rotate(frame.account, _shelf(frame).name)
    return go(frame.request, f"/settings/categories/{shelf.id}", "The feed has a new address. The old one is dead.")


@routes.post(f"{ONE}/remove")
@signed_in
@posted()
async def remove(frame: Frame, form: Form) -> web.Response:
    removed = await categories.remove(frame.account, _shelf(frame).name)
    return go(frame.request, "/settings/categories", f"Removed {', '.join(removed)}.")


@routes.get("/categories.opml")
@signed_in
@framed
async def export(frame: Frame) -> web.Response:
    return opml_file("categories", await category_opml(frame.account))


def _shelf(frame: Frame) -> Shelf:
    return frame.shelf(frame.request.match_info["shelf"])
