import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress

import numpy as np
import psutil
import pytest
from distributed import Client

from rnaqc_cli.servers import RNAQC_COMMAND
from rnaqc_core import integrity, parallel, snr, strand
from rnaqc_core.errors import InputError


def get_process_id(_):
    return os.getpid()


def test_short_jobs_run_in_process_and_long_jobs_in_workers_in_order(monkeypatch):
    assert set(parallel.parallel_map(get_process_id, range(5))) == {os.getpid()}
    monkeypatch.setattr(parallel, "_SERIAL_SECONDS", -1)
    assert list(parallel.parallel_map(abs, range(0, -50, -1), jobs=2)) == list(range(50))
    assert os.getpid() not in list(parallel.parallel_map(get_process_id, range(5), jobs=2))[1:]
    with pytest.raises(InputError, match="at least 1"):
        list(parallel.parallel_map(abs, [1], jobs=0))


def test_closing_the_generator_early_does_not_warn(monkeypatch, recwarn):
    monkeypatch.setattr(parallel, "_SERIAL_SECONDS", -1)
    results = parallel.parallel_map(time.sleep, [0.01] * 500, jobs=2)
    assert [next(results) for _ in range(3)] == [None] * 3
    results.close()
    assert not recwarn


@pytest.fixture(scope="module")
def cluster():
    """Start a scheduler and two workers on loopback; yield the client and the worker processes."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{probe.getsockname()[1]}"
    with ExitStack() as stack:

        def start_dask_process(*arguments):
            command = [
                sys.executable,
                "-m",
                "dask",
                *arguments,
                "--no-dashboard",
                "--dashboard-address=127.0.0.1:0",
            ]
            process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        start_dask_process("scheduler", f"--host={address}")
        workers = [
            start_dask_process("worker", address, "--host=127.0.0.1", "--nthreads=1", "--no-nanny")
            for _ in range(2)
        ]
        client = stack.enter_context(Client(address, timeout=90, set_as_default=False))
        client.wait_for_workers(2, timeout=90)
        yield client, workers


def count_executed_tasks(client):
    return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def test_cluster_output_equals_serial_output(run_command, cluster, tmp_path):
    client, _ = cluster
    for index in range(3):
        snr.example().values.iloc[:2000, index::3].to_csv(tmp_path / f"{index}.csv")
        integrity.write_chip(
            integrity.simulate_chip([0, 0.5], seed=index), tmp_path / f"{index}.xml"
        )
    for command, pattern in (("snr", "*.csv"), ("integrity", "*.xml")):
        paths, initial_task_count = sorted(tmp_path.glob(pattern)), count_executed_tasks(client)
        cluster_result = run_command(command, *paths, "--scheduler", client.scheduler.address)
        assert count_executed_tasks(client) > initial_task_count
        assert cluster_result.stdout == run_command(command, *paths, "--jobs", 1).stdout != ""

    studies, initial_task_count = sorted(tmp_path.glob("*.csv")), count_executed_tasks(client)
    with parallel.cluster(client):
        cluster_result = snr.build_reference(studies, genes=100)
    assert count_executed_tasks(client) > initial_task_count
    np.testing.assert_array_equal(
        cluster_result.correlations, snr.build_reference(studies, genes=100, jobs=1).correlations
    )


def test_a_screen_completes_after_a_worker_is_killed(run_command, cluster, tmp_path):
    client, workers = cluster
    strand.write(strand.simulate_screen(60), tmp_path / "screen.maf")
    arguments = ["strand", str(tmp_path / "screen.maf"), "--windows"]
    initial_task_count = count_executed_tasks(client)
    command = [*RNAQC_COMMAND, *arguments, "--scheduler", client.scheduler.address]
    with (
        (tmp_path / "out.tsv").open("w") as output,
        subprocess.Popen(command, stdout=output) as screen,
    ):
        while count_executed_tasks(client) < initial_task_count + 2 and screen.poll() is None:
            time.sleep(0.02)
        assert screen.poll() is None
        workers[0].kill()
        assert screen.wait(timeout=200) == 0
    assert (tmp_path / "out.tsv").read_text() == run_command(*arguments, "--jobs", 1).stdout


def test_workers_exit_when_their_parent_is_killed():
    code = (
        "import time; from rnaqc_core import parallel; parallel._SERIAL_SECONDS = -1\n"
        "for _ in parallel.parallel_map(time.sleep, [0] * 9 + [600] * 4, jobs=2): print(flush=True)"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as parent:
        for _ in range(2):
            parent.stdout.readline()
        workers = psutil.Process(parent.pid).children()
        parent.kill()
        # The pipe closes once every process that inherited it has ended.
        try:
            parent.communicate(timeout=60)
        finally:
            for worker in workers:
                with suppress(psutil.NoSuchProcess):
                    worker.kill()
    assert len(workers) >= 2
