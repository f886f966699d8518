import pytest

from agent.errors import InvalidInput, TooManyAttempts, Unauthorised
from agent.service import access, users


async def test_a_new_password_ends_sessions_but_not_api_tokens(account, service):
    session, token = await access.start_session(account), await access.add_token(account, "script")
    await access.set_password(account, "correct horse")
    assert await access.check_password(service, "ME", "correct horse", "client") == account
    assert (await access.by_session(service, session), await access.by_token(service, token)) == (None, account)
    with pytest.raises(InvalidInput):
        await access.set_password(account, "short")


async def test_a_secret_works_only_as_its_own_kind_and_a_link_only_once(account, service):
    code = (await access.sign_in_link(account)).rpartition("=")[2]
    assert await access.by_session(service, code) is await access.by_token(service, code) is None
    assert await access.redeem_link(service, code) == account
    with pytest.raises(Unauthorised):
        await access.redeem_link(service, code)


async def test_guessing_is_stopped_for_the_guesser_alone(account, service, monkeypatch):
    monkeypatch.setattr(access, "ATTEMPTS_PER_CLIENT", 2)
    await access.set_password(account, "correct horse")
    for name in "me", "nobody":
        with pytest.raises(Unauthorised):
            await access.check_password(service, name, "wrong", "guesser")
    with pytest.raises(TooManyAttempts):
        await access.check_password(service, "me", "correct horse", "guesser")
    assert await access.check_password(service, "me", "correct horse", "owner") == account


async def test_tokens_end_when_revoked_or_with_their_user(service):
    user = await users.add(service, "guest")
    first, second = await access.add_token(user, "first"), await access.add_token(user, "second")
    await access.revoke_token(user, (await access.tokens(user))[0].id)
    assert (await access.by_token(service, first), await access.by_token(service, second)) == (None, user)
    await users.remove(service, "Guest")
    assert await access.by_token(service, second) is None
