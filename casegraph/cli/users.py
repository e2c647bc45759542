"""Commands that say who may sign in to the workbench."""

import getpass
import sys
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, Typer

from casegraph.cli.console import say, show, table, write_json, write_lines
from casegraph.cli.options import Demo, Json
from casegraph.cli.sources import home_of
from casegraph.graph.errors import UsageError

if TYPE_CHECKING:
    from casegraph.web.accounts import Accounts

Name = Annotated[str, Argument(metavar="NAME", help="The name to sign in with, which history and runs show.")]
_ROLE = Option(help="read: look and ask. edit: also change the cases.")
_MAY = {"read": "read and ask", "edit": "read, ask and edit"}

users = Typer(help="Add, list or remove the people who may sign in to the workbench.", no_args_is_help=True)


def accounts_of(demo: bool) -> "Accounts":
    from casegraph.web.accounts import Accounts

    return Accounts(home_of(demo))


@users.command()
def add(
    name: Name, role: Annotated[Literal["read", "edit"], _ROLE] = "read", json: Json = False, demo: Demo = False
) -> None:
    """Add an account, and print its token for programs. The password is asked for, or read from a pipe."""
    accounts = accounts_of(demo)
    name, is_first = accounts.unused(name), not accounts.people()
    _announce(name, role, accounts.add(name, _password(), role), json)
    if is_first:
        say("From now on, everyone must sign in to the workbench.")


@users.command()
def reset(
    name: Name, role: Annotated[Literal["read", "edit"] | None, _ROLE] = None, json: Json = False, demo: Demo = False
) -> None:
    """Give an account a new password and token, and perhaps another role. Its sessions end."""
    accounts = accounts_of(demo)
    person = accounts.named(name)
    _announce(str(person.name), role or person.role, accounts.reset(name, _password(), role), json)


@users.command("list")
def list_users(json: Json = False, demo: Demo = False) -> None:
    """The accounts, and what each may do."""
    people = accounts_of(demo).people()
    if json:
        write_json(people)
    elif people:
        show(table(["Name", "Role"], [(person.name, person.role) for person in people]))
    else:
        say("No accounts. `casegraph users add NAME` adds one.")


@users.command()
def remove(name: Name, demo: Demo = False) -> None:
    """Remove an account. Its sessions and token end at once, and history keeps its name."""
    accounts = accounts_of(demo)
    accounts.remove(name)
    show(f"Removed {name}.")
    if not accounts.people():
        say("No account is left. Without CASEGRAPH_TOKEN, the workbench is open on loopback, and closed elsewhere.")


def _password() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    password = getpass.getpass("Password: ")
    if password != getpass.getpass("The same again: "):
        raise UsageError("the two passwords differ")
    return password


def _announce(name: str, role: str, token: str, json: bool) -> None:
    if json:
        write_json([{"name": name, "role": role, "token": token}])
    else:
        say(f"{name} may {_MAY[role]}. This token, for programs, is shown only once:")
        write_lines([token])
