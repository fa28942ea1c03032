"""Carries the explorer's requests and answers in a notebook's own messages. `widget.js` is the other half."""

import os
import pickle
import sys
import threading
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NotRequired, TypeAlias, TypedDict

import anywidget
import traitlets

import conwaykit._native as _native

from .._core.arguments import Filename
from .._core.cells import CellsLike
from .._core.options import Options, work
from .._universes.files import load
from .._universes.grid_and_pattern import Grid, Pattern, from_document
from .._universes.universe import Universe

Explorable: TypeAlias = CellsLike | Filename

# How long the courier waits for an answer at a time, and how long a poll may hold up the kernel.
COURIER_PATIENCE = timedelta(hours=1)
POLL_PATIENCE = timedelta(milliseconds=10)


class Message(TypedDict):
    """What a view of the page sends."""

    kind: str
    view: str
    waiting: list[str]
    request: NotRequired[list[str]]
    """Its id, method, path and media type."""


def _needs_polling() -> bool:
    """Colab delivers only the messages that a kernel sends while it handles one, so there the page must keep asking."""
    return "google.colab" in sys.modules


def _as_universe(thing: Explorable) -> Universe:
    if isinstance(thing, str | os.PathLike):
        return load(thing)
    # The explorer shows one grid, so every axis of an array is space.
    return thing if isinstance(thing, Universe) else Grid(thing)


class Explorer(anywidget.AnyWidget):
    """The explorer as a notebook widget, which `conwaykit.explore` makes."""

    _esm = _native.Bridge.WIDGET
    _height = traitlets.Int().tag(sync=True)
    _polls = traitlets.Bool().tag(sync=True)
    _bridge: _native.Bridge | None = None
    # Holds the cells while nothing shows them. A notebook keeps every widget that a cell has ever made.
    _shelf: TemporaryDirectory[str] | None = None

    def __init__(self, thing: Explorable | None, height: int, options: Options) -> None:
        universe = Pattern() if thing is None else _as_universe(thing)
        self._work = work(options)
        bridge = _native.Bridge(universe._inner, universe.about, self._work)
        super().__init__(_height=height, _polls=_needs_polling())
        self._serve(bridge)
        self.on_msg(self._receive)
        # The notebook may close its end first.
        self.comm.on_close(lambda _: self.close())

    @property
    def universe(self) -> Grid | Pattern:
        """The cells on show, with what has been drawn. Setting it shows others, which the page's Undo takes back."""
        if self._bridge is not None:
            return from_document(*self._bridge.document())
        if self._shelf is None:
            raise ValueError("the explorer has been closed")
        universe: Grid | Pattern = pickle.loads(Path(self._shelf.name, "cells").read_bytes())
        return universe

    @universe.setter
    def universe(self, thing: Explorable) -> None:
        universe = _as_universe(thing)
        self._open_bridge().show(universe._inner, universe.about)

    def close(self) -> None:
        """Removes the widget and stops its work. Read `universe` first if you want to keep the cells."""
        if self._bridge or self._shelf:
            self._release()
            super().close()

    def _release(self) -> None:
        if self._bridge is not None:
            self._bridge.close()
        if self._shelf is not None:
            self._shelf.cleanup()
        self._bridge = self._shelf = None

    def _shelve(self) -> None:
        shelf = TemporaryDirectory(prefix="conwaykit-")
        Path(shelf.name, "cells").write_bytes(pickle.dumps(self.universe))
        self._release()
        self._shelf = shelf

    def _open_bridge(self) -> _native.Bridge:
        if self._bridge is not None:
            return self._bridge
        universe = self.universe
        bridge = _native.Bridge(universe._inner, universe.about, self._work)
        self._release()
        self._serve(bridge)
        return bridge

    def _serve(self, bridge: _native.Bridge) -> None:
        self._bridge = bridge
        if not self._polls:
            threading.Thread(
                target=self._keep_delivering, args=[bridge], name="conwaykit explorer", daemon=True
            ).start()

    def _receive(self, _widget: object, message: Message, buffers: list[memoryview]) -> None:
        if not (self._bridge or self._shelf):
            return
        if message["kind"] == "leave":
            self._shelve()
            return
        bridge, head = self._open_bridge(), message.get("request")
        request = None if head is None else (head[0], head[1], head[2], head[3], b"".join(buffers))
        missing = bridge.send(message["view"], message["waiting"], request)
        if self._polls:
            self._deliver(bridge, POLL_PATIENCE)
        if self._polls or request is None:
            self.send({"kind": "heard", "view": message["view"], "missing": missing})

    def _keep_delivering(self, bridge: _native.Bridge) -> None:
        while self._deliver(bridge, COURIER_PATIENCE):
            pass

    def _deliver(self, bridge: _native.Bridge, patience: timedelta) -> bool:
        """Sends the answers that are ready in time, and says whether more can come."""
        answers = bridge.receive(patience)
        for id, status, media_type, body in answers or ():
            self.send({"kind": "answer", "id": id, "status": status, "type": media_type}, [body])
        return answers is not None
