"""Animations in every format, as other programs read them."""

import io
import json
import subprocess

import conwaykit as ck
import numpy as np
import pytest
from PIL import Image, ImageSequence

FRAMES = ck.history(np.random.default_rng(1).integers(2, size=(15, 21)), 5)


def frames_in(picture, mode="L"):
    return np.array([frame.convert(mode) for frame in ImageSequence.Iterator(Image.open(io.BytesIO(bytes(picture))))])


@pytest.mark.parametrize("format", ["gif", "apng", "webp"])
def test_a_movie_shows_its_frames(format, program):
    if format == "webp":
        program("ffmpeg")
    movie = ck.movie(FRAMES, duration=70, format=format, style=ck.Style(cell_size=3))
    assert np.array_equal(frames_in(movie) == 0, FRAMES.repeat(3, 1).repeat(3, 2))
    image = Image.open(io.BytesIO(bytes(movie)))
    image.load()
    assert (image.info["duration"], image.info["loop"]) == (70, 0)


def test_frames_may_be_any_cells():
    def in_place():
        board = FRAMES[0].copy()
        for frame in FRAMES:
            board[:] = frame
            yield board

    expected = bytes(ck.movie(FRAMES))
    for frames in in_place(), FRAMES.tolist(), FRAMES[..., None].astype("f4"), FRAMES > 0, map(ck.Grid, FRAMES):
        assert bytes(ck.movie(frames)) == expected
    glider = ck.load("glider")
    assert bytes(ck.movie(glider.evolve(n) for n in range(30))) == bytes(ck.animate(glider, 30, hold=0))


def test_each_state_keeps_one_colour():
    states = np.array([[[0, 1, 1]], [[4, 1, 0]], [[2, 3, 4]]])
    colours = frames_in(ck.movie(states, style=ck.Style(cell_size=1)), "RGB")
    pairs = {(state, *colour) for state, colour in zip(states.flat, colours.reshape(-1, 3), strict=True)}
    assert len(pairs) == len({pair[1:] for pair in pairs}) == 5


def test_the_command_replays_an_array(cli, tmp_path):
    np.save(tmp_path / "frames.npy", FRAMES)
    report = json.loads(cli("animate", "frames.npy", "--replay", "--hold", 0, "-o", "a.apng", "--json"))
    assert report["frames"] == len(FRAMES)
    assert np.array_equal(frames_in((tmp_path / "a.apng").read_bytes()), frames_in(ck.movie(FRAMES)))


@pytest.mark.parametrize(
    ("frames", "words"),
    [
        ([], "at least 1 frame"),
        ([0, 1], "2 or more axes"),
        ([[[0]], [[0.5]]], "frame 1: "),
        ([[0], [0, 1]], "one size"),
    ],
)
def test_bad_frames_are_refused(frames, words):
    with pytest.raises(ValueError, match=words):
        ck.movie(frames)


@pytest.mark.parametrize(("format", "codec"), [("mp4", "h264"), ("webm", "vp9")])
def test_video_is_sharp_and_in_the_form_that_phones_play(format, codec, program, tmp_path):
    def output(*words):
        return subprocess.run([*words, "-v", "error"], check=True, capture_output=True).stdout

    ffmpeg, ffprobe, path = program("ffmpeg"), program("ffprobe"), tmp_path / f"run.{format}"
    # Colour suffers most in a video, and an odd size cannot be had at all.
    for style, side, size, palette in [
        (ck.Style(live_colour="red", dead_colour="blue", lines=False), 40, (600, 840), [(0, 0, 255), (255, 0, 0)]),
        (ck.Style(cell_size=3), 3, (46, 64), [(255, 255, 255), (0, 0, 0)]),
    ]:
        assert "<video" in ck.movie(FRAMES, path, 40, style=style)._repr_mimebundle_()["text/html"]
        [stream] = json.loads(output(ffprobe, "-show_streams", "-of", "json", path))["streams"]
        form = [stream[key] for key in ("codec_name", "pix_fmt", "r_frame_rate", "height", "width")]
        assert form == [codec, "yuv420p", "25/1", *size]
        pixels = output(ffmpeg, "-i", path, "-sws_flags", "neighbor", "-f", "rawvideo", "-pix_fmt", "rgb24", "-")
        seen = np.frombuffer(pixels, np.uint8).reshape(-1, *size, 3)[:, : 15 * side, : 21 * side]
        errors = abs(seen - np.array(palette, np.int16)[FRAMES].repeat(side, 1).repeat(side, 2))
        assert errors.mean() < 4 and errors.max() < 80
    if format == "mp4":
        assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")


def test_without_ffmpeg_nothing_is_begun(command, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    frames = iter(FRAMES)
    with pytest.raises(ValueError, match="apt install ffmpeg"):
        ck.movie(frames, tmp_path / "a.webm")
    assert len(list(frames)) == len(FRAMES)
    done = subprocess.run([command, "animate", "no-such.rle", "-o", tmp_path / "a.mp4"], capture_output=True, text=True)
    assert (done.returncode, "apt install ffmpeg" in done.stderr, list(tmp_path.iterdir())) == (2, True, [])


@pytest.mark.skipif("sys.platform == 'win32'")
def test_a_failure_of_ffmpeg_is_told_and_writes_nothing(monkeypatch, tmp_path):
    stand_in = tmp_path / "ffmpeg"
    stand_in.write_text('#!/bin/sh\n[ "$2" = -encoders ] && echo " libx264 " && exit\necho out of film >&2; exit 1\n')
    stand_in.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(OSError, match="out of film"):
        ck.movie(FRAMES, tmp_path / "a.mp4")
    with pytest.raises(ValueError, match="yours has no libvpx"):
        ck.movie(FRAMES, tmp_path / "a.webm")
    assert list(tmp_path.iterdir()) == [stand_in]


def test_what_a_page_cannot_run_is_refused_by_name_and_can_be_recorded(tmp_path):
    gun = ck.load("gosper-gun")
    for thing, words in [
        (ck.Grid(FRAMES[0], rule="Bosco"), "beyond the adjacent cells"),
        (ck.Grid(FRAMES), "has 3"),
        (ck.Grid(FRAMES[0, 0]), "has 1"),
        (ck.Grid(FRAMES[0], rule=ck.Rule("LifeSuper", states=True)), "too many cases"),
        (ck.Grid(FRAMES[0], topology="grow"), "that grows"),
        (gun.evolve(10**7), "these take more"),
    ]:
        with pytest.raises((ValueError, ck.TooLargeError), match=f"{words}.*animate"):
            thing.save(tmp_path / "a.html")
        assert bytes(ck.animate(thing, 2, format="html")).startswith(b"<!doctype html>")
    with pytest.raises(ValueError, match="only for animations"):
        gun.save(tmp_path / "a.mp4")
    assert not list(tmp_path.iterdir())
