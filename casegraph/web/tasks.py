"""Long work runs beside the request that began it, while a page shows how far it has come."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import copy_context

from fastapi import APIRouter, Request, Response

from casegraph.graph.errors import NotFoundError
from casegraph.web.context import page, redirect

PATIENCE_SECONDS = 1.5

router = APIRouter()


class Task:
    def __init__(self, title: str) -> None:
        self.begin(title)
        self.outcome: Future[Response] = Future()

    def begin(self, title: str) -> None:
        self.title, self.done, self.total = title, 0, 0

    def advance(self, done: int, total: int) -> None:
        self.done, self.total = done, total

    def run(self, work: "Callable[[Task], Response]") -> None:
        try:
            self.outcome.set_result(work(self))
        except BaseException as error:
            self.outcome.set_exception(error)


def with_progress(request: Request, title: str, work: Callable[[Task], Response]) -> Response:
    """The response that `work` gives or, if that takes more than a moment, a page that waits for it."""
    task = Task(title)
    threading.Thread(target=copy_context().run, args=[task.run, work], daemon=True).start()
    if wait([task.outcome], PATIENCE_SECONDS).done:
        return task.outcome.result()
    return redirect("/progress", task=request.app.state.tasks.add(task))


@router.get("/progress")
def progress(request: Request, task: str) -> Response:
    begun: Task | None = request.app.state.tasks.get(task)
    if begun is None:
        raise NotFoundError("this work is no longer followed here; the History page shows whatever it stored")
    if begun.outcome.done():
        return begun.outcome.result()
    response = page("progress", 202, task=begun)
    response.headers["Refresh"] = "1"
    return response
