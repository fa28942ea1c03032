import itertools
import json
import pickle
from contextlib import ExitStack

import conwaykit as ck
import numpy as np
import pytest


def test_a_search_agrees_with_the_command_line_and_its_names_open(cli):
    haul = ck.soups(50, seed="k_test", symmetry="D8_1")
    printed = json.loads(cli("soups", "-n", "50", "--seed", "k_test", "--symmetry", "D8_1", "--json"))
    assert [getattr(haul, key) for key in ("soups", "counts", "samples")] == [
        printed[key] for key in ("soups", "counts", "samples")
    ]
    assert list(haul.counts.values()) == sorted(haul.counts.values(), reverse=True)
    name = haul.longest_lived[0].soup
    assert name.startswith("soup:D8_1/k_test")
    assert ck.load(name) == ck.Pattern.soup(name) == ck.Pattern.soup(name.removeprefix("soup:"))
    assert pickle.loads(pickle.dumps(haul)) == haul


def test_shards_merge_to_the_whole(tmp_path):
    paths = [tmp_path / "a.json", tmp_path / "b.json"]
    for index, path in enumerate(paths, 1):
        assert ck.soups(41, "s", shard=(index, 2), checkpoint=path).soups == 19 + index
    assert ck.merge_soups(paths) == ck.soups(41, "s")
    with pytest.raises(ValueError, match="missing from the merge: shard 2/2"):
        ck.merge_soups(paths[:1])


def test_dask_gives_the_same_result():
    from distributed import Client

    with Client(processes=False, n_workers=2, threads_per_worker=1, dashboard_address=None) as client:
        assert ck.soups(100, "s", client=client) == ck.soups(100, "s")
        boards = np.random.default_rng(1).integers(0, 2, (40, 6, 6))
        assert ck.soups(starts=boards, client=client) == ck.soups(starts=boards)


def test_starts_are_arrays_or_any_iterable(tmp_path):
    boards = np.random.default_rng(2).integers(0, 2, (3, 500, 5, 7))
    haul, flat = ck.soups(starts=boards), boards.reshape(-1, 5, 7)
    assert haul.soups == 1500 and haul.speeds["xq4_153"] == "c/4 diagonal"
    assert haul == ck.soups(starts=iter(flat)) == ck.soups(starts=map(ck.Pattern.from_array, flat))
    assert haul == ck.soups(starts=flat.astype(np.float32), checkpoint=tmp_path / "saved")
    for apgcode, (number, *_) in haul.numbers.items():
        assert apgcode in ck.identify(flat[number], topology="plane").counts
        assert apgcode in ck.load(haul.samples[apgcode][0]).identify().counts


def test_an_endless_iterable_is_run_as_it_comes():
    haul = ck.soups(150_000, starts=itertools.cycle([ck.Grid([[1, 1, 1]]), ck.Grid([[1]])]))
    assert (haul.counts, haul.numbers["xp2_7"][:2]) == ({"xp2_7": 75_000}, [0, 2])


def test_a_pickle_from_before_growth_was_counted_opens():
    haul = ck.soups(2)
    for name in "size", "density", "speeds", "numbers", "growing", "growing_count":
        del vars(haul)[name]
    old = pickle.loads(pickle.dumps(haul))
    assert (old.counts, old.size, old.growing, old.speeds) == (haul.counts, (16, 16), [], {})


def test_an_exploding_rule_is_refused_or_warned_of():
    with pytest.raises(ValueError, match=r"most soups explode under B2/S.*keep_going=True"):
        ck.soups(10**9, rule="B2/S")
    with pytest.warns(UserWarning, match="most soups explode"):
        assert ck.soups(1, "s", rule="B2/S").growing == ["soup:s0"]


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"n": 0}, ValueError, "at least 1"),
        ({}, TypeError, "starts="),
        ({"starts": "glider"}, TypeError, "iterable of patterns"),
        ({"starts": np.full((2, 3, 3), 2)}, ValueError, "not 0 or 1"),
        ({"starts": [[[1]]], "density": 0.3}, ValueError, "random soups"),
        ({"n": 5, "size": (4, 4, 4)}, ValueError, "rows and columns"),
        ({"n": 5, "seed": 1}, TypeError, "seed must be a string"),
        ({"n": 5, "seed": "a\nb"}, ValueError, "one line"),
        ({"n": 5, "symmetry": "C3"}, ValueError, "C1, C2_1"),
    ],
)
def test_bad_arguments_are_named(arguments, error, words):
    with pytest.raises(error, match=words):
        ck.soups(**arguments)


def test_the_result_is_returned_though_its_checkpoint_cannot_be_saved(tmp_path):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.warns(UserWarning, match="could not be saved"), ExitStack() as stack:
        stack.callback(resource.setrlimit, resource.RLIMIT_FSIZE, limits)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
        haul = ck.soups(50, checkpoint=tmp_path / "saved")
    assert haul == ck.soups(50)


def test_a_search_that_fills_its_memory_keeps_its_counts():
    with pytest.raises(ck.TooLargeError, match="memory=") as refusal:
        ck.soups(10**8, rule="B5678/S45678", memory=2**20, threads=1)
    haul = refusal.value.haul
    assert haul == ck.soups(haul.soups, rule="B5678/S45678")


def test_ctrl_c_keeps_the_counts_so_far():
    def starts():
        yield from [ck.load("block")] * 100_000
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as stop:
        ck.soups(starts=starts())
    assert stop.value.haul.counts == {"xs4_33": stop.value.haul.soups}
