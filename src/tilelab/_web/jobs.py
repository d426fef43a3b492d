"""Long work: a few jobs at a time, on threads, each cancelled when its client goes away."""

import asyncio
from collections.abc import Callable
from threading import Event
from typing import TypeVar

from fastapi import HTTPException, Request
from starlette.concurrency import run_in_threadpool

from tilelab._web import limits

R = TypeVar("R")


class Jobs:
    def __init__(self) -> None:
        self._slots = asyncio.Semaphore(limits.RUNNING_JOBS)
        #: The cancel flag of each job that is running or waiting.
        self._accepted: set[Event] = set()

    def __len__(self) -> int:
        return len(self._accepted)

    async def run(self, request: Request, work: Callable[[Event], R]) -> R:
        """The result of `work`, which should wind up soon after its argument is set."""
        wanted = sum(not cancel.is_set() for cancel in self._accepted)
        if wanted >= limits.RUNNING_JOBS + limits.WAITING_JOBS:
            raise HTTPException(429, f"{wanted} jobs are running or waiting; try again later")
        cancel = Event()
        self._accepted.add(cancel)
        watcher = asyncio.create_task(_set_on_disconnect(request, cancel))
        try:
            async with self._slots:
                if cancel.is_set():
                    raise HTTPException(408, "the client left before its job began")
                return await run_in_threadpool(work, cancel)
        finally:
            cancel.set()
            watcher.cancel()
            self._accepted.remove(cancel)


async def _set_on_disconnect(request: Request, cancel: Event) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
    cancel.set()


async def run_job(request: Request, work: Callable[[Event], R]) -> R:
    jobs: Jobs = request.app.state.jobs
    return await jobs.run(request, work)
