"""The kinds of data set in registry.toml, and where each is kept."""

import os
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tagger import InputError
from tagger.languages import catalogue


def data_folder() -> Path:
    """The folder that holds ud/, ud-dev/, dna/ and perhaps nltk_data/."""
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
class TreebankFolder:
    """The splits of a Universal Dependencies treebank at one commit, in a folder of their own."""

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
class DevFiles:
    """One small file for each language of the catalogue that has no `TreebankFolder` here."""

    name: str
    licence: str
    megabytes: int
    from_catalogue: list[str]
    """Treebanks whose dev split is taken, at the catalogue's commit."""
    other_splits: dict[str, list[str]]
    """Treebanks of the catalogue whose dev split is missing or tiny, and the splits to join."""
    stand_ins: dict[str, dict[str, Any]]
    """Smaller treebanks in place of the catalogue's, with the fields that its entries have."""

    @property
    def members(self) -> list[str]:
        """The names of the treebanks."""
        return sorted([*self.from_catalogue, *self.other_splits, *self.stand_ins])

    @property
    def path(self) -> Path:
        return data_folder() / self.name

    @property
    def files(self) -> list[Path]:
        return [self.path / f"{name}.conllu.gz" for name in self.members]

    def source(self, name: str) -> tuple[catalogue.Treebank, list[str]]:
        """A member's treebank, and the names of its files that are joined."""
        if name in self.stand_ins:
            treebank = catalogue.Treebank(
                name, train_words=0, default=False, **self.stand_ins[name]
            )
            return treebank, list(treebank.files)
        treebank = catalogue.treebanks()[name]
        splits = self.other_splits.get(name, ["dev"])
        return treebank, [file for split in splits for file in treebank.split(split)]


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


DataSet = NltkPackage | TreebankFolder | DevFiles | Genome

_TABLES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
DATA_SETS: dict[str, DataSet] = {
    name: kind(name, **fields)
    for table, kind in (("nltk", NltkPackage), ("ud", TreebankFolder), ("dna", Genome))
    for name, fields in _TABLES[table].items()
}
DEV_FILES = DATA_SETS["ud-dev"] = DevFiles("ud-dev", **_TABLES["ud-dev"])


def look_up(name: str) -> DataSet:
    """Return the data set of this name."""
    if name not in DATA_SETS:
        raise InputError(f"there is no data set {name!r}. Choose from: {', '.join(DATA_SETS)}.")
    return DATA_SETS[name]
