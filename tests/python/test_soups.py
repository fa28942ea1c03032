import json
import pickle
from contextlib import ExitStack

import conwaykit as ck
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


def test_an_exploding_rule_is_refused_or_warned_of():
    with pytest.raises(ValueError, match=r"most soups explode under B2/S.*keep_going=True"):
        ck.soups(10**9, rule="B2/S")
    with pytest.warns(UserWarning, match="most soups explode"):
        assert ck.soups(1, "s", rule="B2/S").unsettled == ["soup:s0"]


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"n": 0}, ValueError, "at least 1"),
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
