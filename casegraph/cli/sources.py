"""Where a command's cases come from: files, or the base."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from casegraph.cli.console import progress_bar
from casegraph.cli.options import Crew, ReadingOptions
from casegraph.graph.errors import CasegraphError, InputError, NotFoundError, Problem, Remedy, UsageError
from casegraph.graph.support.progress import Progress

if TYPE_CHECKING:
    from casegraph import Base, Case, Result
    from casegraph.files import Told
    from casegraph.graph.model.cases import Cases

_FILE_SUFFIXES = (".json", ".jsonl", ".csv", ".tsv", ".xlsx", ".xls", ".pdf", ".docx", ".txt", ".md", ".html")


def home_of(demo: bool) -> Path:
    from casegraph.graph.settings import Settings

    settings = Settings.from_environment()
    return settings.demo_home if demo else settings.home


def connect(demo: bool = False) -> "Base":
    from casegraph.base import connect

    return connect(home_of(demo) if demo else None)


def read_files(paths: Sequence[Path], **options: Any) -> "Cases":
    from casegraph.files import read

    with progress_bar("Reading") as progress:
        return read(*paths, progress=progress, **options)


def require_paths(paths: Sequence[Path | str]) -> None:
    """A mistyped path should not have to wait for a database to start."""
    if missing := [Problem("no such file or folder", str(path)) for path in paths if not os.path.lexists(path)]:
        raise InputError(missing)


def check_report(report: Path, inputs: list[Path]) -> None:
    """Before the long part, and so that a slip cannot overwrite cases."""
    if report.suffix.lower() not in (".html", ".htm") or report.is_dir():
        raise UsageError(f"--report takes the name of an .html file, not {report}")
    if report.resolve() in map(Path.resolve, inputs):
        raise UsageError(f"--report would overwrite {report}, which is to be read")
    require_paths([report.parent])


def is_path(argument: str) -> bool:
    """Whether an argument that is either a file or a stored case's id is a file. A folder's bare name may be an id."""
    if os.path.isdir(argument):  # noqa: PTH112  An id may be too long for `Path`.
        return Path(argument).name != argument
    return argument.lower().endswith(_FILE_SUFFIXES) or os.path.exists(argument)  # noqa: PTH110


class Asked(ExitStack):
    """The base that a command asks: files if --cases names any, or else the database."""

    def __init__(
        self, files: list[Path] | None, reading: ReadingOptions, demo: bool = False, use_base: bool = True
    ) -> None:
        from casegraph import Retriever

        super().__init__()
        self.base: Base | None = None
        if files or not use_base:
            self._cases = read_files(files or [], **reading.given() | {"collection": None})
            self.retriever: Retriever = Retriever(self._cases)
        else:
            self.base = self.enter_context(connect(demo))
            with progress_bar("Pulling cases") as progress:
                self.retriever = self.base.retriever(progress)
        self._options = {"vocabulary": self.retriever.vocabulary, **reading.given()}

    def cases(self, argument: str) -> list["Case"]:
        """The cases in a file, or the stored one with an id."""
        return _some(self._named(argument), argument)

    def targets(self, argument: str) -> list["Told"]:
        """The same, but that a short text file is a first report."""
        from casegraph.files import Told, as_first_report

        try:
            cases = self._named(argument)
        except NotFoundError as error:
            raise NotFoundError(error.message, Remedy("describe what is happening", "text", ('"..."',))) from None
        if told := is_path(argument) and as_first_report(Path(argument), cases, **self._options):
            return [told]
        return list(map(Told, _some(cases, argument)))

    def typed(self, text: str, id: str | None) -> "Told":
        from casegraph.files import read_told

        return (self.base.incident if self.base else read_told)(text, id, **self._options)

    def answers(
        self,
        targets: list["Told"],
        options: dict[str, Any],
        writing: dict[str, Any],
        crew: Crew,
        refused: Callable[[InputError], None],
        progress: Progress | None,
    ) -> Iterator["Result"]:
        from casegraph.jobs.answering import answer_targets
        from casegraph.jobs.workers import Workers

        if self.base:
            keywords = options | writing | crew.given()
            yield from self.base.retrieve_many(targets, on_refusal=refused, progress=progress, **keywords)
            return
        cases, understood = [told.target for told in targets], {told.target.key: told.understood for told in targets}
        workers = Workers(crew.workers, crew.scheduler)
        for target, result in answer_targets(self.retriever, cases, options, workers, refused, progress):
            result.understood = understood[target.key]
            yield result

    def _named(self, argument: str) -> list["Case"]:
        if not is_path(argument):
            within = self._options.get("collection")
            try:
                return [self.base.get(argument, within) if self.base else _pick(self._cases, argument, within)]
            except NotFoundError:
                if not os.path.isdir(argument):  # noqa: PTH112
                    raise
        return read_files([Path(argument)], **self._options)

    def case(self, argument: str) -> "Case":
        first, *others = self.cases(argument)
        if others:
            raise UsageError(f"{argument} holds {len(others) + 1} cases; pass it as --cases and name one by its id")
        return first


def _some(cases: list["Case"], argument: str) -> list["Case"]:
    if not cases:
        raise CasegraphError(f"{argument} holds no case")
    return cases


def _pick(cases: Sequence["Case"], name: str, collection: str | None) -> "Case":
    """The one among cases from files that has this id or key."""
    found = [case for case in cases if name in (case.id, case.key) and collection in (None, case.collection)]
    if len(found) > 1:
        raise CasegraphError(
            f"several cases have the id {name!r}; name one by its key: {', '.join(c.key for c in found)}"
        )
    if not found:
        raise NotFoundError(f"{name!r} is neither a file nor the id of a case in --cases")
    return found[0]
