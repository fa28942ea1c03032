import json
import os
import signal
import subprocess
import time

import conwaykit as ck
import pytest
from distributed import Client, LocalCluster


def test_the_attributes_are_the_json_s(cli):
    report, expected = (
        ck.census((3, 5), wrapped=False),
        json.loads(cli("census", "--size=3x5", "--topology=box", "--json")),
    )
    assert vars(report).keys() == expected.keys()
    for key in expected.keys() - {"size", "periods", "examples", "record_starts"}:
        assert getattr(report, key) == expected[key]
    assert [
        {key: getattr(entry, key) for key in ("period", "cycles", "classes", "states")} for entry in report.periods
    ] == expected["periods"]
    assert report.record_starts["longest_transient"].fate().transient == report.longest_transient


def test_every_class_is_listed_with_its_basin():
    report = ck.census((4, 4), cycles=True)
    assert [entry.states for entry in report.periods] == [56328, 3896, 64, 5248]
    assert sum(found.states for found in report.cycles) == sum(report.transients) == 2**16
    assert sum(found.count for found in report.cycles if found.period == 8) == 96
    assert all((found.grid.fate().transient, found.grid.fate().period) == (0, found.period) for found in report.cycles)


def test_a_shard_has_periods_whose_cycles_fall_to_others():
    report = ck.census((5, 5), shard=(3, 500))
    assert sum(entry.states for entry in report.periods) == report.states
    assert any(entry.cycles == len(entry.examples) == 0 for entry in report.periods)


def test_shards_of_either_front_end_merge(cli, tmp_path):
    ck.census((4, 5), shard=(1, 2), checkpoint=tmp_path / "a")
    cli("census", "--size=4x5", "--shard=2/2", "--checkpoint=b")
    assert ck.merge_census([tmp_path / "a", tmp_path / "b"]) == ck.census((4, 5))


def test_a_run_that_is_killed_is_resumed(command, tmp_path):
    path, rule = tmp_path / "checkpoint", "B36/S23"
    with subprocess.Popen(
        [
            command,
            "census",
            "--size=3x11",
            "--topology=box",
            f"--rule={rule}",
            "--threads=1",
            "--shard=1/4",
            f"--checkpoint={path}",
        ],
        stdout=subprocess.DEVNULL,
    ) as child:
        versions = set()
        while len(versions) < 2 and child.poll() is None:
            versions |= {path.read_bytes()} if path.exists() else set()
            time.sleep(0.01)
        child.kill()
    settings = {"wrapped": False, "rule": rule, "shard": "1/4"}
    assert ck.census((3, 11), checkpoint=path, **settings) == ck.census((3, 11), **settings)


@pytest.fixture(scope="module")
def client():
    settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**settings) as cluster, Client(cluster) as client:
        yield client


def test_a_cluster_that_loses_a_worker_gives_the_local_result(client, tmp_path):
    victims = [next(iter(client.run(os.getpid).values()))]

    def kill_once(fraction, _):
        if victims and fraction < 1:
            os.kill(victims.pop(), signal.SIGKILL)

    report = ck.census((5, 6), client, checkpoint=tmp_path / "saved", progress=kill_once)
    assert not victims and report == ck.census((5, 6)) == ck.merge_census([tmp_path / "saved"])


def test_a_part_that_dask_gives_up_on_is_sent_again(client, monkeypatch):
    client.wait_for_workers(2)
    monkeypatch.setattr(client.cluster.scheduler, "allowed_failures", 0)
    submit, sent = client.submit, []

    def die():
        os.kill(os.getpid(), signal.SIGKILL)

    def submit_a_killer_first(function, *args, **settings):
        sent.append(args)
        return submit(die, **settings) if len(sent) == 1 else submit(function, *args, **settings)

    monkeypatch.setattr(client, "submit", submit_a_killer_first)
    assert ck.census((4, 5), client, cycles=True) == ck.census((4, 5), cycles=True)
    assert sent.count(sent[0]) >= 2


def test_a_checkpoint_that_a_cluster_is_using_is_refused(client, tmp_path):
    refusals = []

    def intrude(fraction, _):
        if not refusals and fraction < 1:
            with pytest.raises(OSError, match="another run") as refusal:
                ck.census((4, 5), checkpoint=tmp_path / "saved")
            refusals.append(refusal)

    assert ck.census((4, 5), client, checkpoint=tmp_path / "saved", progress=intrude) == ck.census((4, 5))
    assert refusals


def test_a_cluster_s_checkpoint_is_carried_on_by_the_command(client, cli, tmp_path):
    def stop(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ck.census((5, 5), client, checkpoint=tmp_path / "saved", progress=stop)
    with pytest.raises(ValueError, match="not finished"):
        ck.merge_census([tmp_path / "saved"])
    assert cli("census", "--size=5x5", "--checkpoint=saved") == cli("census", "--size=5x5")
