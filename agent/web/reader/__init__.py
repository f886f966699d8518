"""The web reader: pages rendered on the server, all of which work without JavaScript."""

from agent.web.reader import (
    account,
    articles,
    categories,
    lists,
    review,
    rules,
    sign_in,
    start,
    static,
    subscriptions,
    teaching,
    trends,
)

_PARTS = (sign_in, static, lists, articles, teaching, review, start, subscriptions, categories, rules, account, trends)
routes = [route for part in _PARTS for route in part.routes]
