"""Teaching the models, and asking them why."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from agent.service import categories as limits
from agent.service import insight, teaching
from agent.service.context import Account
from agent.service.views import Article, View
from agent.web.api.parameters import ArticleId
from agent.web.api.table import operation


@dataclass(frozen=True, slots=True)
class Undone(View):
    """`undone` is move, reject, like, dislike or unrate. `article` is null if retention has removed it."""

    undone: str
    article: Article | None

    def row(self, whole: bool = False) -> dict[str, Any]:
        return {"undone": self.undone, "article": self.article and self.article.row(whole)}


@operation("POST", "/articles/{id}/move")
async def move_article(
    account: Account,
    id: ArticleId,
    categories: Annotated[list[str], Field(description="Empty for none of yours.", max_length=limits.MAX_CATEGORIES)],
) -> Article:
    """It belongs in these categories and no other."""
    return await teaching.move(account, id, categories)


@operation("POST", "/articles/{id}/reject")
async def reject_article(account: Account, id: ArticleId, category: str) -> Article:
    """It does not belong in this category. That says nothing of the others."""
    return await teaching.reject(account, id, category)


@operation("POST", "/articles/{id}/like")
async def like_article(account: Account, id: ArticleId) -> Article:
    """Rank articles like this one higher."""
    return await teaching.rate(account, id, "like")


@operation("POST", "/articles/{id}/dislike")
async def dislike_article(account: Account, id: ArticleId) -> Article:
    """Rank articles like this one lower."""
    return await teaching.rate(account, id, "dislike")


@operation("DELETE", "/articles/{id}/opinion")
async def withdraw_opinion(account: Account, id: ArticleId) -> Article:
    """Withdraw a like or a dislike."""
    return await teaching.rate(account, id, "")


@operation("POST", "/undo")
async def undo(account: Account) -> Undone:
    """Take back the last piece of feedback. Each call goes one further back."""
    undone = await teaching.undo(account)
    return Undone(undone.action, undone.article)


@operation("GET", "/articles/{id}/why")
async def explain_article(account: Account, id: ArticleId) -> insight.Why:
    """Why it was filed where it is."""
    return await insight.why(account, id)


@operation("GET", "/review")
async def review(account: Account, limit: Annotated[int, Field(ge=1, le=insight.MAX_QUESTIONS)] = 20) -> list[Article]:
    """The articles whose answers would teach most. Answer each with a move or a reject."""
    return await insight.questions(account, limit)
