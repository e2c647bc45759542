"""Who may ask. Any page open in the user's browser can send requests to this machine, so every one is checked."""

import hmac
import ipaddress
import socket
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from casegraph.graph.errors import CasegraphError, UsageError
from casegraph.web.accounts import Accounts, Person

LARGEST_REQUEST = 25 * 2**20
SHORTEST_TOKEN = 16
COOKIE = "casegraph"
OPEN_PATHS = ("/sign-in", "/sign-out", "/style.css")
_ASKING_PATHS = (
    "/ask",
    "/ask/text",
    "/ask/file",
    "/ask/stored",
    "/ask/later",
    "/api/retrieve",
    "/api/read",
    "/api/columns",
)
_EDITING_PAGES = ("/edit", "/retain", "/upload")
_ANYONE, _NOBODY = Person(None, "edit"), Person(None, "read")
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src data:; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # With no-referrer, browsers would send our own forms with "Origin: null".
    "X-Content-Type-Options": "nosniff",
}

current_request: ContextVar[Request] = ContextVar("current_request")


def visitor() -> Person:
    """Whose request is being answered."""
    return getattr(current_request.get().state, "person", _NOBODY)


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
    accounts: Accounts | None = None

    def __post_init__(self) -> None:
        if not self.is_guarded and (exposed := [name for name in (self.host, *self.names) if not is_loopback(name)]):
            raise UsageError(
                f"other machines could reach the base at {exposed[0]!r}, so people must sign in: "
                f"add an account with `casegraph users add NAME`, or set CASEGRAPH_TOKEN to a long secret"
            )
        if self.token is not None and not (len(self.token) >= SHORTEST_TOKEN and self.token.isascii()):
            raise UsageError(f"CASEGRAPH_TOKEN must be {SHORTEST_TOKEN} or more ASCII characters")

    @property
    def has_accounts(self) -> bool:
        return bool(self.accounts and self.accounts.people())

    @property
    def is_guarded(self) -> bool:
        """Looked up each time, as accounts come and go while the server runs."""
        return self.token is not None or self.has_accounts

    def answers_to(self, host: str) -> bool:
        """Another site can point a name of its own at this machine, but cannot pose as an address."""
        if is_loopback(host):
            return True
        known = {name.lower() for name in (self.host, socket.gethostname(), *self.names)}
        return self.is_guarded and (host in known or _address(host) is not None)

    @property
    def cookie(self) -> str:
        """Stands for the token in a browser, without revealing it."""
        return hmac.new((self.token or "").encode(), b"signed in", "sha256").hexdigest()

    def accepts(self, token: str) -> bool:
        return self.token is not None and _same(token.strip(), self.token)

    def recognise(self, token: str, cookie: str) -> Person | None:
        """The shared token may edit, in the name of the server's own account."""
        if self.accepts(token) or (self.token is not None and _same(cookie, self.cookie)):
            return _ANYONE
        if self.accounts is None:
            return None
        return self.accounts.with_token(token) if token else self.accounts.in_session(cookie)


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())


class Guard:
    def __init__(self, app: ASGIApp, access: Access, refuse: Callable[[Request, Exception], Response]) -> None:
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
            current_request.set(request := Request(scope))
            try:
                for check in (self._check_host, _check_site, self._check_person, _check_role, _check_size):
                    check(request)
            except (HTTPException, CasegraphError) as refusal:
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

    def _check_person(self, request: Request) -> None:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if not self.access.is_guarded:
            # Holds however the app was started, and whatever the Host header claims.
            if (server := request.scope.get("server")) and not is_loopback(server[0]):
                raise HTTPException(403, "with no account and no token, this server answers only on a loopback address")
            request.state.person = _ANYONE
        elif person := self.access.recognise(token * (scheme.lower() == "bearer"), request.cookies.get(COOKIE, "")):
            request.state.person = person
        elif request.scope["path"] not in OPEN_PATHS:
            raise HTTPException(401, "send your token as `Authorization: Bearer TOKEN`", {"WWW-Authenticate": "Bearer"})


def _check_role(request: Request) -> None:
    """A reader may look and ask. Any other route is closed, so that a new one cannot be left open by a slip."""
    path = request.scope["path"]
    is_looking = request.method in ("GET", "HEAD") and path not in _EDITING_PAGES
    if not (visitor().may_edit or is_looking or path in (*OPEN_PATHS, *_ASKING_PATHS)):
        raise HTTPException(403, "your account may read and ask, but not change cases")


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
        raise HTTPException(
            413,
            f"the limit is {LARGEST_REQUEST // 2**20} MB; split the file, or have it loaded on the server's machine",
        )
