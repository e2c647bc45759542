"""Pages that put a target to the base and show the answer."""

import threading
from dataclasses import replace
from typing import Any

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse

from casegraph.base import Base, Run, new_id
from casegraph.base.search import conditions, usual_texts
from casegraph.files import Told
from casegraph.graph.errors import CasegraphError, NotFoundError, UsageError
from casegraph.graph.model.case import KINDS, Case, Kind, join_key
from casegraph.graph.results.answers import Result
from casegraph.retrieval.methods import DEFAULT_METHODS, METHODS
from casegraph.views.advice import Advice
from casegraph.views.briefing import briefing
from casegraph.views.facts import Facts
from casegraph.views.progression import Progression
from casegraph.views.wording import option_text, sentence
from casegraph.web.conflicts import rebased
from casegraph.web.context import PageNumber, Posted, TheBase, Typed, original_case, page, paged, redirect
from casegraph.web.forms import CaseForm, field_id, unknown_field
from casegraph.web.guard import visitor
from casegraph.web.remedies import on_a_page, on_upload
from casegraph.web.uploads import read_targets, received

MOST_TARGETS = 20
_RUNS_SHOWN = 8
_TARGETS_A_PAGE = 10
_NARROWING = ("where", "before", "near")
NOT_YOURS = "your account may update only an incident that it was the last to ask about; ask about this one anew"
_LOCKS = [threading.Lock() for _ in range(16)]

router = APIRouter()


@router.get("/")
def home(base: TheBase, number: PageNumber = 1) -> Response:
    return _home(base, number=number)


def _home(base: Base, text: str = "", errors: dict[str, str] | None = None, number: int = 1) -> Response:
    collections = base.cypher("overview")
    sizes = {kind: sum(row["cases"] for row in collections if row["kind"] == kind) for kind in KINDS}
    asked = paged(number, _TARGETS_A_PAGE, base.targets)
    return page("home", 422 if errors else 200, text=text, errors=errors or {}, sizes=sizes, advise=Advice, **asked)


@router.post("/ask/text")
def ask_in_words(base: TheBase, typed: Typed) -> Response:
    text = typed.get("text", "")
    try:
        return _ask(base, base.incident(text.replace("\r\n", "\n")), False)
    except CasegraphError as error:
        return _home(base, text, {"text": error.worded(on_a_page)})


@router.post("/ask/file")
def ask_from_file(base: TheBase, form: Posted) -> Response:
    try:
        targets = read_targets(base, received(form.getlist("files")))
        if len(targets) > MOST_TARGETS:
            raise UsageError(f"it holds {len(targets):,} cases, and at most {MOST_TARGETS} are answered here at once")
        results = list(base.retrieve_many(targets, update=False))
    except CasegraphError as error:
        return _home(base, errors={"files": error.worded(on_upload).removeprefix("files: ")})
    return _to_answer(results[0]) if len(targets) == 1 else redirect("/")


@router.post("/ask/stored")
def ask_about_stored(base: TheBase, key: str) -> Response:
    return _ask(base, base.precedent(key), True)


@router.get("/describe")
def describe(base: TheBase, kind: Kind = "accident") -> Response:
    return _asking_page(CaseForm(Case(id="new", kind=kind), base.vocabulary, "ask"))


@router.post("/ask")
def ask_in_a_form(base: TheBase, typed: Typed, update: bool = False) -> Response:
    form = CaseForm(original_case(typed), base.retriever().vocabulary, "ask", typed)
    if not update:
        return _ask_by_form(base, form, False) or _asking_page(form)
    with _updating(form.original.key):
        runs = _runs(base, form.original.key)
        if not may_update(base, form.original):
            form.errors[""] = sentence(NOT_YOURS)
        elif runs[0].target != form.original:
            form = rebased(form, runs[0].target, runs[0].by)
        elif answered := _ask_by_form(base, form, True):
            return answered
    return _target_page(base, runs, form)


@router.post("/ask/later")
def add_later_report(base: TheBase, typed: Typed, key: str) -> Response:
    text = typed.get("later", "").replace("\r\n", "\n")
    with _updating(key):
        runs = _runs(base, key)
        earlier, options = runs[0].target, runs[0].options
        try:
            if not may_update(base, earlier):
                raise UsageError(NOT_YOURS)
            if not str(runs[0].key).startswith("target/"):
                raise UsageError("this incident has been retained, so add what came later by editing the stored case")
            told = base.incident(text, earlier.id, kind=earlier.kind, collection=earlier.collection)
            return _ask(base, told, True, **options)
        except CasegraphError as error:
            return _target_page(base, runs, later=(text, error.worded(on_a_page)))


