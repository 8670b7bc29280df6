import json
from pathlib import Path
from typing import Annotated

import typer
from wasabi import table
lazy import spacy

from ..errors import InputError
from ..export.files import check_not_an_input, open_output
from .shared import CorpusFile, GpuId, check_plot_format, config_overrides, messages, use_gpu
lazy from ..experiments.chunk_report import HEADER, count_chunks, plot_chunks
lazy from ..experiments.configs import read_config
lazy from ..experiments.grid import plan_runs, read_grid
lazy from ..experiments.runner import LOG_FILE, carry_out
lazy from ..experiments.table import write_up
lazy from ..layers.sentences import sentence_texts
lazy from ..training.corpus import gold_sentence_corpus
lazy from ..training.translation import OPUS_MT, BackTranslator


def experiment(
    context: typer.Context,
    grid_file: Annotated[Path, typer.Argument(metavar="GRID", help="A file in configs/grids/.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The folder for the runs and the table.")
    ] = Path("training/experiments"),
    only: Annotated[
        list[str] | None, typer.Option(help="Train only this system. Repeat it for several.")
    ] = None,
    train: Annotated[bool, typer.Option(help="Or just write the table of what is done.")] = True,
    compare: Annotated[
        tuple[str, str] | None, typer.Option(help="Two more systems to test against each other.")
    ] = None,
    jobs: Annotated[int, typer.Option("--jobs", "-j", min=1, help="Runs to train at once.")] = 1,
    gpu_id: GpuId = -1,
) -> None:
    """Train each system of a grid with each seed, skipping what is done, and write the table.

    Further options override every config, as in `spacy train`.
    """
    grid = read_grid(grid_file)
    grid.check_systems([*(only or ()), *(compare or ())])
    grid.compare += [compare] if compare else []
    runs = plan_runs(grid, output, config_overrides(context))
    wanted = [run for run in runs if train and run.system in (only or grid.systems)]
    waiting = [run for run in wanted if not run.is_done]
    if waiting:
        use_gpu(gpu_id)
        messages.info(f"Runs to train: {len(waiting)}. Each keeps a log under {output / 'runs'}")
    for count, run in enumerate(carry_out(waiting, jobs=jobs, gpu_id=gpu_id), 1):
        name = f"[{count}/{len(waiting)}] {run.system}, seed {run.seed}"
        if run.is_done:
            messages.good(f"{name}: {run.folder}")
        else:
            messages.fail(f"{name} failed. See {run.folder / LOG_FILE}")
    written = write_up(grid, runs)
    with open_output(output / f"{grid_file.stem}.md") as file:
        file.write(written.encode())
    typer.echo(written, nl=False)
    if not all(run.is_done for run in waiting):
        raise typer.Exit(1)


def chunks(
    context: typer.Context,
    corpus: CorpusFile,
    configs: Annotated[list[Path], typer.Option("--config", "-c", help="Repeat it for several.")],
    plot: Annotated[
        Path | None, typer.Option(help="Draw histograms, in a .png, .svg or .pdf file.")
    ] = None,
) -> None:
    """Count the padding and the shared tokens in each chunk of a config's layout.

    Further options override every config, as in `spacy train`.
    """
    if plot:
        check_plot_format(plot)
    overrides = config_overrides(context)
    distinct = len({path.stem for path in configs}) == len(configs)
    layouts = {
        path.stem if distinct else str(path): count_chunks(read_config(path, overrides), corpus)
        for path in configs
    }
    rows = [[name, *counts.row()] for name, counts in layouts.items()]
    typer.echo(table(rows, HEADER, divider=True, aligns=("l", *"r" * (len(HEADER) - 1))))
    if plot:
        plot_chunks(layouts, plot)


def translate(
    corpus: CorpusFile,
    cache: Annotated[
        Path, typer.Option(help="Where translations are kept for the augmenter.")
    ] = Path("training/translations.sqlite"),
    model: Annotated[
        list[str] | None,
        typer.Option(help="One model for all three legs, or one for each. Default: opus-mt."),
    ] = None,
    prompt: Annotated[
        str, typer.Option(help="Comes before each sentence; may name {source} and {target}.")
    ] = "",
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the pairs as JSON Lines, to read.")
    ] = None,
    gpu_id: GpuId = -1,
) -> None:
    """Back-translate a corpus through German and Spanish. Run it again to resume."""
    if output:
        check_not_an_input(output, [corpus, cache])
        if output.suffix.lower() != ".jsonl":
            raise InputError(f"--output must be a file whose name ends in .jsonl; got {output}.")
    use_gpu(gpu_id)
    examples = gold_sentence_corpus(corpus)(spacy.blank("en"))
    originals = [text for example in examples for text in sentence_texts(example.reference)]
    translator = BackTranslator(cache, tuple(model or OPUS_MT), prompt)
    pairs = list(zip(originals, translator(originals), strict=True))
    messages.good(f"{sum(old != new for old, new in pairs):,} of {len(pairs):,} sentences changed")
    if output:
        with open_output(output) as file:
            for old, new in pairs:
                line = json.dumps({"original": old, "translated": new}, ensure_ascii=False)
                file.write(f"{line}\n".encode())
