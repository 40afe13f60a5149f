"""Doing a stream of work in several processes, in order and in bounded memory."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from queue import Queue
from typing import Any, TypeVar

from tagger.errors import TaggerError

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_work: Callable[[Any], Any]  # It is set once in each worker, so the model is sent only once.


def map_in_order(
    work: Callable[[Item], Outcome], items: Iterable[Item], jobs: int
) -> Generator[Outcome]:
    """Yield each result as soon as it is ready, even while the next item is still awaited."""
    pool = ProcessPoolExecutor(jobs, initializer=_start, initargs=(work,))
    pending: Queue[Future[Outcome] | Exception | None] = Queue(maxsize=2 * jobs)

    def feed() -> None:
        try:
            for item in items:
                pending.put(pool.submit(_run, item))
            pending.put(None)
        except Exception as error:  # It is raised below, after the results that come before it.
            pending.put(error)

    try:
        # The first task forks the workers, which is safe only before threads start.
        pool.submit(int).result()
        threading.Thread(target=feed, daemon=True).start()
        while (outcome := pending.get()) is not None:
            if isinstance(outcome, Exception):
                raise outcome
            yield outcome.result()
    except BrokenExecutor as error:
        raise TaggerError("a worker was killed, perhaps for memory. Try fewer --jobs.") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl-C.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _run(item: Any) -> Any:
    return _work(item)
