"""Listing the files of a folder."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from tagger.formats.streams import suffix_of

_SKIPPED_NAMES = re.compile(
    r"(\.|~\$|__macosx).*|not-to-release|thumbs\.db|desktop\.ini|#.*#"
    r"|.*(~|\.(bak|backup|old|orig|swp|tmp))"
)


def files_under(
    folder: Path, skipped: list[Path] | None = None, above: frozenset[Path] = frozenset()
) -> Iterator[Path]:
    """Yield the files in and under a folder, in order. Hidden ones and backups go to `skipped`.

    What cannot be read is yielded too, so that opening it gives an error with its name.
    """
    skipped = [] if skipped is None else skipped
    real = folder.resolve()
    if real in above:  # This is a link to a folder that holds it.
        return
    try:
        paths = sorted(folder.iterdir())
    except OSError:
        yield folder
        return
    for path in paths:
        if _SKIPPED_NAMES.fullmatch(path.name.lower()):
            skipped.append(path)
        elif os.path.isdir(path):  # noqa: PTH112 (unlike Path's, these never raise)
            yield from files_under(path, skipped, above | {real})
        elif os.path.isfile(path) or not os.path.exists(path):  # noqa: PTH110, PTH113
            yield path
        else:  # Reading a pipe or a device might never end.
            skipped.append(path)


def of_treebank(files: list[Path]) -> list[Path]:
    """Leave out the raw text and statistics that a UD treebank has beside its CoNLL-U."""
    if not any(map(is_universal, files)):
        return files
    treebanks = {path.parent for path in files if is_universal(path)}
    return [path for path in files if suffix_of(path) == ".conllu" or path.parent not in treebanks]


def is_universal(path: Path) -> bool:
    """Whether a file is named like one of Universal Dependencies."""
    return "-ud-" in path.name.lower() and suffix_of(path) == ".conllu"
