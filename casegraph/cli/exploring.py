"""Commands that explore the graph: Cypher, Neo4j Browser and GraphML."""

import json as json_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from casegraph.cli.console import say, show, table, write_json, write_lines
from casegraph.cli.database import sign_in
from casegraph.cli.options import Demo, Json, Overwrite
from casegraph.cli.sources import connect
from casegraph.graph.errors import CasegraphError, UsageError

if TYPE_CHECKING:
    from casegraph.cypher.catalogue import SavedQuery

_NARROW_TABLE = 6

Parameters = Annotated[
    list[str] | None,
    Option(metavar="NAME=VALUE", help="A parameter. For your own query, as JSON or else as text. Repeatable."),
]


def cypher(
    query: Annotated[str | None, Argument(metavar="QUERY", help="Cypher, or the name of a saved query.")] = None,
    param: Parameters = None,
    write: Annotated[bool, Option("--write", help="Allow the query to change the base.")] = False,
    list_: Annotated[bool, Option("--list", help="List the saved queries, or explain the one named.")] = False,
    json: Json = False,
    demo: Demo = False,
) -> None:
    """Run Cypher, or a saved query. Read-only unless --write."""
    if list_:
        _list(query, json)
        return
    if not (query and query.strip()):
        raise UsageError("give a Cypher query or a saved query's name; --list shows the saved ones")
    from casegraph.queries import arguments_for, find_saved

    typed = _typed(param)
    saved = find_saved(query)
    parameters = arguments_for(saved, typed) if saved else {name: _as_json(text) for name, text in typed.items()}
    with connect(demo) as base:
        rows = base.cypher(query, parameters, write=write)
    if defaults := [f"{name}={value}" for name, value in parameters.items() if value is not None and saved]:
        say(f"With {', '.join(defaults)}")
    if json:
        write_json(rows)
    elif rows:
        _draw(rows, compact=saved is not None)
    else:
        say("Done." if write else "No rows.")


def _draw(rows: list[dict[str, Any]], compact: bool) -> None:
    """`compact` says once what every row would repeat, which leaves a wide answer room in a narrow terminal."""
    from casegraph.base import cell_text

    columns = {name: [cell_text(row[name]) for row in rows] for name in rows[0]}
    same = {name: cells[0] for name, cells in columns.items() if len(set(cells)) == 1}
    if compact and len(columns) > _NARROW_TABLE and len(same) < len(columns):
        columns = {name: cells for name, cells in columns.items() if name not in same}
        if said := [f"{name} = {cell}" for name, cell in same.items() if cell]:
            show(f"In every row: {', '.join(said)}")
    # The space keeps a name that ends in > from reading as an alignment.
    show(table((name + " " * name.endswith(">") for name in columns), zip(*columns.values(), strict=True)))


def _typed(parameters: list[str] | None) -> dict[str, str]:
    typed: dict[str, str] = {}
    for given in parameters or ():
        name, equals, value = given.partition("=")
        if not equals:
            raise UsageError(f"write a parameter as NAME=VALUE, not {given!r}")
        if typed.setdefault(name, value) != value:
            raise UsageError(f"the parameter {name} is given twice")
    return typed


def _as_json(text: str) -> Any:
    try:
        return json_module.loads(text)
    except ValueError:
        return text


def _list(name: str | None, json: bool) -> None:
    from casegraph.cypher.catalogue import saved_queries

    listed = [_saved(name)] if name else list(saved_queries().values())
    if json:
        write_json(listed)
    elif name:
        rows = [(each.name, each.default, each.meaning) for each in listed[0].parameters.values()]
        show(table(["Parameter", "Default", "Meaning"], rows), listed[0].filled_in())
    else:
        rows = [(saved.name, saved.description, ", ".join(saved.parameters)) for saved in listed]
        show(table(["Name", "Gives", "Parameters"], rows))
        show("Run one with `casegraph cypher NAME --param NAME=VALUE`. `casegraph cypher NAME --list` explains it.")


def _saved(name: str) -> "SavedQuery":
    from casegraph.queries import find_saved

    if saved := find_saved(name):
        return saved
    raise UsageError(f"{name!r} is not the name of a saved query; `casegraph cypher --list` lists them")


def browse(
    case: Annotated[str | None, Argument(metavar="[CASE]", help="The id, key or name of a case to draw.")] = None,
    query: Annotated[str | None, Option(metavar="NAME", help="The saved query to fill in.")] = None,
    param: Annotated[list[str] | None, Option(metavar="NAME=VALUE", help="A parameter of it. Repeatable.")] = None,
    open_: Annotated[bool, Option("--open/--no-open", help="Open the link, or only print it.")] = True,
    save: Annotated[
        Path | None, Option(metavar="FOLDER", help="Only write the style and favourites, for another Neo4j Browser.")
    ] = None,
    demo: Demo = False,
) -> None:
    """Open Neo4j Browser on the base, with a query filled in."""
    if save:
        _save_for_browser(save)
        return
    import webbrowser

    from casegraph.graph.server import browser_link
    from casegraph.queries import arguments_for

    saved = _saved(query or "layers")
    arguments = arguments_for(saved, _typed(param) | ({} if case is None else {"case": case}))
    with connect(demo) as base:
        if arguments.get("case"):
            arguments["case"] = base.resolve(arguments["case"]).key
        elif not query and base.cypher("advice"):
            saved = _saved("advice")
    text = saved.filled_in(arguments)
    if base.address.password_file is None:
        say(f"Open the Neo4j Browser of {base.address.uri}, and run this query there.")
        say("`casegraph browse --save FOLDER` writes the style and the saved queries for it.")
        show(text)
        return
    link = browser_link(base.address, text)
    show(link)
    say(sign_in(base.address))
    if open_:
        webbrowser.open(link)


def graphml(
    cases: Annotated[
        list[str] | None, Argument(metavar="[CASE]...", help="Cases to write with their layers. Default: similarity.")
    ] = None,
    output: Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Write this file instead.")] = None,
    method: Annotated[str | None, Option(metavar="NAME", help="Only the similarity that this method found.")] = None,
    overwrite: Overwrite = False,
    demo: Demo = False,
) -> None:
    """Print the similarity graph, or cases, as GraphML."""
    from casegraph.graph.support.new_files import new_file
    from casegraph.interchange import networks

    if cases and method:
        raise UsageError("--method is for the similarity graph; leave out either it or the cases")
    with connect(demo) as base:
        graph = networks.to_networkx(map(base.get, cases)) if cases else base.similarity_graph(method)
    if not graph:
        by = f" by the method {method!r}" if method else ""
        raise CasegraphError(f"the base holds no similarity{by}; `casegraph link` and `casegraph retrieve` write it")
    if output is None:
        write_lines([networks.graphml(graph)])
        return
    with new_file(output, overwrite) as file:
        file.write(networks.graphml(graph).encode())
    say(f"Wrote {output}")


def _save_for_browser(folder: Path) -> None:
    from casegraph.graph.server.browser import importable_files

    files = {folder / name: content for name, content in importable_files().items()}
    if taken := [str(path) for path in files if path.exists()]:
        raise CasegraphError(f"{', '.join(taken)} already exists; move it, or choose another folder")
    folder.mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        path.write_bytes(content)
        say(f"Wrote {path}")
    say("Drop each file on Neo4j Browser's window.")
