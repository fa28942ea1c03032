"""A census on a Dask cluster.

What is left is cut into parts, which travel as text. Dask gives a lost worker's parts to another, and the ledger
counts each exactly once, so the result is that of one local run.
"""

import itertools
from typing import TYPE_CHECKING

from . import _native
from ._arguments import require
from ._options import Options, reporter, work

if TYPE_CHECKING:
    from distributed import Client

# A part takes between these times: long enough to hide its journey, and short enough to lose without regret.
_SECONDS_A_PART = (0.1, 20.0)
_PARTS_A_THREAD = 24
_MOST_PARTS = 200_000
# The scheduler is given only so many parts for each thread at a time.
_QUEUED_A_THREAD = 4


def _run_part(part: str, memory: int | None) -> str:
    return _native.run_census_part(part, work({"threads": 1, "memory": memory}))


def run_on_cluster(ledger: _native.Ledger, client: "Client", options: Options) -> None:
    """Does what the ledger has left. Whatever happens, its checkpoint keeps what was done."""
    require("distributed", extra="dask")
    import distributed

    if not isinstance(client, distributed.Client):
        raise TypeError(f"client must be a dask.distributed Client, not {type(client).__name__}")
    work(options)
    report, pending = reporter(options), distributed.as_completed(loop=client.loop)
    threads = max(1, sum(client.nthreads().values()))
    seconds, (shortest, longest) = ledger.seconds_left(work({"threads": 1})), _SECONDS_A_PART
    wanted = max(min(threads * _PARTS_A_THREAD, seconds / shortest), seconds / longest, 2 * threads)
    parts = iter(ledger.split(int(min(wanted, _MOST_PARTS))))

    def submit(how_many: int) -> None:
        for part in itertools.islice(parts, max(0, how_many)):
            pending.add(client.submit(_run_part, part, options.get("memory"), pure=False))

    try:
        submit(threads * _QUEUED_A_THREAD)
        for done, future in enumerate(pending, 1):
            ledger.add(future.result())
            if done % threads == 0:  # Workers may have joined.
                threads = max(threads, sum(client.nthreads().values()))
            submit(threads * _QUEUED_A_THREAD - pending.count())
            if report:
                report(ledger.fraction(), "census")
    finally:
        ledger.save()
        if client.status == "running":
            client.cancel(list(pending.futures))
    if report:
        report(1.0, "done")
