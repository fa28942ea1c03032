"""How work is carried out."""

import functools
import sys
from collections.abc import Callable
from typing import TypeAlias, TypedDict, Unpack

import conwaykit._native as _native

from .arguments import optional_count

Reporter: TypeAlias = Callable[[float | None, str], object]


class Options(TypedDict, total=False):
    """The keyword arguments that every long call takes. None of them changes an answer."""

    engine: str
    """`auto` (the default), `dense`, `tiles`, `hashlife` or `stream`."""
    threads: int | None
    """The most threads to use; by default, all cores."""
    memory: int | None
    """The most bytes to use; by default, half of what is available."""
    progress: bool | Reporter | None
    """True for a line with the rate and the time left, or a function of the fraction done (or None) and the activity.

    It is called about ten times a second, and last with `(1.0, "done")`.
    """


def cpu_level() -> str:
    """The instruction set in use: `portable`, `sse2`, `avx2`, `skylake`, `avx512` or `neon`.

    It is the best that the machine has, unless the environment variable `CONWAYKIT_CPU` names another that it has.
    Any other value of it raises `ValueError`, here and from any work.
    """
    return _native.cpu_level()


class _ProgressLine:
    """A line that is rewritten in place, which terminals and notebooks both allow."""

    def __init__(self) -> None:
        self._meter = _native.Meter()
        self._width = 0

    def __call__(self, fraction: float | None, activity: str, total: _native.Total | None) -> None:
        line = self._meter.line(fraction, activity, total)
        # A notebook shows standard error on red.
        stream = sys.stdout if type(sys.stderr).__module__.startswith("ipykernel") else sys.stderr
        print(f"\r{line:{self._width}}", end="\n" if activity == "done" else "", file=stream, flush=True)
        self._width = len(line)


def reporter(options: Options) -> Callable[[float | None, str, _native.Total | None], object] | None:
    """The function that is to be told of progress."""
    progress = options.get("progress")
    if progress is None or isinstance(progress, bool):
        return _ProgressLine() if progress else None
    if not callable(progress):
        raise TypeError(f"progress must be True, False or a function, not {type(progress).__name__}")
    return lambda fraction, activity, _total: progress(fraction, activity)


def work(options: Options) -> _native.Work:
    """The options, checked and in the form that the engine takes."""
    try:
        return _new_work(**options) if "progress" in options else _remembered_work(**options)
    except TypeError:
        # The cache refuses a value that has no hash, with a worse message than this gives.
        pass
    return _new_work(**options)


def _new_work(**options: Unpack[Options]) -> _native.Work:
    if not Options.__optional_keys__.issuperset(options):
        unknown = min(options.keys() - Options.__optional_keys__)
        raise TypeError(f"unexpected keyword argument {unknown!r}")
    threads = optional_count("threads", options.get("threads"), least=1)
    memory = optional_count("memory, in bytes,", options.get("memory"), least=1)
    return _native.Work(options.get("engine", "auto"), threads, memory, reporter(options))


# None is made in advance: it checks the environment, which must not stop the command from saying what is wrong.
_remembered_work = functools.lru_cache(maxsize=16, typed=True)(_new_work)
