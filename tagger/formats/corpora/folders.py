"""Which files of a folder to read, and under what licence."""

import os
import re
from pathlib import Path

from tagger.errors import CorpusNotFoundError, InputError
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
_JOINED_SPLITS = re.compile(r"train(ing)?([-_+& ]|and)+(dev|val|test)")
_JOINED = "train and more"
_FOLD = re.compile(r"(?<![a-z])(?:fold|cv)[-_ ]?(\d+)")
_SMALL_NUMBER = re.compile(r"(?<!\d)\d\d?(?!\d)")  # no year, nor train-00000-of-00002
_SHARD = re.compile(r"part|shard|chunk|\d[-_]?of[-_]?\d")
_CHANCE_SHARE = 0.25  # fewer names than this, such as "test drive" among stories, are no splits
_PAPERWORK = re.compile(
    r"(readme|licen[cs]e|copying|changelog|contributing)([-_.]\w+)?(\.txt|\.rst)?|contents|citation"
    r"|(stats|olac)\.xml|.*\.(bib|cff|html|jpg|log|md|pdf|png|py|sh|tagger|toml|ya?ml|zip)"
)
_INDEXES = ("cats.txt", "categories.txt", "contents.txt")
_CREATIVE_COMMONS = re.compile(
    r"(?:Attribution|\bBY)[- ](NonCommercial-|NC-)?(ShareAlike|SA)?\s*(\d\.\d)", re.IGNORECASE
)


def corpus_files(folder: Path, split: str | None) -> tuple[list[Path], bool]:
    """Return the files to read, and whether they are one split of several in the folder."""
    files = _once([path for path in of_treebank(list(files_under(folder))) if _is_data(path)])
    if not files:
        raise CorpusNotFoundError(f"{folder}: this folder has no corpus files.")
    splits: dict[str | None, list[Path]] = {}
    relative = [path.relative_to(folder) for path in files]
    twins = _twins(relative)
    for path, name in zip(files, relative, strict=True):
        splits.setdefault(_split_of(name) or twins.get(name), []).append(path)
    if _JOINED in splits:  # train_dev.txt is never scored, and gives way to train.txt
        splits.setdefault("train", splits.pop(_JOINED))

    # An extra file does not undo real splits, but it may be the other half of a lone one.
    others = splits.pop(None, [])
    is_paired = "train" in splits and len(splits) > 1
    if others and not (is_paired and (twins or len(others) <= len(files) / 2 or _bare(relative))):
        is_chance = len(files) - len(others) < _CHANCE_SHARE * len(files)
        if not is_paired and (is_chance or not (split or "train" in splits)):
            return files, False
        kind, (named, *_) = splits.popitem()
        raise InputError(
            f"{folder}: the splits cannot be told apart: {named.relative_to(folder)} is {kind} "
            f"data, but {others[0].relative_to(folder)} has no such name. Put train, dev or test "
            "in each name, or name the files themselves."
        )
    # Dev data may stand in for test data, but nothing may stand in for training data.
    chosen = splits.get(split or "train") or (splits.get("dev") if split == "test" else None)
    if not chosen:
        raise CorpusNotFoundError(
            f"{folder}: this folder has no {split or 'train'} file. "
            f"To use another, name it, as in {files[0]}."
        )
    folds = {
        fold for path in chosen for fold in _FOLD.findall(str(path.relative_to(folder)).lower())
    }
    numbered = set() if folds else _numbered_folds(folder, splits)
    if len(folds or numbered) > 1 and "train" in splits:
        raise InputError(
            f"{folder}: it holds {len(folds or numbered)} folds, and the test data of one is "
            f"training data in another. Name one fold's folder or file, as in {chosen[0]}."
            + " If they are not folds, move them into folders named train and test."
            * bool(numbered)
        )
    return chosen, True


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
    if name in _INDEXES:  # as in Brown, where each line begins with the name of a file
        with path.open(encoding="utf-8-sig", errors="replace") as stream:
            first = stream.readline(200).split()[:1]
        return not (first and os.path.isfile(path.parent / first[0]))  # noqa: PTH113
    return suffix_of(path) in (".conllu", ".tsv") or not _PAPERWORK.fullmatch(name)


def _once(files: list[Path]) -> list[Path]:
    """Leave out further links to a file. A packed copy may differ, so its owner must choose."""
    first: dict[str, Path] = {}
    for path in files:
        first.setdefault(os.path.realpath(path), path)
        if path.suffix.lower() == ".gz" and os.path.realpath(path.with_suffix("")) in first:
            raise InputError(f"{path}: the folder has this file both packed and not. Remove one.")
    return list(first.values())


def _split_of(path: Path) -> str | None:
    """A folder that is named only for a split outranks the last such word in the path."""
    parts = [re.sub(r"(?<=[a-z])(?=[A-Z])", " ", part).lower() for part in path.parts]
    if _JOINED_SPLITS.search(parts[-1]):
        return _JOINED
    matches = [match for part in parts for match in _SPLIT.finditer(part)][-1:]
    whole = [match for part in parts[:-1] if (match := _SPLIT.fullmatch(part))]
    return next((match.lastgroup for match in whole + matches), None)


def _twins(paths: list[Path]) -> dict[Path, str | None]:
    """The splits of files such as mytrain.txt and mytest.txt, which differ only in that word."""
    alike: dict[tuple[str, str], dict[Path, str | None]] = {}
    for path in paths:
        name = str(path).lower()
        for word in _SPLIT_WORD.finditer(name):
            alike.setdefault((name[: word.start()], name[word.end() :]), {})[path] = word.lastgroup
    groups = [group for group in alike.values() if {"train"} < set(group.values())]
    return {path: split for group in groups for path, split in group.items()}


def _bare(paths: list[Path]) -> bool:
    """Whether a file or a folder is named for a split and nothing else, which is no chance."""
    names = (part.lower().partition(".")[0] for path in paths for part in path.parts)
    return any(map(_SPLIT.fullmatch, names))


def _numbered_folds(folder: Path, splits: dict[str | None, list[Path]]) -> set[tuple[str, ...]]:
    """The numbers that training and held-out files both have, as train_0 and test_0 do."""
    numbers = {
        split: {_numbers_in(path.relative_to(folder)) for path in paths} - {()}
        for split, paths in splits.items()
    }
    train = numbers.pop("train", set())
    return train if train in numbers.values() else set()


def _numbers_in(path: Path) -> tuple[str, ...]:
    """Those that may count folds. Inside a split's folder, as in train/1.txt, they count texts."""
    name = path.as_posix().lower()
    if word := _SPLIT_WORD.search(name):
        name = name[: word.end()] + name[word.end() :].partition("/")[0]
    return () if _SHARD.search(name) else tuple(_SMALL_NUMBER.findall(name))
