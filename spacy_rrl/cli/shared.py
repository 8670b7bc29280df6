"""What the commands have in common: messages, the GPU, the pipeline and the output file."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, BinaryIO

import typer
from wasabi import Printer

from ..errors import ComponentError, InputError, RRLError
from ..export.files import replace_when_done

if TYPE_CHECKING:
    from spacy.language import Language

    from ..pipeline.role_pipe import RolePipe

GpuId = Annotated[int, typer.Option("--gpu-id", "-g", help="A GPU's number, or -1 for the CPU.")]


class _Messages(Printer):
    """To standard error and unwrapped, so that results can be piped and paths copied."""

    def text(self, *args: Any, **kwargs: Any) -> None:
        print(super().text(*args, **kwargs), file=sys.stderr)


messages = _Messages(no_print=True, line_max=sys.maxsize, pretty=sys.stderr.isatty())


def use_gpu(gpu_id: int) -> None:
    if gpu_id < 0:
        return
    import torch
    from thinc.api import require_gpu, set_gpu_allocator
    from thinc.compat import has_cupy

    if not has_cupy:
        raise RRLError(
            'A GPU needs CuPy, which is not installed. In the checkout: pip install ".[gpu]"'
        )
    if gpu_id >= torch.cuda.device_count():
        raise RRLError(
            f"There is no GPU {gpu_id}: torch {torch.__version__} sees "
            f"{torch.cuda.device_count()}. Check the driver, and that torch is a CUDA build."
        )
    require_gpu(gpu_id)
    set_gpu_allocator("pytorch")


def load_pipeline(name: str, gpu_id: int) -> tuple["Language", "RolePipe"]:
    """The pipeline, and its component that has the last word on roles."""
    import spacy

    from ..pipeline.role_pipe import RolePipe

    use_gpu(gpu_id)
    try:
        nlp = spacy.load(name)
    except OSError as error:
        raise InputError(
            f"Cannot load '{name}'. Give a trained pipeline's folder, or install the default one "
            f"from the checkout: pip install ./pipelines/en_rrl_legal\n{error}"
        ) from None
    role_pipes = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, RolePipe)]
    if not role_pipes:
        raise ComponentError(f"'{name}' has no 'rrl_segmenter' or 'rrl_categorizer' component.")
    return nlp, role_pipes[-1]


@contextmanager
def open_output(path: Path, *, suffix: str, inputs: Iterable[Path]) -> Iterator[BinaryIO]:
    try:
        if path.exists() and any(other.exists() and path.samefile(other) for other in inputs):
            raise InputError(f"{path} is also an input. Choose another --output.")
        if path.suffix.lower() != suffix or path.is_dir():
            raise InputError(f"--output must be a file whose name ends in {suffix}; got {path}.")
        with replace_when_done(path) as file:
            yield file
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
