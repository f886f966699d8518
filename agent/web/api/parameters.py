"""Parameters that several operations have."""

from contextlib import suppress
from typing import Annotated

from pydantic import Field

from agent.errors import SortingFailed
from agent.service import fetching, reading
from agent.service.context import Account

ArticleId = Annotated[str, Field(description="An article's id.", examples=["1"])]
Number = Annotated[int, Field(ge=1, lt=10**13)]
ListName = Annotated[str, Field(description="A category, or all, unsorted, top, starred or muted.")]
Limit = Annotated[int, Field(ge=1, le=reading.MAX_PAGE)]
Cursor = Annotated[str, Field(description="From the page before.")]
Wait = Annotated[bool, Field(description="Answer only once the stored articles have been sorted again.")]


async def sorted_again(account: Account, wait: bool) -> None:
    """The change is saved even if sorting fails, which `status` then reports."""
    if wait:
        with suppress(SortingFailed):
            await fetching.settle(account)
