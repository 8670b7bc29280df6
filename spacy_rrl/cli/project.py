from pathlib import Path
from typing import Annotated

import typer

from .shared import GpuId, messages, use_gpu

app = typer.Typer(help="The steps that project.yml runs.", no_args_is_help=True)

BuildFolder = Annotated[Path, typer.Argument(help="The folder for train.json and dev.json.")]


@app.command()
def check_gpu(gpu_id: GpuId = -1) -> None:
    """Stop with a clear message if the chosen GPU cannot be used."""
    use_gpu(gpu_id)
    messages.good("Using the CPU" if gpu_id < 0 else f"Using GPU {gpu_id}")


@app.command()
def fetch(folder: BuildFolder) -> None:
    """Download the BUILD corpus, unless the folder has it."""
    from ..training.assets import fetch_build

    fetch_build(folder)
    messages.good(f"The corpus is in {folder}")


@app.command()
def convert(
    folder: BuildFolder,
    output: Annotated[Path, typer.Argument(help="The folder for the .spacy files.")],
    held_out: Annotated[
        float, typer.Option(min=0, max=1, help="The share of train.json kept for model selection.")
    ] = 0.1,
) -> None:
    """Convert BUILD to train.spacy, heldout.spacy and dev.spacy."""
    from ..training.assets import SENTENCE_COUNTS
    from ..training.build import count_sentences, hold_out, read_build
    from ..training.corpus import write_corpus

    given = {name: read_build(folder / name) for name in SENTENCE_COUNTS}
    for name, docs in given.items():
        if count_sentences(docs) != SENTENCE_COUNTS[name]:
            messages.warn(
                f"{name} has {count_sentences(docs):,} labelled sentences and BUILD's has "
                f"{SENTENCE_COUNTS[name]:,}, so scores will not compare with published ones."
            )
    train, heldout = hold_out(given["train.json"], held_out)
    for name, docs in {"train": train, "heldout": heldout, "dev": given["dev.json"]}.items():
        path = output / f"{name}.spacy"
        write_corpus(docs, path)
        messages.good(f"{path}: {len(docs)} documents, {count_sentences(docs):,} sentences")


@app.command()
def describe(
    model: Annotated[Path, typer.Argument(help="A trained pipeline's folder.")],
    output: Annotated[Path, typer.Argument(help="The folder for the copy.")],
    meta: Annotated[Path, typer.Option(help="Description, licence, sources and requirements.")],
    scores: Annotated[Path, typer.Option(help="The file that `spacy-rrl evaluate` wrote.")],
) -> None:
    """Copy a pipeline for packaging: with its credits and scores, without the corpus's words."""
    from ..training.release import write_release

    write_release(model, output, meta=meta, scores=scores)
    messages.good(f"Wrote {output}")


@app.command()
def demo(folder: Annotated[Path, typer.Argument(help="The folder for the copy.")]) -> None:
    """Copy this project, with an invented corpus and a tiny untrained encoder."""
    from ..training.demo import write_demo_project

    write_demo_project(Path(), folder)
    messages.good(f"Wrote a demo project to {folder}")
