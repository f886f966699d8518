"""Finding a user's articles by their words or by their meaning."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable

from agent.errors import InvalidInput, NewsieveError
from agent.service import reading
from agent.service.context import Account
from agent.service.names import tidy
from agent.service.views import Page
from agent.store import articles
from agent.store.records import Held
from agent.words import distinct_words, fold, phrase_finder, searchable

MAX_QUERY = 500
MOST_LOOKED_UP = 8  # the index is asked for the longest words; the articles are checked for all
SHORTLIST = 300  # how many are compared exactly, of those whose sign bits agree best
LEAST_COSINE = 0.2


async def by_words(account: Account, query: str, limit: int = 50, cursor: str = "") -> Page:
    """Articles with every word and "quoted phrase" in their title, text or author, latest arrivals first."""
    terms = [quoted or bare for quoted, bare in re.findall(r'["“]([^"”]+)["”]|(\S+)', _checked(query))]
    finders = [phrase_finder(term.strip("\"“”'‘’?!.,;:()")) for term in terms if distinct_words(term)]

    def accepts(article: Held) -> bool:
        text = fold(searchable(article.entry))
        return all(finds(text) for finds in finders)

    return await matching(account, candidates(account, query), accepts, limit, cursor)


async def by_meaning(account: Account, query: str, limit: int = 50) -> Page:
    """The articles nearest in meaning, nearest first, whatever their words."""
    from agent.store import index

    query, limit, corpus = _checked(query), reading.checked_limit(limit), (await account.service.engine()).corpus
    if not (encoder := await corpus.encoder()):
        raise NewsieveError(f"Search by meaning needs the encoder. {await account.db.setting('encoder_error')}")
    vector = (await asyncio.to_thread(encoder.encode, [query]))[0]
    nearest, wanted = await index.resembling(account.db, vector), max(SHORTLIST, 3 * limit)
    shortlist: list[int] = []
    start, size = 0, wanted
    while start < len(nearest) and len(shortlist) < wanted:
        shortlist += await articles.among_held(account.db, account.id, nearest[start : start + size].tolist())
        start, size = start + size, min(2 * size, 10_000)
    cosines = await corpus.similarity(shortlist[:wanted], vector)
    best = sorted((each for each in cosines if cosines[each] >= LEAST_COSINE), key=cosines.__getitem__, reverse=True)
    return Page(await reading.load(account, best[:limit]))


def candidates(account: Account, text: str) -> AsyncIterator[list[int]]:
    """Batches of anybody's articles that may have the text's words, highest ids first."""
    from agent.store import index

    if not (words := sorted(distinct_words(text), key=len, reverse=True)):
        raise InvalidInput("Give at least one word to look for.")
    return index.containing(account.db, words[:MOST_LOOKED_UP])


async def matching(
    account: Account, batches: AsyncIterator[list[int]], accepts: Callable[[Held], bool], limit: int, cursor: str = ""
) -> Page:
    """A page of the candidates that the user has and that pass a test. The cursor is the last one's id."""
    limit, before = reading.checked_limit(limit), reading.number(cursor) if cursor else None
    found: list[Held] = []
    async for batch in batches:
        for some in articles.batches([each for each in batch if before is None or each < before]):
            for few in articles.batches(await articles.among_held(account.db, account.id, some), min(limit + 1, 100)):
                found += filter(accepts, await articles.held(account.db, account.id, few))
                if len(found) > limit:
                    return Page(await reading.present(account, found[:limit]), str(found[limit - 1].id))
    return Page(await reading.present(account, found))


def _checked(query: str) -> str:
    if not (query := tidy(query, "A search", MAX_QUERY)):
        raise InvalidInput("Give at least one word to look for.")
    return query
