"""Options that several commands share."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

Json = Annotated[bool, Option("--json", help="Print one JSON object a line.")]
AlwaysJson = Annotated[bool, Option("--json", hidden=True)]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace the file if there is one.")]
Collection = Annotated[str | None, Option(metavar="NAME", help="The collection, where an id alone is ambiguous.")]
CaseFiles = Annotated[
    list[Path] | None,
    Option("--cases", metavar="PATH", help="Use these files as the base, and no database. Repeatable."),
]
Demo = Annotated[bool, Option("--demo", help="Use the demo's base instead of your own.")]


@dataclass(frozen=True)
class Group:
    def given(self) -> dict[str, Any]:
        """The options that the user set, as keyword arguments. The library supplies the defaults."""
        return {name: value for name, value in vars(self).items() if value is not None}


@dataclass(frozen=True)
class ReadingOptions(Group):
    collection: Annotated[str | None, Option(metavar="NAME", help="The collection that the cases belong to.")] = None
    kind: Annotated[
        Literal["accident", "typhoon"] | None, Option(help="What a table or --text is of, where that is unclear.")
    ] = None
    encoding: Annotated[str | None, Option(metavar="NAME", help="The text encoding, such as gbk or cp1252.")] = None
    date_order: Annotated[Literal["dmy", "mdy"] | None, Option(help="How to read dates such as 01/02/2024.")] = None
    decimal: Annotated[Literal["point", "comma"] | None, Option(help="The decimal sign in numbers such as 1,200.")] = (
        None
    )
    mapping: Annotated[Path | None, Option(metavar="FILE", help="What each column means; see `casegraph mapping`.")] = (
        None
    )
    lexicon: Annotated[Path | None, Option(metavar="FILE", help="Your own words for reading reports.")] = None
    skip_invalid: Annotated[bool, Option("--skip-invalid", help="Leave out and report bad rows; read the rest.")] = (
        False
    )


@dataclass(frozen=True)
class Scope(Group):
    where: Annotated[
        list[str] | None,
        Option(metavar="CONDITION", help='Only precedents that meet it, such as "Ship type=Tanker". Repeatable.'),
    ] = None
    before: Annotated[str | None, Option(metavar="DATE", help="Only precedents from before this ISO date.")] = None
    near: Annotated[
        str | None, Option(metavar="CIRCLE", help="Only precedents in, or passing through, LAT,LON,KM or PLACE,KM.")
    ] = None


@dataclass(frozen=True)
class Thresholds(Group):
    scenario_threshold: Annotated[float | None, Option(help="Published cascade: least Sim_S.  [default: 0.38]")] = None
    case_threshold: Annotated[float | None, Option(help="Published cascade: least Sim_C.  [default: 0.78]")] = None
    hazard_threshold: Annotated[float | None, Option(help="hierarchical: α.  [default: 0.08]")] = None
    vulnerable_threshold: Annotated[float | None, Option(help="hierarchical: β.  [default: 0.08]")] = None
    vote_on: Annotated[str | None, Option(metavar="OUTCOME", help="knn: the outcome to vote on.")] = None


@dataclass(frozen=True)
class Crew(Group):
    workers: Annotated[
        int | None, Option(min=1, metavar="N", help="How many processes a long job uses.  [default: all cores]")
    ] = None
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Work on the Dask cluster at this address.")] = None


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show each `Group` parameter of a command to Typer as the options that it holds."""
    groups, parameters = {}, []
    for parameter in inspect.signature(command).parameters.values():
        if isinstance(group := parameter.annotation, type) and is_dataclass(group):
            groups[parameter.name] = group
            parameters += [
                inspect.Parameter(field.name, parameter.KEYWORD_ONLY, default=field.default, annotation=field.type)
                for field in fields(group)
            ]
        else:
            parameters.append(parameter.replace(kind=parameter.KEYWORD_ONLY))

    @wraps(command)
    def spread(**arguments: Any) -> None:
        for name, group in groups.items():
            arguments[name] = group(**{field.name: arguments.pop(field.name) for field in fields(group)})
        command(**arguments)

    spread.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    spread.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return spread
