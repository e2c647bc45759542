"""A form that is sent twice, as by a double click, acts once, and both requests get the same response."""

import asyncio
import hashlib
from dataclasses import dataclass, field

from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MARK = "drawn"
"""A hidden field that differs each time a page is drawn, so that two people who type the same are still two."""
_REMEMBERED_SECONDS = 5  # Someone who comes back to a form later means to send it again.


@dataclass
class _Outcome:
    messages: list[Message] = field(default_factory=list)
    ready: asyncio.Event = field(default_factory=asyncio.Event)


class ActOnce:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self._outcomes: dict[bytes, _Outcome] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] != "POST" or scope["path"].startswith("/api/"):
            return await self.app(scope, receive, send)
        request = Request(scope, receive)
        body = await request.body()
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        if f"{MARK}=".encode() not in body and f'name="{MARK}"'.encode() not in body:
            return await self.app(scope, receive_again, send)
        key = _fingerprint(request, body)
        if first := self._outcomes.get(key):
            await first.ready.wait()
            if first.messages:
                for message in first.messages:
                    await send(_copied(message))
                return None
        outcome, sent = _Outcome(), []
        self._outcomes[key] = outcome

        async def send_and_keep(message: Message) -> None:
            sent.append(_copied(message))
            if message["type"] == "http.response.body" and not message.get("more_body"):
                outcome.messages = sent
                outcome.ready.set()
            await send(message)

        try:
            return await self.app(scope, receive_again, send_and_keep)
        finally:
            outcome.ready.set()
            asyncio.get_running_loop().call_later(_REMEMBERED_SECONDS, self._outcomes.pop, key, None)


def _copied(message: Message) -> Message:
    """The guard adds to the headers in place."""
    return {name: list(value) if name == "headers" else value for name, value in message.items()}


def _fingerprint(request: Request, body: bytes) -> bytes:
    boundary = request.headers.get("content-type", "").partition("boundary=")[2]  # New with every sending.
    who = [request.headers.get(name, "") for name in ("cookie", "authorization")]
    digest = hashlib.sha256(repr([request.scope["path"], request.scope["query_string"], who]).encode())
    digest.update(body.replace(boundary.encode("latin-1"), b""))
    return digest.digest()
