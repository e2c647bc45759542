"""Who may ask. Any page open in the user's browser can send requests to this machine, so every one is checked."""

import hmac
import ipaddress
import socket
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from casegraph.graph.errors import UsageError

LARGEST_REQUEST = 25 * 2**20
SHORTEST_TOKEN = 16
COOKIE = "casegraph"
OPEN_PATHS = ("/sign-in", "/style.css")
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src data:; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # With no-referrer, browsers would send our own forms with "Origin: null".
    "X-Content-Type-Options": "nosniff",
}


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    return address.is_loopback if (address := _address(host)) else host.lower() == "localhost"


@dataclass(frozen=True)
class Access:
    host: str = "127.0.0.1"
    """The address to listen on."""
    names: Sequence[str] = ()
    """Further names by which clients reach the server, as through a proxy."""
    token: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self.token is None and (exposed := [name for name in (self.host, *self.names) if not is_loopback(name)]):
            raise UsageError(
                f"other machines could reach the base at {exposed[0]!r}, so a token is required: "
                f"set CASEGRAPH_TOKEN to a secret of {SHORTEST_TOKEN} or more characters"
            )
        if self.token is not None and not (len(self.token) >= SHORTEST_TOKEN and self.token.isascii()):
            raise UsageError(f"CASEGRAPH_TOKEN must be {SHORTEST_TOKEN} or more ASCII characters")

    def answers_to(self, host: str) -> bool:
        """Another site can point a name of its own at this machine, but cannot pose as an address."""
        if is_loopback(host):
            return True
        known = {name.lower() for name in (self.host, socket.gethostname(), *self.names)}
        return self.token is not None and (host in known or _address(host) is not None)

    @property
    def cookie(self) -> str:
        """Stands for the token in a browser, without revealing it."""
        return hmac.new((self.token or "").encode(), b"signed in", "sha256").hexdigest()

    def accepts(self, token: str) -> bool:
        return self.token is not None and _same(token.strip(), self.token)


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())


class Guard:
    def __init__(self, app: ASGIApp, access: Access, refuse: Callable[[Request, HTTPException], Response]) -> None:
        self.app, self.access, self.refuse = app, access, refuse

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                headers.setdefault("Cache-Control", "private, no-cache")
            await send(message)

        app = self.app
        if scope["type"] == "http":
            request = Request(scope)
            try:
                for check in (self._check_host, _check_site, self._check_token, _check_size):
                    check(request)
            except HTTPException as refusal:
                app = self.refuse(request, refusal)
        await app(scope, receive, send_with_headers)

    def _check_host(self, request: Request) -> None:
        try:
            host = urlsplit("//" + request.headers.get("host", "")).hostname or ""
        except ValueError:
            host = ""
        if not self.access.answers_to(host):
            raise HTTPException(
                403, f"this server does not answer to the name {host!r}; whoever runs it can allow further names"
            )

    def _check_token(self, request: Request) -> None:
        if self.access.token is None:
            # Holds however the app was started, and whatever the Host header claims.
            if (server := request.scope.get("server")) and not is_loopback(server[0]):
                raise HTTPException(403, "without a token, this server answers only on a loopback address")
            return
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if not (
            request.scope["path"] in OPEN_PATHS
            or (scheme.lower() == "bearer" and self.access.accepts(token))
            or _same(request.cookies.get(COOKIE, ""), self.access.cookie)
        ):
            raise HTTPException(401, "send the token as `Authorization: Bearer TOKEN`", {"WWW-Authenticate": "Bearer"})


def _check_site(request: Request) -> None:
    """Another site may link to a page, and nothing more. Programs other than browsers send neither header."""
    headers = request.headers
    own = [f"{scheme}://{headers['host'].lower()}" for scheme in ("http", "https")]
    followed_link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
    if headers.get("origin", own[0]).lower() not in own or (
        headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and not followed_link
    ):
        raise HTTPException(403, "requests from other sites are refused")


def _check_size(request: Request) -> None:
    """A body that does not state its length is cut off at the same limit by the application."""
    stated = request.headers.get("content-length", "")
    if stated.isdecimal() and int(stated) > LARGEST_REQUEST:
        raise HTTPException(413, f"the limit is {LARGEST_REQUEST // 2**20} MB; give larger files to `casegraph load`")
