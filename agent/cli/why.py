"""The `why` command."""

from typing import TYPE_CHECKING

from agent.cli import connect
from agent.cli.call import Call
from agent.cli.reading import Id

if TYPE_CHECKING:
    from agent.service.insight import Opinion


async def why(call: Call, article_id: Id) -> None:
    """Say why an article was filed where it is."""
    from agent.service import insight

    async with connect.account(call, sorted_first=True) as account:
        answer = await insight.why(account, article_id)
    shown = [opinion for opinion in answer.opinions if opinion.chosen] or answer.opinions[:1]
    others = ", ".join(f"{each.category} {each.score:.0%}" for each in answer.opinions[len(shown) :][:5])
    parts = [f"{answer.title}\n{answer.summary}", *map(_in_words, shown), others and f"Other categories: {others}"]
    call.done("\n\n".join(filter(None, parts)), answer.row())


def _in_words(opinion: "Opinion") -> str:
    lines = [f"What the model makes of {opinion.category} ({opinion.score:.0%}):"]
    if opinion.words:
        lines.append(f"  Words that point to it: {', '.join(opinion.words)}")
    for each in opinion.examples:
        said = "belongs" if each.belongs else "does not belong"
        lines.append(f"  {each.similarity:.0%} like {each.id}, “{each.title}”, which you said {said}")
    lines += [f"  From {each.member}: {each.score:.0%}, with {each.share:.0%} of the say" for each in opinion.members]
    return "\n".join(lines)
