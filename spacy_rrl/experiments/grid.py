"""A grid file: the systems of one table, each a config with overrides, and the seeds to run."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import srsly
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from thinc.api import Config

from ..errors import InputError
from ..reading.text import read_text
from ..statistics import MEASURES
from ..training.resume import CORPORA, fingerprint
from .configs import read_config

CONFIG_FILE = "config.cfg"
RESULT_FILE = "result.json"
RESULT_SCHEMA = 1


class System(BaseModel):
    model_config = ConfigDict(extra="forbid")

    config: Path
    overrides: dict[str, Any] = {}
    published: dict[str, float] = {}


class Grid(BaseModel):
    """docs/experiments.md explains each field."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    title: str
    seeds: list[int] = Field(min_length=1)
    measures: list[str] = Field(list(MEASURES), min_length=1)
    overrides: dict[str, Any] = {}
    systems: dict[str, System] = Field(min_length=1)
    compare: list[tuple[str, str]] = []

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        published = [name for system in self.systems.values() for name in system.published]
        check_known("measure", [*self.measures, *published], list(MEASURES))
        self.check_systems([name for pair in self.compare for name in pair])
        if len(set(self.seeds)) < len(self.seeds):
            raise InputError(f"A seed is repeated in {self.seeds}.")
        return self

    def check_systems(self, names: list[str]) -> None:
        check_known("system", names, list(self.systems))


@dataclass(frozen=True)
class Run:
    system: str
    seed: int
    config: Config
    # Named for the config and its corpora, so that grids share their common rows.
    folder: Path

    @property
    def is_done(self) -> bool:
        return (self.folder / RESULT_FILE).exists()


def check_known(kind: str, names: list[str], known: list[str]) -> None:
    for name in names:
        if name not in known:
            raise InputError(f"There is no {kind} '{name}'. Choose from: {'; '.join(known)}.")


def read_grid(path: Path) -> Grid:
    text = read_text(path)
    try:
        return Grid.model_validate(srsly.yaml_loads(text))
    except ValidationError as error:
        faults = [
            f"{'.'.join(map(str, e['loc']))}: {e['msg']}".lstrip(": ") for e in error.errors()
        ]
        raise InputError(f"{path} is not a grid. {'; '.join(faults)}") from None
    except ValueError as error:
        raise InputError(f"{path} is not a grid. {error}") from None


def plan_runs(grid: Grid, output: Path, overrides: dict[str, Any]) -> list[Run]:
    """Every system's first seed comes before any second one, so a part is already a table."""
    runs = []
    for seed in grid.seeds:
        for name, system in grid.systems.items():
            settings = {**grid.overrides, **system.overrides, **overrides, "system.seed": seed}
            config = _load(name, system.config, settings)
            runs.append(Run(name, seed, config, output / "runs" / fingerprint(config)))
    return runs


def _load(system: str, path: Path, overrides: dict[str, Any]) -> Config:
    config = read_config(path, overrides)
    paths = config.interpolate().get("paths", {})
    for corpus in CORPORA:
        if not paths.get(corpus):
            raise InputError(f"'{system}' has no paths.{corpus}. Set it in the grid's overrides.")
        if not Path(paths[corpus]).exists():
            raise InputError(
                f"{paths[corpus]} does not exist. `spacy project run corpus` makes BUILD's "
                f"corpus, and `spacy project run bva` BVA's."
            )
    return config
