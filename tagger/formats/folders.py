"""Which files of a folder to read, and under what licence."""

import re
from pathlib import Path

from tagger.errors import CorpusNotFoundError, InputError
from tagger.formats.streams import STANDARD_INPUT, list_files, suffix_of

SPLITS = ("train", "dev", "test")

_SPLIT = re.compile(r"(?<![a-z])(train|dev|test)(?![a-z])")
_PAPERWORK = re.compile(
    r"(readme|licen[cs]e|copying|contents|changelog|contributing|citation|cats|categories)(\..*)?"
)
_OTHER_SUFFIXES = {".html", ".log", ".md", ".pdf", ".png", ".py", ".tagger", ".xml", ".zip"}
_CREATIVE_COMMONS = re.compile(
    r"(?:Attribution|\bBY)[- ](NonCommercial-|NC-)?(ShareAlike|SA)?\s*(\d\.\d)", re.IGNORECASE
)


def input_files(name: str, only_conllu: bool) -> list[Path]:
    """The files that a name on the command line stands for."""
    path = Path(name)
    if not (name and (path.exists() or name == STANDARD_INPUT)):
        raise InputError(f"{name}: there is no such file or folder. Check the path.")
    if name == STANDARD_INPUT or not path.is_dir():
        return [path]
    files = [file for file in list_files(path) if not only_conllu or suffix_of(file) == ".conllu"]
    if not files:
        raise InputError(f"{name}: this folder has no {'.conllu ' if only_conllu else ''}files.")
    return [file for file in files if _is_universal(file)] or files


def corpus_files(folder: Path, split: str) -> tuple[list[Path], bool]:
    """Return the files to read, and whether they are one split of several in the folder."""
    files = [
        path
        for path in list_files(folder)
        if not _PAPERWORK.fullmatch(path.name.lower()) and suffix_of(path) not in _OTHER_SUFFIXES
    ]
    if not files:
        raise CorpusNotFoundError(f"{folder}: this folder has no corpus files.")
    # A release of Universal Dependencies has a raw .txt file beside each annotated one.
    files = [path for path in files if _is_universal(path)] or files
    splits: dict[str, list[Path]] = {}
    for path in files:
        named = _SPLIT.findall(path.relative_to(folder).as_posix().lower())
        splits.setdefault(named[-1] if named else "", []).append(path)
    # One name such as "test drive" makes no split, but an extra file does not undo real ones.
    if "" in splits and not ("train" in splits and len(splits) > 2):
        return files, False
    # Dev data may stand in for test data, but nothing may stand in for training data.
    chosen = splits.get(split) or (splits.get("dev") if split == "test" else None)
    if not chosen:
        raise CorpusNotFoundError(
            f"{folder}: this folder has no {split} file. To use another, name it, as in {files[0]}."
        )
    return chosen, True


def licence_of(path: Path) -> str | None:
    """Name the licence in the LICENSE.txt of a folder, or beside a Universal Dependencies file."""
    file = (path.parent if _is_universal(path) else path) / "LICENSE.txt"
    if not file.is_file():
        return None
    text = file.read_text(encoding="utf-8-sig", errors="replace").strip()
    if match := _CREATIVE_COMMONS.search(text):
        return f"CC BY{'-NC' if match[1] else ''}{'-SA' if match[2] else ''} {match[3]}"
    title = text.partition("\n")[0].strip()
    return title if "licen" in title.lower() and len(title) < 80 else "see its LICENSE.txt"


def _is_universal(path: Path) -> bool:
    return "-ud-" in path.name.lower() and suffix_of(path) == ".conllu"