def _updating(key: str) -> threading.Lock:
    """Two updates of one incident must not both pass as the latest."""
    return _LOCKS[hash(key) % len(_LOCKS)]


def may_update(base: Base, target: Case) -> bool:
    """A reader may ask, but not change what someone else said of an incident."""
    person = visitor()
    return person.may_edit or all(run.by == person.name for run in base.target_runs(target.key, 1))


def _ask_by_form(base: Base, form: CaseForm, update: bool) -> Response | None:
    """`None`, with the form's errors filled in, if it cannot be answered."""
    target, options = form.case(), _options(base, form)
    if target and not form.errors:
        try:
            if target == Case(id=target.id, kind=target.kind):
                raise UsageError("Fill in at least one thing that is known.")
            return _ask(base, target if update else target.model_copy(update={"id": new_id()}), update, **options)
        except CasegraphError as error:
            form.errors[next((name for name in _NARROWING if name in options), "")] = error.worded(on_a_page)
    return None


def _ask(base: Base, target: Case | Told, update: bool, **options: Any) -> Response:
    return _to_answer(base.retrieve(target, update=update, **options))


def _to_answer(result: Result) -> Response:
    """A new incident whose id was taken is stored under another."""
    return redirect("/target", key=f"{str(result.asked).rpartition('/')[0]}/{join_key(result.target)}")


def _options(base: Base, form: CaseForm) -> dict[str, Any]:
    """The form's choice of method and precedents. Each is tried alone, to tell which field is at fault."""
    texts = {name: text for name in ("method", *_NARROWING) if (text := form.typed.get(name, "").strip())}
    options: dict[str, Any] = {name: conditions(text) if name == "where" else text for name, text in texts.items()}
    kind = form.original.kind
    for name in options.keys() & _NARROWING:
        try:
            if base.count(kind) and not base.count(kind, **{name: options[name]}):
                raise UsageError(f"no stored {kind} meets {texts[name]}")
        except UsageError as error:
            form.errors[name] = error.worded(on_a_page)
    return options


def _methods(kind: Kind) -> list[tuple[str, str]]:
    others = [name for name, method in METHODS.items() if method.kind in (kind, None) and name != DEFAULT_METHODS[kind]]
    return [("", f"{DEFAULT_METHODS[kind]} (recommended)"), *((name, name) for name in others)]


def _asking_page(form: CaseForm) -> Response:
    return page("describe", form.status, form=form, methods=_methods(form.original.kind))


@router.get("/target")
def target(base: TheBase, key: str, run: str | None = None) -> Response:
    return _target_page(base, _runs(base, key, run))


def _runs(base: Base, key: str, until: str | None = None) -> list[Run]:
    if runs := base.target_runs(key, _RUNS_SHOWN, until):
        return runs
    raise NotFoundError(f"no run was found for the target {key!r}")


def _target_page(
    base: Base, runs: list[Run], form: CaseForm | None = None, later: tuple[str, str] = ("", "")
) -> Response:
    """`later` is a later report that was refused, and why."""
    run, vocabulary = runs[0], base.retriever().vocabulary
    key = run.key or run.target.key
    if form is None:
        typed = {name: option_text(name, run.options.get(name)) for name in ("method", *_NARROWING)}
        form = CaseForm(run.target, vocabulary, "ask", typed, run.result.ask)
    if (ask := run.result.ask) and (field := form.fields.get(unknown_field(ask))) and not field.suggestions:
        form.fields[field.name] = replace(field, suggestions=usual_texts(base.retriever(), run.target.kind, ask.name))
    return page(
        "target",
        422 if later[1] else form.status,
        later=later,
        run=run,
        advice=Advice(run.result),
        facts=Facts(run.target, vocabulary),
        progression=Progression(runs),
        form=form,
        methods=_methods(run.target.kind),
        ask_link=run.result.ask and "#" + field_id(unknown_field(run.result.ask)),
        is_stored=not key.startswith("target/"),
        may_update=not run.later and key.endswith(run.target.key) and may_update(base, run.target),
    )


@router.get("/briefing")
def download_briefing(base: TheBase, key: str, run: str | None = None) -> Response:
    shown = _runs(base, key, run)[0]
    content = briefing([(shown.target, shown.result)], base.vocabulary, shown.at)
    name = f"briefing-{shown.at:%Y%m%d-%H%M%S}.html"
    return HTMLResponse(content, headers={"Content-Disposition": f'attachment; filename="{name}"'})
