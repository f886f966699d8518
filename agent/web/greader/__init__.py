"""The Google Reader API, by which feed apps sync read marks and stars."""

from agent.web.greader import items, session, subscriptions
from agent.web.greader.protocol import routes

__all__ = ["items", "routes", "session", "subscriptions"]
