"""Choosing the files of a folder that make up a corpus, and finding their licence.

A *split* is the train, dev or test part of a corpus, and the names of the files show which is
which. *Folds* are the several numbered train and test sets of a cross-validation.
"""

import os
import re
from pathlib import Path

from tagger.errors import CorpusNotFoundError, InputError, listed
from tagger.formats.folders import files_under, is_universal, of_treebank
from tagger.formats.streams import suffix_of

SPLITS = ("train", "dev", "test")

# The group that matches names the split. CoNLL-2003 has testa and testb.
_SPLIT_WORD = re.compile(
    r"(?:(?P<train>train(?:ing)?|trn)"
    r"|(?P<dev>dev(?:el(?:op(?:ment)?)?)?|val(?:id(?:ate|ation)?)?|testa|tun(?:e|ing))"
    r"|(?P<test>test(?:ing|b)?|tst|eval(?:uation)?))"
)
_SPLIT = re.compile(rf"(?<![a-z]){_SPLIT_WORD.pattern}(?:set|data)?(?![a-z])")
_SMALL_NUMBER = re.compile(r"(?<!\d)\d\d?(?!\d)")  # This is no year, nor train-00000-of-00002.
_SHARD = re.compile(r"part|shard|chunk|\d[-_]?of[-_]?\d")
_FILES_LISTED = 5
_PAPERWORK = re.compile(
    r"(readme|licen[cs]e|copying|changelog|contributing)([-_.]\w+)?(\.txt|\.rst)?|contents|citation"
    r"|(stats|olac)\.xml|.*\.(bib|cff|html|jpg|log|md|pdf|png|py|sh|tagger|toml|ya?ml|zip)"
)
_INDEXES = ("cats.txt", "categories.txt", "contents.txt")
_CREATIVE_COMMONS = re.compile(
    r"(?:Attribution|\bBY)[- ](NonCommercial-|NC-)?(ShareAlike|SA)?\s*(\d\.\d)", re.IGNORECASE
)


def corpus_files(folder: Path, split: str | None) -> tuple[list[Path], bool]:
    """Return the files to read, and whether they are one split of the folder.

    A folder has splits if all its corpus files are named for one, and has none if none is.
    """
    files = _once([path for path in of_treebank(list(files_under(folder))) if _is_data(path)])
    if not files:
        raise CorpusNotFoundError(f"{folder}: this folder has no corpus files.")
    names = [path.relative_to(folder) for path in files]
    twins = _twins(names)
    splits: dict[str | None, list[Path]] = {}
    for name in names:
        splits.setdefault(_split_of(name) or twins.get(name), []).append(name)
    others = splits.pop(None, [])
    if not splits:
        return files, False
    if others:
        named = _listed([name for name in names if name not in others])
        raise InputError(
            f"{folder}: the splits cannot be told apart. These files are named for one split: "
            f"{named}. These are not: {_listed(others)}. Put train, dev or test in every name or "
            "in none, or name the files to read."
        )
    # Dev data may stand in for test data, but nothing may stand in for training data.
    chosen = splits.get(split or "train") or (splits.get("dev") if split == "test" else None)
    if not chosen:
        raise CorpusNotFoundError(
            f"{folder}: this folder has no {split or 'train'} file. "
            f"To use another, name it, as in {files[0]}."
        )
    _refuse_folds(folder, splits)
    return [folder / name for name in chosen], True


def licence_of(path: Path) -> str | None:
    """Name the licence in the LICENSE.txt of a folder, or beside a Universal Dependencies file."""
    file = (path.parent if is_universal(path) else path) / "LICENSE.txt"
    if not file.is_file():
        return None
    text = file.read_text(encoding="utf-8-sig", errors="replace").strip()
    if match := _CREATIVE_COMMONS.search(text):
        return f"CC BY{'-NC' if match[1] else ''}{'-SA' if match[2] else ''} {match[3]}"
    title = text.partition("\n")[0].strip()
    return title if "licen" in title.lower() and len(title) < 80 else "see its LICENSE.txt"


def _is_data(path: Path) -> bool:
    name = path.name.lower()
    if name in _INDEXES:  # In Brown, each line of such a file begins with a file's name.
        with path.open(encoding="utf-8-sig", errors="replace") as stream:
            first = stream.readline(200).split()[:1]
        return not (first and os.path.isfile(path.parent / first[0]))  # noqa: PTH113
    return suffix_of(path) in (".conllu", ".tsv") or not _PAPERWORK.fullmatch(name)


def _once(files: list[Path]) -> list[Path]:
    """Leave out further links to a file, and refuse a file that is there with its `.gz` copy."""
    first: dict[str, Path] = {}
    for path in files:
        first.setdefault(os.path.realpath(path), path)
        if path.suffix.lower() == ".gz" and os.path.realpath(path.with_suffix("")) in first:
            raise InputError(f"{path}: the folder has this file both packed and not. Remove one.")
    return list(first.values())


def _listed(names: list[Path]) -> str:
    return listed(names, _FILES_LISTED)


def _split_of(path: Path) -> str | None:
    """Return the split that a path names, or None.

    A folder that is named only for a split decides first, and then the last part of the path that
    holds a split's word. A name such as `train_dev`, with the words of two splits, belongs to
    neither.
    """
    parts = [re.sub(r"(?<=[a-z])(?=[A-Z])", " ", part).lower() for part in path.parts]
    whole = [part for part in parts[:-1] if _SPLIT.fullmatch(part)]
    for part in whole + parts[::-1]:
        if found := {match.lastgroup for match in _SPLIT.finditer(part)}:
            return found.pop() if len(found) == 1 else None
    return None


def _twins(paths: list[Path]) -> dict[Path, str | None]:
    """Return the splits of files that differ only in that word, as mytrain and mytest do."""
    alike: dict[tuple[str, str], dict[Path, str | None]] = {}
    for path in paths:
        name = str(path).lower()
        for word in _SPLIT_WORD.finditer(name):
            alike.setdefault((name[: word.start()], name[word.end() :]), {})[path] = word.lastgroup
    groups = [group for group in alike.values() if {"train"} < set(group.values())]
    return {path: split for group in groups for path, split in group.items()}


def _refuse_folds(folder: Path, splits: dict[str | None, list[Path]]) -> None:
    """Refuse a folder of folds: train files with several numbers, which dev or test files share."""
    numbers = {split: set(map(_numbers_in, names)) - {()} for split, names in splits.items()}
    folds = numbers.pop("train", set())
    if len(folds) > 1 and folds in numbers.values():
        raise InputError(
            f"{folder}: it holds {len(folds)} folds, and the test data of one is training data in "
            f"another. Name one fold's folder or file, as in {folder / splits['train'][0]}. If "
            "they are not folds, move them into folders named train and test."
        )


def _numbers_in(path: Path) -> tuple[str, ...]:
    """Return the numbers that may count folds. Those inside a split's folder count its texts."""
    name = path.as_posix().lower()
    if word := _SPLIT_WORD.search(name):
        name = name[: word.end()] + name[word.end() :].partition("/")[0]
    return () if _SHARD.search(name) else tuple(_SMALL_NUMBER.findall(name))
