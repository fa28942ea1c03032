"""The terminal player, in a pseudo-terminal."""

import os
import signal
import subprocess

import conwaykit as ck
import pexpect
import pyte
import pytest


class Terminal:
    def __init__(self, command, folder, *arguments, **variables):
        environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"} | variables
        self.child = pexpect.spawn(command, ["play", *arguments], cwd=folder, env=environment, dimensions=(24, 100))
        self.screen, self.output = pyte.Screen(100, 24), b""
        self.stream = pyte.ByteStream(self.screen)

    def wait_for(self, text, row=None):
        for _ in range(5000):
            if text in ("\n".join(self.screen.display) if row is None else self.screen.display[row]):
                return
            self.output += (chunk := self.child.read_nonblocking(1 << 16, timeout=20))
            self.stream.feed(chunk)
        pytest.fail("\n".join(self.screen.display))

    def end(self):
        """The exit status, once the terminal is as it was found."""
        self.child.expect(pexpect.EOF)
        assert b"\x1b[?1049l" in self.child.before and self.child.getecho()
        return self.child.wait()


def test_keys_step_toggle_zoom_and_save(command, tmp_path):
    terminal = Terminal(command, tmp_path, "blinker", "--paused")
    terminal.wait_for("██████")
    terminal.child.send("n")
    terminal.wait_for("Generation 1 ")
    terminal.child.send("\x1b[C\x1b[Ctos")
    terminal.wait_for("saved generation-1.rle")
    terminal.wait_for("▄")
    assert ck.load(tmp_path / "generation-1.rle") == ck.load("blinker").evolve() | ck.Pattern([(3, 0)])
    assert {char.fg for row in terminal.screen.buffer.values() for char in row.values()} != {"default"}
    terminal.child.send("q")
    assert terminal.end() == 0


def test_it_plays_without_colour_and_follows_a_resize(command, tmp_path):
    terminal = Terminal(command, tmp_path, "gosper-gun", NO_COLOR="1")
    terminal.wait_for("Generation 3 ", row=22)
    terminal.screen.resize(12, 100)
    terminal.child.setwinsize(12, 100)
    terminal.child.send("+++ ")
    terminal.wait_for("paused", row=10)
    assert b"38;5" not in terminal.output and b"[32m" not in terminal.output
    terminal.child.send("\x03")
    assert terminal.end() == 130


def test_a_signal_ends_an_endless_step_and_restores_the_terminal(command, tmp_path):
    terminal = Terminal(command, tmp_path, "random", "--size=300x300", "--rule=B2/S")
    terminal.child.send("+" * 50)
    terminal.wait_for("a frame")
    terminal.child.kill(signal.SIGTERM)
    assert terminal.end() == 130


def test_without_a_terminal_it_points_to_run(command):
    ran = subprocess.run([command, "play", "glider"], capture_output=True, text=True, check=False)
    assert ran.returncode == 2 and "conwaykit run" in ran.stderr


def test_states_have_their_colours(command, tmp_path):
    terminal = Terminal(command, tmp_path, "wireworld", "--paused")
    terminal.wait_for("Generation 0 ")
    lit = {char.fg for row in terminal.screen.buffer.values() for char in row.values() if char.data == "█"}
    assert lit == {"3c96ff", "ffffff", "eb8c1e"}
    terminal.child.send("q")
    assert terminal.end() == 0
