from pathlib import Path
from typing import Annotated

import typer
lazy from spacy.tokens import Doc

from .shared import CorpusFile, GpuId, load_pipeline, messages, use_gpu
lazy from ..training import assets
lazy from ..training.assets import BVA_DECISIONS, SENTENCE_COUNTS, fetch_build
lazy from ..training.build import count_sentences, hold_out, read_build
lazy from ..training.bva import HELD_OUT, write_bva
lazy from ..training.corpus import gold_sentence_corpus, write_corpus
lazy from ..training.demo import write_demo_project
lazy from ..training.fidelity import fidelity as count_fidelity
lazy from ..training.finetune import adopt_labels, in_sentences, write_config
lazy from ..training.release import write_release

app = typer.Typer(help="The steps that project.yml runs.", no_args_is_help=True)

BuildFolder = Annotated[Path, typer.Argument(help="The folder for train.json and dev.json.")]
BvaFolder = Annotated[Path, typer.Argument(help="The folder of BVA's 25 JSON files.")]


@app.command()
def check_gpu(gpu_id: GpuId = -1) -> None:
    """Stop with a clear message if the chosen GPU cannot be used."""
    use_gpu(gpu_id)
    messages.good("Using the CPU" if gpu_id < 0 else f"Using GPU {gpu_id}")


@app.command()
def fetch(folder: BuildFolder) -> None:
    """Download the BUILD corpus, unless the folder has it."""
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
    given = {name: read_build(folder / name) for name in SENTENCE_COUNTS}
    for name, docs in given.items():
        if count_sentences(docs) != SENTENCE_COUNTS[name]:
            messages.warn(
                f"{name} has {count_sentences(docs):,} labelled sentences and BUILD's has "
                f"{SENTENCE_COUNTS[name]:,}, so scores will not compare with published ones."
            )
    train, heldout = hold_out(given["train.json"], held_out)
    _write_corpora(output, train=train, heldout=heldout, dev=given["dev.json"])


@app.command()
def corrections(
    export: Annotated[Path, typer.Argument(help="Corrected judgments: Label Studio's JSON.")],
    output: Annotated[Path, typer.Argument(help="The folder for the corpus and the pipeline.")],
    base: Annotated[str, typer.Option(help="The pipeline to start from.")] = "en_rrl_legal",
    held_out: Annotated[
        float, typer.Option(min=0, max=1, help="The share kept for model selection.")
    ] = 0.15,
    config: Annotated[
        Path | None, typer.Option(exists=True, help="Copy this, with the pipeline's components.")
    ] = None,
) -> None:
    """Write train.spacy, heldout.spacy, and a copy of the pipeline that has their labels."""
    marked = read_build(export)
    nlp, _ = load_pipeline(base, gpu_id=-1)
    docs = [in_sentences(nlp, doc) for doc in marked]
    train, heldout = hold_out(docs, held_out)
    _write_corpora(output, train=train, heldout=heldout)
    messages.good(f"Labels: {', '.join(adopt_labels(nlp, docs))}")
    nlp.to_disk(output / "base")
    if config:
        write_config(config, nlp, output / "config.cfg")


@app.command()
def fetch_bva(folder: BvaFolder) -> None:
    """Download the BVA corpus at its pinned commit, unless the folder has it."""
    assets.fetch_bva(folder)
    messages.good(f"The corpus is in {folder}")


@app.command()
def bva(
    folder: BvaFolder,
    output: Annotated[Path, typer.Argument(help="The folder for the .json and .spacy files.")],
) -> None:
    """Convert BVA to Label Studio's format, and to train.spacy, heldout.spacy and test.spacy."""
    counts = write_bva(folder, output)
    for path, count in counts.items():
        messages.good(f"{path}: {count} documents")
    if sum(counts.values()) != BVA_DECISIONS:
        messages.warn(f"BVA has {BVA_DECISIONS} decisions, so this is not its usual split.")
    train, heldout = hold_out(read_build(output / "train.json"), HELD_OUT)
    _write_corpora(output, train=train, heldout=heldout, test=read_build(output / "test.json"))


@app.command()
def fidelity(
    corpus: CorpusFile,
    files: Annotated[list[Path], typer.Argument(help="The same, as PDFs named like x_ID.pdf.")],
    model: Annotated[str, typer.Option(help="A pipeline, or its folder.")] = "en_rrl_legal",
) -> None:
    """Count the gold sentences that come through reading unbroken, and with the right role."""
    nlp, _ = load_pipeline(model, gpu_id=-1)
    references = [example.reference for example in gold_sentence_corpus(corpus)(nlp)]
    for name, count in count_fidelity(nlp, references, files).items():
        typer.echo(f"{name}: {count}")


@app.command()
def describe(
    model: Annotated[Path, typer.Argument(help="A trained pipeline's folder.")],
    output: Annotated[Path, typer.Argument(help="The folder for the copy.")],
    meta: Annotated[Path, typer.Option(help="Description, licence, sources and requirements.")],
    scores: Annotated[Path, typer.Option(help="The file that `spacy-rrl evaluate` wrote.")],
) -> None:
    """Copy a pipeline for packaging: with its credits and scores, without the corpus's words."""
    write_release(model, output, meta=meta, scores=scores)
    messages.good(f"Wrote {output}")


@app.command()
def demo(folder: Annotated[Path, typer.Argument(help="The folder for the copy.")]) -> None:
    """Copy this project, with an invented corpus and a tiny untrained encoder."""
    write_demo_project(Path(), folder)
    messages.good(f"Wrote a demo project to {folder}")


def _write_corpora(folder: Path, **corpora: list[Doc]) -> None:
    for name, docs in corpora.items():
        path = folder / f"{name}.spacy"
        write_corpus(docs, path)
        messages.good(f"{path}: {len(docs)} documents, {count_sentences(docs):,} sentences")
