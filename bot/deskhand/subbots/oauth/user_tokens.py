"""OAuth 2 authorisation code with PKCE: one person's tokens for one connection."""

import asyncio
import logging
import math
import secrets
import time
from base64 import urlsafe_b64encode
from hashlib import sha256

from deskhand.desk.environment import Environment
from deskhand.subbots.credentials import Credentials
from deskhand.subbots.handoff import CallFailed
from deskhand.subbots.oauth.endpoint import (
    LARGEST_GRANT,
    POLL,
    TIMEOUT,
    Token,
    TokenAnswer,
    client_request,
    outage,
    read_answer,
    usable_life,
)
from deskhand.subbots.oauth.grants import Grant, Grants, GrantSeal
from deskhand.subbots.reply import NoReply, Reply
from deskhand.subbots.sender import Sender
from deskhand.subbots.shared import Shared

# RFC 6749, 5.2. Signing in again mends none of these.
_CLIENT_FAULTS = ("invalid_client", "unauthorized_client", "unsupported_grant_type")
LONGEST_ERROR = 60

log = logging.getLogger(__name__)


class NotSignedIn(Exception):
    """The call needs a token that its user lacks, and has changed nothing."""

    def __init__(self, connection: str) -> None:
        self.connection = connection


class UserTokens:
    """Nothing is held in the worker, so signing out takes effect on all of them at once."""

    def __init__(
        self,
        sender: Sender,
        shared: Shared,
        grants: Grants,
        environment: Environment,
        credentials: Credentials,
        person: str,
    ) -> None:
        if not (keys := credentials.connection.per_user):
            raise CallFailed(f'the connection "{credentials.name}" no longer has `user_oauth2`')
        self._sender, self._shared, self._grants = sender, shared, grants
        self._keys, self._credentials = keys, credentials
        self._whose = (person, credentials.name)
        # A token never follows a connection to another host or client.
        host = str(credentials.read_url(credentials.connection.base_url).origin())
        client = map(credentials.expand, (keys.token_url, keys.client_id, keys.scope or ""))
        self._seal = GrantSeal(environment, (*self._whose, host, *client))

    def authorize_url(self, redirect_uri: str, state: str, verifier: str) -> str:
        keys, expand = self._keys, self._credentials.expand
        query = {name: expand(value) for name, value in keys.parameters.items()} | {
            "response_type": "code",
            "client_id": expand(keys.client_id),
            "redirect_uri": redirect_uri,
            "state": state,
            "code_challenge": urlsafe_b64encode(sha256(verifier.encode()).digest()).rstrip(b"=").decode(),
            "code_challenge_method": "S256",
        }
        scope = {"scope": expand(keys.scope)} if keys.scope else {}
        return str(self._credentials.read_url(keys.authorize_url).update_query(query | scope))

    async def sign_in(self, code: str, redirect_uri: str, verifier: str) -> None:
        form = {"grant_type": "authorization_code", "code": code, "redirect_uri": redirect_uri}
        reply = await self._post(self._keys.token_url, form | {"code_verifier": verifier})
        if failure := outage(reply):
            raise CallFailed(failure.reason)
        if not (grant := _grant(answer := read_answer(reply), secrets.token_hex(16), None)):
            raise self._refusal(answer)
        await self._grants.put(*self._whose, self._seal.close(grant))

    async def sign_out(self) -> None:
        """The grant goes first, so that it is gone even if the server cannot be told."""
        while sealed := await self._grants.get(*self._whose):
            dropped = await self._grants.swap(*self._whose, sealed, None)
            if dropped and self._keys.revoke_url and (grant := self._seal.open(sealed)):
                reply = await self._post(self._keys.revoke_url, {"token": grant.refresh_token or grant.access_token})
                if isinstance(reply, NoReply) or reply.status >= 300:
                    log.warning('A token of "%s" was erased, but could not be revoked.', self._credentials.name)

    async def identity(self) -> str:
        """Differs for every person and every sign-in."""
        return (await self._stored())[1].id

    async def get(self, latest: float, refused: str | None) -> Token | NoReply:
        """An access token that is in date, and is not the one that the API has just refused."""
        holder = secrets.token_hex(16).encode()
        while not _serves(grant := (await self._stored())[1], refused):
            if await self._shared.claim(lock := f"refresh:{grant.id}", holder, TIMEOUT * 2) == holder:
                # A read can be given up at any moment, and the answer may hold the only refresh token that works.
                return await asyncio.shield(self._get_under(lock, holder, refused))
            if time.time() > latest:
                return NoReply("no access token could be had in time", sent=False)
            await asyncio.sleep(POLL)
        return _token(grant)

    async def _get_under(self, lock: str, holder: bytes, refused: str | None) -> Token | NoReply:
        """The grant is read again under the lock, since a refresh token may work only once."""
        try:
            sealed, grant = await self._stored()
            if _serves(grant, refused):
                return _token(grant)
            return await self._refresh(sealed, grant) or _token((await self._stored())[1])
        finally:
            await self._shared.drop(lock, holder)

    async def _stored(self) -> tuple[str, Grant]:
        sealed = await self._grants.get(*self._whose)
        if not (sealed and (grant := self._seal.open(sealed))):
            raise NotSignedIn(self._credentials.name)
        return sealed, grant

    async def _refresh(self, sealed: str, old: Grant) -> Token | NoReply | None:
        """None: the grant has been dropped, or the user has signed out or in meanwhile."""
        new = None
        if old.refresh_token:
            form = {"grant_type": "refresh_token", "refresh_token": old.refresh_token}
            if failure := outage(reply := await self._post(self._keys.token_url, form)):
                return failure
            new = _grant(answer := read_answer(reply), old.id, old.refresh_token)
            if not new and (answer.error is None or answer.error in _CLIENT_FAULTS):
                raise self._refusal(answer)
        kept = await self._grants.swap(*self._whose, sealed, self._seal.close(new) if new else None)
        return _token(new) if new and kept else None

    async def _post(self, url: str, form: dict[str, str]) -> Reply | NoReply:
        request = client_request(self._keys, self._credentials, url, form)
        return await self._sender.send(request, self._credentials, TIMEOUT, LARGEST_GRANT, only_once=True)

    def _refusal(self, answer: TokenAnswer) -> CallFailed:
        said = f" ({str(answer.error)[:LONGEST_ERROR]})" if answer.error else ""
        return CallFailed(
            f'the token endpoint of "{self._credentials.name}" gave no access token{said}. '
            "Check `token_url`, `client_id`, `client_secret` and `send_in`"
        )


def _serves(grant: Grant, refused: str | None) -> bool:
    return grant.access_token != refused and (grant.good_until is None or grant.good_until > time.time())


def _token(grant: Grant) -> Token:
    return Token(grant.access_token, grant.good_until or math.inf)


def _grant(answer: TokenAnswer, id: str, refresh_token: str | None) -> Grant | None:
    if not answer.access_token:
        return None
    good_until = time.time() + usable_life(answer.expires_in) if answer.expires_in else None
    return Grant(id, answer.access_token, answer.refresh_token or refresh_token, good_until)
