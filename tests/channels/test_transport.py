import asyncio
import ssl
from contextlib import asynccontextmanager

import pytest

from deskhand.channels import transport
from deskhand.channels.channel import TryLater
from deskhand.channels.transport import Transport
from deskhand.errors import DeskhandError
from tests.fakes.certificates import self_signed
from tests.runtime.rig import until
from tests.store.servers import free_port

OK = b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok"
DROP, HANG = b"", None


@asynccontextmanager
async def answering(*answers, tls=None):
    """The address of a server that gives each answer in turn, and the requests that it has read."""
    requests, left = [], list(answers)

    async def serve(reader, writer):
        try:
            while True:
                requests.append(await reader.readuntil(b"\r\n\r\n"))
                if (answer := left.pop(0)) is HANG:
                    await reader.read()
                writer.write(answer or b"")
                if not (answer and answer.endswith((b"ok", b"\r\n"))):
                    return
        except asyncio.IncompleteReadError, ConnectionError:
            pass
        finally:
            writer.close()

    server = await asyncio.start_server(serve, "127.0.0.1", ssl=tls)
    try:
        yield f"{'https' if tls else 'http'}://127.0.0.1:{server.sockets[0].getsockname()[1]}/", requests
    finally:
        server.close()
        server.abort_clients()


async def failure_of(sending):
    with pytest.raises(TryLater) as failure:
        await sending
    return failure.value


@pytest.mark.parametrize("method", ["GET", "POST", "PUT"])
@pytest.mark.parametrize("fault", [DROP, OK[:-1], b"not HTTP at all"])
async def test_a_request_whose_answer_is_lost_may_have_arrived_and_is_not_sent_again(method, fault):
    async with answering(OK, fault, OK) as (url, requests), Transport("Slack") as slack:
        assert (await slack.send(method, url, {})).body == b"ok"
        assert (await failure_of(slack.send(method, url, {}))).may_have_arrived
        assert len(requests) == 2
        assert (await slack.send(method, url, {})).body == b"ok"


async def test_a_request_that_could_not_connect_has_not_arrived():
    async with Transport("Slack") as slack:
        failure = await failure_of(slack.send("POST", f"http://127.0.0.1:{free_port()}/", {}))
    assert not failure.may_have_arrived


async def test_a_request_that_found_no_free_connection_has_not_arrived(monkeypatch):
    monkeypatch.setattr(transport, "MOST_AT_ONCE", 1)
    monkeypatch.setattr(transport, "REQUEST_SECONDS", 1)
    async with answering(HANG) as (url, requests), Transport("Slack") as slack:
        first = asyncio.create_task(failure_of(slack.send("POST", url, {})))
        await until(lambda: requests)
        assert not (await failure_of(slack.send("POST", url, {}))).may_have_arrived
        assert (await first).may_have_arrived
    assert len(requests) == 1


async def test_closing_ends_the_requests_in_hand_and_sends_none_that_waited(monkeypatch):
    monkeypatch.setattr(transport, "MOST_AT_ONCE", 1)
    monkeypatch.setattr(transport, "REQUEST_SECONDS", 3600)
    async with answering(HANG, OK) as (url, requests):
        async with Transport("Slack") as slack:
            sending = [asyncio.create_task(failure_of(slack.send("POST", url, {}))) for _ in range(2)]
            await until(lambda: requests)
        await asyncio.gather(*sending)
    assert len(requests) == 1


@pytest.mark.parametrize(("scheme", "token"), [("", "s3cret"), ("http://", "“s3cret”")])
async def test_an_address_or_token_that_cannot_be_sent_is_named_but_not_quoted(scheme, token):
    url = f"{scheme}127.0.0.1:{free_port()}/"
    async with Transport("Slack") as slack:
        failure = await failure_of(slack.send("POST", url, {"Authorization": f"Bearer {token}"}))
    assert "stray characters" in str(failure) and "s3cret" not in str(failure)


async def test_a_redirect_is_not_followed():
    moved = b"HTTP/1.1 307 Moved\r\nLocation: /elsewhere\r\nRetry-After: 7\r\nContent-Length: 0\r\n\r\n"
    async with answering(moved) as (url, requests), Transport("Teams") as teams:
        answer = await teams.send("POST", url, {})
    assert (answer.status, answer.retry_after, len(requests)) == (307, 7, 1)


async def test_only_an_authority_that_the_machine_trusts_is_sent_a_token(tmp_path, monkeypatch):
    certificate, tls = self_signed(tmp_path / "server.pem"), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(certificate)
    async with answering(OK, tls=tls) as (url, requests):
        async with Transport("Slack") as slack:
            assert not (await failure_of(slack.send("POST", url, {"Authorization": "Bearer a"}))).may_have_arrived
        assert not requests

        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        async with Transport("Slack") as slack:
            assert (await slack.send("POST", url, {})).body == b"ok"


async def test_a_proxy_that_cannot_be_read_is_named_but_not_quoted():
    with pytest.raises(DeskhandError, match="HTTPS_PROXY") as error:
        await Transport("Slack", "http://me:s3cret@[").__aenter__()
    assert "s3cret" not in str(error.value)
