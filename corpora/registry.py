"""The kinds of data set in registry.toml, and where each is kept."""

import os
import tomllib
from dataclasses import dataclass
from pathlib import Path

from tagger import InputError


def data_folder() -> Path:
    """The folder that holds ud/, dna/ and perhaps nltk_data/."""
    return Path(os.environ.get("TAGGER_DATA") or Path(__file__).parent / "downloads").resolve()


@dataclass(frozen=True)
class NltkPackage:
    """A corpus or a model that NLTK distributes."""

    name: str
    licence: str
    folder: str
    megabytes: int
    optional: bool = False
    """Only the bundled model's recipe or a peer needs it, so `--all` leaves it out."""
    in_conda: bool = True


@dataclass(frozen=True)
class Treebank:
    """A Universal Dependencies treebank at one commit."""

    name: str
    licence: str
    repository: str
    commit: str
    sha256: dict[str, str]
    megabytes: int

    @property
    def path(self) -> Path:
        return data_folder() / "ud" / self.name

    @property
    def files(self) -> list[Path]:
        return [self.path / name for name in self.sha256]


@dataclass(frozen=True)
class Genome:
    """An annotated genome, as a GenBank file."""

    name: str
    licence: str
    version: str
    bases_sha256: str
    megabytes: int

    @property
    def path(self) -> Path:
        return data_folder() / "dna" / f"{self.name}.gb"

    @property
    def files(self) -> list[Path]:
        return [self.path]


DataSet = NltkPackage | Treebank | Genome

_TABLES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
DATA_SETS: dict[str, DataSet] = {
    name: kind(name, **fields)
    for table, kind in (("nltk", NltkPackage), ("ud", Treebank), ("dna", Genome))
    for name, fields in _TABLES[table].items()
}


def look_up(name: str) -> DataSet:
    """Return the data set of this name."""
    if name not in DATA_SETS:
        raise InputError(f"there is no data set {name!r}. Choose from: {', '.join(DATA_SETS)}.")
    return DATA_SETS[name]
