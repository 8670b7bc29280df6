"""One timed piece of work in a process of its own, so that it starts with no import or cache."""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

PAPERS = ("dfcsc_cls", "hsln")


def prepare(kind: str, name: str, gpu_id: int) -> Callable[[list], Any]:
    """A paper's model takes each document's sentences, "read" takes paths, and the rest texts."""
    if kind == "read":
        from ..reading.reader import read

        return lambda paths: sum(len(judgment.text) for judgment in read(paths))
    if kind in PAPERS:
        import torch

        from . import papers

        device = torch.device("cpu" if gpu_id < 0 else f"cuda:{gpu_id}")
        label = torch.no_grad()(getattr(papers, kind)(name, device))
        return lambda documents: sum(1 for _ in map(label, documents))
    from ..pipeline.loading import load_model, use_gpu

    if gpu_id >= 0:
        use_gpu(gpu_id)
    nlp = load_model(name)
    return lambda texts: sum(1 for _ in (nlp.pipe(texts) if kind == "pipe" else map(nlp, texts)))


def main(kind: str, name: str, gpu_id: str, inputs: str) -> None:
    work = prepare(kind, name, int(gpu_id))
    given = json.loads(Path(inputs).read_bytes())
    ready = time.time()
    count = work(given)
    print(json.dumps({"ready": ready, "seconds": time.time() - ready, "count": count}))


if __name__ == "__main__":
    main(*sys.argv[1:])
