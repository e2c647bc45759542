"""Signing in and out, with guessing slowed down."""

import math
import re
import threading
import time
from collections.abc import Mapping

from fastapi import APIRouter, Request, Response

from casegraph.views.wording import count
from casegraph.web.accounts import LONGEST_NAME, SESSION_SECONDS, folded
from casegraph.web.context import Typed, page, redirect
from casegraph.web.guard import COOKIE, Access

FREE_TRIES_OF_A_NAME, FREE_TRIES_OF_AN_ADDRESS = 5, 30
_LONGEST_WAIT, _FORGOTTEN_AFTER = 300, 3_600
_OWN_PAGE = re.compile(r"/(?!/)[\w/-]*(\?[!-~]*)?", re.ASCII)

router = APIRouter()


class Guesses:
    """After its free tries, a name or an address waits 2, 4, 8… seconds between one try and the next."""

    def __init__(self) -> None:
        self._tries: dict[str, tuple[int, float]] = {}
        self._lock = threading.Lock()

    def wait(self, free_tries: Mapping[str, int]) -> int:
        """The seconds still to wait. If none, a try is counted now, so that tries made at once count too."""
        now = time.monotonic()
        with self._lock:
            self._tries = {who: past for who, past in self._tries.items() if now - past[1] < _FORGOTTEN_AFTER}
            past = {who: self._tries.get(who, (0, now)) for who in free_tries}
            waits = [
                last + min(2 ** (tries - free_tries[who] + 1), _LONGEST_WAIT) - now
                for who, (tries, last) in past.items()
                if tries >= free_tries[who]
            ]
            if (longest := math.ceil(max(waits, default=0))) > 0:
                return longest
            self._tries |= {who: (tries + 1, now) for who, (tries, _) in past.items()}
            return 0

    def succeeded(self, name: str, address: str) -> None:
        """The name starts afresh. The address gets back only this try, or one account could cover for guessing."""
        with self._lock:
            self._tries.pop(name, None)
            tries, last = self._tries.get(address, (1, 0))
            self._tries[address] = tries - 1, last


def sign_in_page(
    request: Request, status: int, typed: Mapping[str, str], errors: Mapping[str, str] | None = None
) -> Response:
    access: Access = request.app.state.access
    ways = {"by_name": access.has_accounts, "by_token": access.token is not None}
    return page("sign_in", status, typed=typed, errors=errors or {}, **ways)


@router.get("/sign-in")
def ask_who(request: Request) -> Response:
    return sign_in_page(request, 200, {})


@router.post("/sign-in")
def sign_in(request: Request, typed: Typed) -> Response:
    access: Access = request.app.state.access
    guesses: Guesses = request.app.state.guesses
    field = "token" if "token" in typed else "password"
    name = f"name {folded(typed.get('name', ''))[: 2 * LONGEST_NAME]}" if field == "password" else "token"
    address = f"address {request.client and request.client.host}"
    if seconds := guesses.wait({name: FREE_TRIES_OF_A_NAME, address: FREE_TRIES_OF_AN_ADDRESS}):
        response = sign_in_page(request, 429, typed, {field: f"Too many wrong tries. Wait {count(seconds, 'second')}."})
        response.headers["Retry-After"] = str(seconds)
        return response
    secret, wrong = None, "The name or the password is wrong."
    if field == "token":
        secret, wrong = access.cookie if access.accepts(typed["token"]) else None, "That is not this server's token."
    elif access.accounts:
        secret = access.accounts.sign_in(typed.get("name", ""), typed.get("password", ""))
    if secret is None:
        return sign_in_page(request, 401, typed, {field: wrong})
    guesses.succeeded(name, address)
    response = redirect(typed["next"] if _OWN_PAGE.fullmatch(typed.get("next", "")) else "/")
    secure, lasts = request.headers.get("origin", "").startswith("https:"), SESSION_SECONDS
    response.set_cookie(COOKIE, secret, lasts if field == "password" else None, httponly=True, secure=secure)
    return response


@router.post("/sign-out")
def sign_out(request: Request) -> Response:
    access: Access = request.app.state.access
    if access.accounts:
        access.accounts.sign_out(request.cookies.get(COOKIE, ""))
    response = redirect("/sign-in")
    response.delete_cookie(COOKIE)
    response.headers["Clear-Site-Data"] = '"cache"'  # Or the Back button shows the next person these pages.
    return response
