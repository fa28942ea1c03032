"""Carries the explorer's requests and answers in a notebook's own messages. `widget.js` is the other half."""

import os
import sys
import threading
from datetime import timedelta
from typing import TypeAlias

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

    def __init__(self, thing: Explorable | None, height: int, options: Options) -> None:
        universe = Pattern() if thing is None else _as_universe(thing)
        self._bridge = _native.Bridge(universe._inner, universe.about, work(options))
        super().__init__(_height=height, _polls=_needs_polling())
        self.on_msg(self._receive)
        # The notebook may close its end first.
        self.comm.on_close(lambda _: self.close())
        if not self._polls:
            threading.Thread(target=self._keep_delivering, name="conwaykit explorer", daemon=True).start()

    @property
    def universe(self) -> Grid | Pattern:
        """The cells on show, with what has been drawn. Setting it shows others, which the page's Undo takes back."""
        return from_document(*self._open_bridge().document())

    @universe.setter
    def universe(self, thing: Explorable) -> None:
        universe = _as_universe(thing)
        self._open_bridge().show(universe._inner, universe.about)

    def close(self) -> None:
        """Removes the widget and stops its work. Read `universe` first if you want to keep the cells."""
        bridge, self._bridge = self._bridge, None
        if bridge is not None:
            bridge.close()
            super().close()

    def _open_bridge(self) -> _native.Bridge:
        if self._bridge is None:
            raise ValueError("the explorer has been closed")
        return self._bridge

    def _receive(self, _widget: object, message: dict[str, str], buffers: list[memoryview]) -> None:
        bridge = self._bridge
        if bridge is None:
            return
        if message["kind"] == "request":
            body = b"".join(buffers)
            bridge.send(message["id"], message["method"], message["path"], message["type"], body)
        elif message["kind"] == "abort":
            bridge.abort(message["id"])
        if self._polls:
            self._deliver(POLL_PATIENCE)
        if self._polls or message["kind"] == "poll":
            self.send({"kind": "heard"})

    def _keep_delivering(self) -> None:
        while self._deliver(COURIER_PATIENCE):
            pass

    def _deliver(self, patience: timedelta) -> bool:
        """Sends the answers that are ready in time, and says whether more can come."""
        bridge = self._bridge
        answers = None if bridge is None else bridge.receive(patience)
        for id, status, media_type, body in answers or ():
            self.send({"kind": "answer", "id": id, "status": status, "type": media_type}, [body])
        return answers is not None
