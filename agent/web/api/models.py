"""The user's models, tried on articles that come with the request."""

from typing import Annotated

from pydantic import BaseModel, Field

from agent.errors import InvalidInput
from agent.service import posted
from agent.service.context import Account
from agent.web.api.table import STRICT, operation

MAX_ARTICLES, MAX_TITLE, MAX_TEXT = 1000, 1000, 100_000


class PostedArticle(BaseModel):
    """With no `id`, its place in the list, from 1, is its id."""

    model_config = STRICT | {"extra": "ignore"}

    id: str = Field("", max_length=MAX_TITLE)
    title: str = Field("", max_length=MAX_TITLE)
    text: str = Field("", max_length=MAX_TEXT)


Articles = Annotated[list[PostedArticle], Field(min_length=1, max_length=MAX_ARTICLES)]


@operation("POST", "/classify")
async def classify(account: Account, articles: Articles) -> list[posted.Classified]:
    """Where your model would file these articles. Nothing is stored or learnt."""
    return await posted.classify(account, _texts(articles))


@operation("POST", "/rank")
async def rank(account: Account, articles: Articles) -> list[posted.Ranked]:
    """Score these articles, from 0 to 1, by what you have liked and disliked."""
    return await posted.rank(account, _texts(articles))


@operation("POST", "/group")
async def group(account: Account, articles: Articles) -> list[posted.Grouped]:
    """Group these articles by story."""
    return await posted.group(account, _texts(articles))


def _texts(articles: list[PostedArticle]) -> list[posted.Text]:
    texts: dict[str, posted.Text] = {}
    for place, each in enumerate(articles, 1):
        if not (each.title.strip() or each.text.strip()):
            raise InvalidInput(f"Article {place} has no title or text.")
        if (key := each.id or str(place)) in texts:
            raise InvalidInput(f"Two articles have the id {key!r}.")
        texts[key] = key, each.title, each.text
    return list(texts.values())
