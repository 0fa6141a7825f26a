import asyncio
import hmac
import ssl
from itertools import count

import pytest
from aiohttp import web

from tests.fakes.certificates import self_signed
from tests.subbots.rig import TOKEN, desk_of, open_rig

OAUTH2 = "auth: {oauth2: {token_url: '${URL}/token', client_id: me, client_secret: '${TOKEN}'}}"


@pytest.mark.parametrize(
    ("auth", "header", "value"),
    [
        ("bearer: '${TOKEN}'", "Authorization", f"Bearer {TOKEN}"),
        ("basic: {username: me, password: s3cret}", "Authorization", "Basic bWU6czNjcmV0"),
        ("api_key: {header: X-Pass, value: '${TOKEN}'}", "X-Pass", TOKEN),
    ],
)
async def test_fixed_credentials_are_sent_and_not_recorded(rig, auth, header, value):
    ended = await rig.call("request: {}", f"auth: {{{auth}}}")
    assert rig.seen[0].headers[header] == value
    assert value.split()[-1] not in str(ended.record)


async def test_an_hmac_signs_what_is_sent(rig):
    signing = "secret: s3cret, prefix: v0=, timestamp_header: X-Time, signs: '{{ timestamp }}:{{ path }}:{{ body }}'"
    await rig.call("request: {method: POST, path: /a, query: {b: c}, json: [é]}", f"auth: {{hmac: {{{signing}}}}}")
    seen = rig.seen[0]
    signed = f"{seen.headers['X-Time']}:{seen.target}:".encode() + seen.body
    assert seen.headers["X-Signature"] == f"v0={hmac.digest(b's3cret', signed, 'sha256').hex()}"


def token_server(accepted):
    numbers = count(1)

    async def answer(request):
        if request.path == "/token":
            return web.json_response({"access_token": f"granted-{next(numbers)}", "expires_in": "3600"})
        return web.json_response({}, status=200 if request.headers["Authorization"] == f"Bearer {accepted}" else 401)

    return [answer]


async def test_one_token_serves_every_worker_and_is_stored_sealed(rig, redis):
    rig.script, desk = token_server("granted-1"), desk_of("request: {}", OAUTH2)
    async with rig.worker() as other:
        results = await asyncio.gather(*(rig.again(desk, worker) for worker in [rig.caller, other] * 5))
    assert {ended.outcome for ended in results} == {"answered"}
    assert [seen.target for seen in rig.seen].count("/token") == 1
    assert "granted" not in str([results, [await redis.get(key) for key in await redis.keys()]])


async def test_a_refused_token_is_replaced_but_a_write_is_not_sent_again(rig):
    rig.script = token_server("granted-3")
    assert (await rig.call("request: {method: POST}", OAUTH2)).outcome == "failed"
    assert (await rig.call("request: {}", OAUTH2)).outcome == "answered"
    assert [seen.method for seen in rig.seen if seen.target == "/"] == ["POST", "GET", "GET"]


async def test_a_private_authority_and_a_client_certificate_are_used(redis, tmp_path):
    server, client = self_signed(tmp_path / "server.pem"), self_signed(tmp_path / "client.pem")
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=client)
    context.load_cert_chain(server)
    context.verify_mode = ssl.CERT_REQUIRED
    async with open_rig(redis, context) as rig:
        assert "not trusted" in (await rig.call("request: {}")).reason
        assert "cannot be used" in (await rig.call("request: {}", f"tls: {{ca: '{tmp_path}/absent'}}")).reason
        assert (await rig.call("request: {}", f"tls: {{ca: '{server}'}}")).outcome == "failed"
        assert (
            await rig.call("request: {}", f"tls: {{ca: '{server}', certificate: '{client}'}}")
        ).outcome == "answered"
