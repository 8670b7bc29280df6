"""Carries out a grid's runs, a few at a time."""

import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed

import torch

from ..export.files import open_output
from . import run as run_module
from .grid import CONFIG_FILE, Run

LOG_FILE = "train.log"


def carry_out(runs: Sequence[Run], *, jobs: int, gpu_id: int) -> Iterator[Run]:
    """Yield each run as it ends, whether done or failed."""
    threads = {"OMP_NUM_THREADS": str(max(torch.get_num_threads() // jobs, 1))}
    pool = ThreadPoolExecutor(jobs)
    try:
        started = {
            pool.submit(_train, run, gpu_id, threads | dict(os.environ)): run for run in runs
        }
        for future in as_completed(started):
            future.result()
            yield started[future]
    finally:
        pool.shutdown(cancel_futures=True)


def _train(run: Run, gpu_id: int, environment: dict[str, str]) -> None:
    with open_output(run.folder / CONFIG_FILE) as file:
        file.write(run.config.to_bytes(interpolate=False))
    command = [sys.executable, "-u", "-m", run_module.__name__, str(run.folder), str(gpu_id)]
    with (run.folder / LOG_FILE).open("ab") as log:
        subprocess.run(command, stdout=log, stderr=log, env=environment, check=False)
