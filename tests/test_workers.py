"""Real processes that are killed, crash, hang or run out of disk."""

import json
import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import spacy_rrl

# Python imports this as it starts, so each worker's reader obeys the words in a file.
FAULTS = """
import os, re, sys, time
if "spacy_rrl.batch.worker" in sys.orig_argv:
    from spacy_rrl.reading import reader
    def read_sheet(data, suffix, real=reader.read_sheet):
        if b"crash" in data and os.path.exists("faults"):
            os.kill(os.getpid(), 11)
        if b"hang" in data and os.path.exists("faults"):
            re.match("(a*)*b", "a" * 99)
        while b"wait" in data and os.path.exists("gate"):
            open(f"waiting.{os.getppid()}", "w").close()
            time.sleep(0.05)
        return real(data, suffix)
    reader.read_sheet = read_sheet
"""


@pytest.fixture
def start(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("sitecustomize.py").write_text(FAULTS)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    started = []

    def run(module, *arguments, **options):
        command = [sys.executable, "-m", module, *map(str, arguments)]
        started.append(subprocess.Popen(command, text=True, **options))
        return started[-1]

    yield run
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def label(start, tiny_path):
    def run(*arguments, **options):
        fixed = ["label", "in", "--model", tiny_path, "--shard-mb", 0.003]
        return start("spacy_rrl", *fixed, *arguments, stderr=subprocess.PIPE, **options)

    return run


def write_cases(words):
    Path("in").mkdir()
    for number, word in enumerate(words):
        Path(f"in/{number:03}.txt").write_text(f"Appeal {number} must {word}. It is so ordered.")


def until(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_job_survives_a_kill_a_full_disk_and_ctrl_c(label, tiny):
    write_cases(["succeed"] * 30 + ["wait"] + ["succeed"] * 200)
    arguments = ["-o", "out/", "--workers", 1]
    Path("gate").touch()
    for stop in (signal.SIGKILL, signal.SIGINT):
        job = label(*arguments)
        until(Path(f"waiting.{job.pid}").exists)
        until(Path("out/part-000000.jsonl").exists)
        (worker,) = psutil.Process(job.pid).children()
        job.send_signal(stop)
        assert "Traceback" not in job.communicate()[1] and job.returncode
        until(lambda worker=worker: has_ended(worker))
    Path("gate").unlink()
    job = label(
        *arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, [2**17] * 2)
    )
    assert "Cannot write out" in job.communicate()[1] and job.returncode == 1
    assert "Labelled 231 of 231" in label(*arguments).communicate()[1]
    assert list(spacy_rrl.load("out")) == list(spacy_rrl.label("in", tiny))
    assert not list(Path("out").glob(".*partial"))


def test_a_file_that_crashes_or_hangs_a_worker_fails_alone(label):
    write_cases(["crash", "hang", "succeed", "succeed"])
    Path("faults").touch()
    told = label("-o", "out/", "--workers", 2, "--timeout", 2).communicate()[1]
    assert [r["status"] for r in spacy_rrl.load("out")] == ["crashed", "timed_out", "ok", "ok"]
    assert "in/001.txt took over 2 seconds" in told
    Path("faults").unlink()
    assert label("-o", "out/").wait() == 1
    assert label("-o", "out/", "--workers", 1, "--retry").wait() == 0
    assert sorted(r["id"] for r in spacy_rrl.load("out")) == [f"in/00{n}.txt" for n in range(4)]


def test_a_cluster_that_loses_a_worker_gives_the_local_output(start, label, command, tiny_path):
    write_cases(["succeed"] * 20 + ["wait"] + ["succeed"] * 40)
    private = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    start("dask", "scheduler", "--port", 0, "--scheduler-file", "scheduler.json", *private)
    scheduler = Path("scheduler.json")
    address = json.loads(until(lambda: scheduler.exists() and scheduler.read_text()))["address"]
    workers = [
        start("dask", "worker", address, "--nthreads", 1, "--no-nanny", *private) for _ in range(2)
    ]
    Path("gate").touch()
    job = label("-o", "cluster/", "--scheduler", address)
    (held,) = until(lambda: [one for one in workers if Path(f"waiting.{one.pid}").exists()])
    held.kill()
    Path("gate").unlink()
    assert "Labelled 61 of 61" in job.communicate()[1]
    command("label", "in", "--model", tiny_path, "--shard-mb", 0.003, "-o", "local/")
    local, cluster = (
        {path.name: path.read_bytes() for path in Path(folder).glob("part-*")}
        for folder in ("local", "cluster")
    )
    assert cluster == local and len(local) > 5
