"""The treebanks that `--language` can train on, and the codes that name them."""

import difflib
import functools
import tomllib
from pathlib import Path
from typing import NamedTuple

from tagger.errors import InputError

BUNDLED_CODE = "en"
BUNDLED_TREEBANK = "en_ewt"  # The bundled model has its tags and its licence.


class Treebank(NamedTuple):
    """A Universal Dependencies treebank at one commit."""

    name: str
    """The language's code and the treebank's, as in `fr_sequoia`."""
    repository: str
    commit: str
    licence: str
    train_words: int
    default: bool
    """Whether it is the first choice for its language."""
    files: dict[str, str]
    """Each file's git blob id."""

    @property
    def language(self) -> str:
        """The language's code."""
        return self.name.partition("_")[0]

    @property
    def language_name(self) -> str:
        """The language's English name, as the repository spells it."""
        return self.repository.removeprefix("UD_").rpartition("-")[0].replace("_", " ")

    @property
    def code(self) -> str:
        """The shortest code that selects it."""
        return self.language if self.default and self.language != BUNDLED_CODE else self.name

    def split(self, name: str) -> list[str]:
        """The files of the split "train", "dev" or "test". There may be none, or several."""
        return sorted(file for file in self.files if f"-ud-{name}" in file)

    def has_file(self, file: str, data: bytes) -> bool:
        """Whether `data` is what this file holds at the pinned commit."""
        return blob_id(data) == self.files[file]


def blob_id(data: bytes) -> str:
    """The checksum by which git knows a file."""
    import hashlib  # A cached model starts sooner without it.

    return hashlib.sha1(b"blob %d\0" % len(data) + data, usedforsecurity=False).hexdigest()


@functools.cache
def treebanks() -> dict[str, Treebank]:
    """Return the catalogue's treebanks, by name."""
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {name: Treebank(name, **fields) for name, fields in tables.items()}


def is_code(text: str) -> bool:
    """Whether `text` is the code of a language or a treebank in the catalogue."""
    return any(text in (treebank.language, treebank.name) for treebank in treebanks().values())


def look_up(code: str) -> Treebank | None:
    """The treebank that a code selects, or None for the bundled English model."""
    wanted = str(code).lower().replace("-", "_")
    if wanted == BUNDLED_CODE:
        return None
    for treebank in treebanks().values():
        if wanted in (treebank.code, treebank.name):
            return treebank
    suggestion = f" Did you mean {' or '.join(close)}?" if (close := _close_to(wanted)) else ""
    raise InputError(
        f"there is no language or treebank {code!r}.{suggestion} `tagger languages` lists them, "
        "and `tagger train` makes a model of any other."
    )


def _close_to(wanted: str) -> list[str]:
    """Suggest codes for a language's name, a locale such as pt_br, or a mistyped code."""
    spellings = {}
    for treebank in treebanks().values():
        described = f"{treebank.language} ({treebank.language_name})"
        spellings[treebank.language] = spellings[treebank.language_name.lower()] = described
        spellings[treebank.name] = f"{treebank.name} ({treebank.language_name})"
    close = (
        difflib.get_close_matches(wanted, spellings, n=1, cutoff=0.85)
        or [spelling for spelling in spellings if spelling == wanted.partition("_")[0]]
        or difflib.get_close_matches(wanted, spellings, cutoff=0.65)
    )
    return list(dict.fromkeys(spellings[spelling] for spelling in close))
