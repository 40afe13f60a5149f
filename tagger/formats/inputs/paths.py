"""The files that the command line names, and where each one's output goes."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from tagger.errors import InputError, listed
from tagger.formats.folders import files_under, of_treebank
from tagger.formats.inputs import INPUTS
from tagger.formats.streams import STANDARD_INPUT, name_of, suffix_of

_MOST_NAMES = 50


def input_files(name: str, only_conllu: bool, notify: Callable[[str], object]) -> list[Path]:
    """Return the files that a name on the command line stands for, and say which are left out."""
    path = Path(name)
    if not (name and (path.exists() or name == STANDARD_INPUT)):
        raise InputError(f"{name}: there is no such file or folder. Check the path.")
    if name == STANDARD_INPUT or not path.is_dir():
        return [path]
    skipped: list[Path] = []
    found = list(files_under(path, skipped))
    suffixes = INPUTS["conllu"].suffixes
    # The folder of a UD treebank also has raw text and statistics, and only its CoNLL-U is kept.
    files = of_treebank([file for file in found if not only_conllu or suffix_of(file) in suffixes])
    if left_out := sorted({*skipped, *found}.difference(files)):
        names = [name_of(file.relative_to(path)) for file in left_out]
        shown = listed(names, _MOST_NAMES, last=", and")
        notify(f"{name}: left out {shown}. To tag one, name the file itself.")
    if not files:
        raise InputError(f"{name}: this folder has no {'.conllu ' if only_conllu else ''}files.")
    return files


def mirrored(names: Sequence[str], extensions: dict[Path, str], folder: Path) -> dict[Path, Path]:
    """Return each file's output path: `folder`, then its path below the folder that `names` share.

    `extensions` has the one to add for each file. If `folder` is inside an input, what it holds is
    left out, as the output of an earlier run.
    """
    given = [Path(os.path.abspath(name)) for name in names]  # noqa: PTH100 (links keep their names)
    root = os.path.commonpath([path if path.is_dir() else path.parent for path in given])
    files, real_folder = list(extensions), folder.resolve()
    if any(path.resolve() in real_folder.parents for path in given):
        files = [
            file for file in files if not Path(os.path.realpath(file)).is_relative_to(real_folder)
        ]
    targets = {file: folder / (os.path.relpath(file, root) + extensions[file]) for file in files}
    outputs = {os.path.realpath(target): file for file, target in targets.items()}
    for file in files:
        if other := outputs.get(os.path.realpath(file)):
            raise InputError(
                f"{file} is both an input and the output for {other}. Use another --output-dir."
            )
    return targets
