"""The steps of project.yml that take trained pipelines: calibrating, teaching and trying noise."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer
from wasabi import table
lazy import srsly

from ..errors import InputError
from .shared import CorpusFile, GpuId, ModelName, load_pipeline, messages
lazy from ..batch.tasks import find_model
lazy from ..export.files import check_not_an_input, open_output
lazy from ..progress import progress_bar
lazy from ..reading.reader import read
lazy from ..training import calibration
lazy from ..training.hints import read_hints, text_hash
lazy from ..training.lessons import to_line
lazy from ..training.robustness import costs
lazy from ..training.teaching import Ensemble, Teacher, chosen


def calibrate(
    model: Annotated[Path, typer.Argument(help="A trained pipeline's folder, which is changed.")],
    corpus: CorpusFile,
    gpu_id: GpuId = -1,
) -> None:
    """Make a pipeline's scores as often right as they say, on judgments it did not learn from."""
    nlp, pipe = load_pipeline(str(model.resolve()), gpu_id)
    temperature = calibration.calibrate(nlp, corpus)
    with open_output(model / pipe.name / "cfg") as file:
        file.write(srsly.json_dumps(pipe.cfg, indent=2).encode())
    messages.good(f"The temperature of {model} is now {temperature}")


def teach(
    judgments: Annotated[str, typer.Argument(help="A folder, or any other input of `label`.")],
    output: Annotated[Path, typer.Argument(help="The .jsonl file for a student to learn from.")],
    teacher: Annotated[list[str], typer.Option(help="A pipeline. Repeat it for an ensemble.")],
    cache: Annotated[Path, typer.Option(help="Keeps the teachers' scores.")] = Path(
        "training/teachers.sqlite"
    ),
    limit: Annotated[int, typer.Option(min=0, help="Take only so many; 0 takes all.")] = 0,
    draws: Annotated[int, typer.Option(min=1, help="Labellings of each judgment.")] = 32,
    temperature: Annotated[float, typer.Option(min=0.01, help="Under 1, draws vary less.")] = 0.6,
    hints: Annotated[
        Path | None, typer.Option(help="Roles that a language model gave to some of them.")
    ] = None,
    hint_weight: Annotated[
        float, typer.Option(min=0, help="The log odds that a hint adds to a sentence's role.")
    ] = 1.5,
    gpu_id: GpuId = -1,
) -> None:
    """Have trained pipelines label judgments for a student. Run it again to resume."""
    check_not_an_input(output, [judgments, *([str(hints)] if hints else [])])
    teachers = [Teacher(load_pipeline(one, gpu_id)[0], find_model(one).digest) for one in teacher]
    ensemble = Ensemble(teachers, cache)
    hinted = read_hints(hints, ensemble.labels) if hints else {}

    def readable() -> Iterator[str]:
        for judgment in progress_bar(read(judgments), desc="Reading", unit="judgment"):
            if judgment.status == "ok":
                yield judgment.text
            else:
                messages.warn(f"Left out: {judgment.message}")

    texts = chosen(readable(), limit)
    if not texts:
        raise InputError(f"{judgments} holds no judgment that can be read.")
    n_hinted = sum(text_hash(text) in hinted for text in texts)
    if hints and not n_hinted:
        raise InputError(
            f"{hints} has hints for none of these {len(texts):,} judgments. Each `sha256` must be "
            "that of the `text` in a judgment's record."
        )
    with open_output(output) as file:
        for text in progress_bar(texts, desc="Teaching", unit="judgment"):
            lesson = ensemble.teach(
                text,
                draws=draws,
                temperature=temperature,
                hints=hinted.get(text_hash(text), ()),
                hint_weight=hint_weight,
            )
            file.write(to_line(lesson))
    with_hints = f", {n_hinted:,} of them with hints" if hints else ""
    messages.good(f"{output}: {len(texts):,} judgments{with_hints}")


def robustness(model: ModelName, corpus: CorpusFile, gpu_id: GpuId = -1) -> None:
    """Score labelled judgments before and after each kind of noise that real input has."""
    rows = [
        (kind, f"{clean:.3f}", f"{noisy:.3f}", f"{noisy - clean:+.3f}")
        for kind, clean, noisy in costs(load_pipeline(model, gpu_id)[0], corpus)
    ]
    header = ("weighted F1", "before", "after", "change")
    typer.echo(table(rows, header, divider=True, aligns=("l", "r", "r", "r")))
