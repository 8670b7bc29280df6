"""Run a Python module to its end, watching its time and memory."""

import subprocess
import sys
import time
from contextlib import suppress
from tempfile import TemporaryFile
from typing import NamedTuple

import psutil

SECONDS_BETWEEN_LOOKS = 0.1


class Finished(NamedTuple):
    started: float
    seconds: float
    # The most that any one of its processes was seen to hold.
    peak_bytes: int
    status: int
    output: str
    errors: str


def run_module(*arguments: object) -> Finished:
    with TemporaryFile() as output, TemporaryFile() as errors:
        started, peak = time.time(), 0
        command = [sys.executable, "-m", *map(str, arguments)]
        with psutil.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=errors) as child:
            while child.poll() is None:
                with suppress(psutil.NoSuchProcess, psutil.TimeoutExpired):
                    family = [child, *child.children(recursive=True)]
                    peak = max(peak, *(member.memory_info().rss for member in family))
                    child.wait(SECONDS_BETWEEN_LOOKS)
        seconds = time.time() - started
        output.seek(0)
        errors.seek(0)
        printed = (file.read().decode(errors="replace") for file in (output, errors))
        return Finished(started, seconds, peak, child.returncode, *printed)
