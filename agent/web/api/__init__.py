"""The JSON API: all that the command line does for one user."""

from agent.web.api import account, articles, categories, feedback, models, openapi, subscriptions
from agent.web.api.table import routes

__all__ = ["account", "articles", "categories", "feedback", "models", "openapi", "routes", "subscriptions"]
