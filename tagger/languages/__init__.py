"""Models by language: each is trained from a pinned treebank on first use, and cached."""

import re
from pathlib import Path

from tagger import models
from tagger.errors import ModelError, OptionError
from tagger.files import PathLike


def load(
    path: PathLike | None = None,
    *,
    language: str | None = None,
    method: str | None = None,
    device: str | None = None,
) -> models.Tagger:
    """Open a model file, or the model of a `language`. With neither, return the English model.

    `language` is a code such as "fr", or a treebank such as "fr_sequoia". Its first use downloads
    the treebank and trains on it, and says so through the logger `tagger.languages`. Each
    `method` has its own model, and the default is "crf". `device` is where a neural one is trained.
    """
    if language is None:
        if method is not None:
            raise OptionError(
                f"a method ({method}) chooses among a language's models. Name the language too, "
                "or leave the method out."
            )
        if isinstance(path, str) and re.fullmatch("[a-z]{2,3}", path) and not Path(path).exists():
            raise ModelError(
                f"{path}: there is no such model file. If this is a language's code, "
                f'give it as --language {path}, or in Python as language="{path}".'
            )
        return models.load(path)
    if path is not None:
        raise OptionError(f"both a model ({path}) and a language ({language}) are named. Give one.")
    from tagger.languages import cache  # A model file opens sooner without it.

    return cache.model_of(language, method, device=device if method == "neural" else None)
