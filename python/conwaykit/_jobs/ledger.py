"""Doing what a ledger has left, here or on a Dask cluster.

For a cluster it is cut into parts, which travel as text. Dask gives a lost worker's parts to another, and the ledger
counts each exactly once, so the result is that of one local run.
"""

import math
import time
import warnings
from collections import Counter, deque
from datetime import timedelta
from typing import TYPE_CHECKING, Any

import conwaykit._native as _native

from .._core.arguments import require
from .._core.options import Options, reporter, work
from .._native import Ledger

if TYPE_CHECKING:
    from distributed import Client, Future

# A part takes between these times: long enough to hide its journey, and short enough to lose without regret.
_SECONDS_A_PART = (0.1, 20.0)
_PARTS_A_THREAD = 24
_MOST_PARTS = 200_000
# The scheduler is given only so many parts for each thread at a time.
_QUEUED_A_THREAD = 4
# Dask gives up on a part once a few workers have died under it. If that happens so many times, the part is the cause.
_MOST_SENDINGS = 5


def finish(ledger: Ledger, client: "Client | None", options: Options, timeout: timedelta | None = None) -> Any:
    """Does what the ledger has left, and gives its report, even if the checkpoint could not take the end of it."""
    try:
        if client is None:
            return ledger.run(work(options), timeout)
        _run_on_cluster(ledger, client, options, time.monotonic() + (timeout.total_seconds() if timeout else math.inf))
    except OSError as error:
        if ledger.fraction() < 1:
            raise
        warnings.warn(f"the result is whole, but its checkpoint could not be saved: {error}", stacklevel=3)
    return ledger.report()


def _run_on_cluster(ledger: Ledger, client: "Client", options: Options, deadline: float) -> None:
    """Does what the ledger has left, until the first part that ends after the deadline.

    Whatever happens, its checkpoint keeps what was done.
    """
    require("distributed", extra="dask")
    import distributed

    if not isinstance(client, distributed.Client):
        raise TypeError(f"client must be a dask.distributed Client, not {type(client).__name__}")
    budget, report = work(options), reporter(options)
    pending = distributed.as_completed(loop=client.loop)
    sent: dict[Future[str], str] = {}
    failures: Counter[str] = Counter()

    def send(waiting: deque[str], threads: int) -> None:
        while waiting and len(sent) < threads * _QUEUED_A_THREAD:
            part = waiting.popleft()
            future = client.submit(_run_on_worker, ledger.noun, part, options.get("memory"), pure=False)
            sent[future] = part
            pending.add(future)

    ledger.claim()
    try:
        threads = _threads(client)
        waiting = deque(ledger.split(_part_count(ledger, threads)))
        send(waiting, threads)
        for done, future in enumerate(pending, 1):
            part = sent.pop(future)
            try:
                ledger.add(future.result(), budget)
            except distributed.KilledWorker:
                failures[part] += 1
                if failures[part] == _MOST_SENDINGS:
                    raise
                waiting.append(part)
            if ledger.fraction() == 1 or time.monotonic() > deadline:
                break
            if not sent and not waiting:  # The parts of a search for ships bring back more to do.
                waiting.extend(ledger.split(_part_count(ledger, threads)))
            if done % threads == 0:  # Workers may have joined.
                threads = max(threads, _threads(client))
            send(waiting, threads)
            if report:
                report(ledger.fraction(), ledger.noun, None)
    finally:
        ledger.save()
        if client.status == "running":
            client.cancel(list(sent))
    if report:
        report(1.0, "done", None)


def _run_on_worker(noun: str, part: str, memory: int | None) -> str:
    return _native.run_part(noun, part, work({"threads": 1, "memory": memory}))


def _threads(client: "Client") -> int:
    return max(1, sum(client.nthreads().values()))


def _part_count(ledger: Ledger, threads: int) -> int:
    seconds = ledger.seconds_left(work({"threads": 1}))
    shortest, longest = _SECONDS_A_PART
    wanted = max(min(threads * _PARTS_A_THREAD, seconds / shortest), seconds / longest, 2 * threads)
    return int(min(wanted, _MOST_PARTS))
