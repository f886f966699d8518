"""The `token` commands."""

from typing import Annotated

import typer

from agent.cli import connect
from agent.cli.call import Call


async def add(call: Call, name: Annotated[str, typer.Argument(help="What it is for.")]) -> None:
    """Make a token for the JSON API. It is shown only now."""
    from agent.service import access

    async with connect.account(call) as account:
        secret = await access.add_token(account, name)
        call.done(secret, (await access.tokens(account))[-1].row() | {"token": secret})


async def list_(call: Call) -> None:
    """List your tokens, and the feed apps that are signed in."""
    from agent.service import access

    async with connect.account(call) as account:
        found = await access.tokens(account)
    call.rows((t.row() for t in found), ["id", "name", "created"], "No tokens. Make one with: newsieve token add NAME")


async def revoke(call: Call, id: str) -> None:
    """Revoke a token."""
    from agent.service import access

    async with connect.account(call) as account:
        await access.revoke_token(account, id)
    call.done(f"Revoked {id}.", {"id": id})
