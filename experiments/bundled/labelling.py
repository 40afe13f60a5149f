"""Having the teacher label raw text, in shards, so that a stopped run resumes."""

import gzip
import itertools
import json
import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from experiments.bundled import texts
from tagger.files import write_atomically
from tagger.text import Tokenizer, normalize

SHARD = 4000  # sentences
LONGEST = 60  # words; longer "sentences" are mostly lists and tables
LONGEST_CHARACTERS = 400

Labelled = tuple[list[str], list[str]]
"""Words, and for each "UPOS XPOS"."""


def folder_of(source: texts.Source, work: Path) -> Path:
    return work / "labelled" / "-".join(source.name.lower().replace("'", "").split())


def is_done(source: texts.Source, work: Path) -> bool:
    return (folder_of(source, work) / "complete").exists()


def label(
    source: texts.Source,
    tokenizer: Tokenizer,
    teacher: Callable[[Sequence[Sequence[str]]], list[list[str]]],
    work: Path,
) -> None:
    """Label the shards of a source that are not there yet."""
    folder = folder_of(source, work)
    if not (folder / "sentences.gz").exists():
        _write(folder / "sentences.gz", _sentences(source, tokenizer))
    sentences = _read(folder / "sentences.gz")
    for number, first in enumerate(range(0, len(sentences), SHARD)):
        if not (path := folder / f"{number:04}.json.gz").exists():
            shard = sentences[first : first + SHARD]
            _write(path, list(zip(shard, teacher(shard), strict=True)))
            print(f"{source.name}: {first + len(shard):,} of {len(sentences):,}", flush=True)
    (folder / "complete").touch()


def labelled(source: texts.Source, work: Path) -> Iterator[Labelled]:
    """The sentences of a source that have been labelled."""
    for path in sorted(folder_of(source, work).glob("*.json.gz")):
        yield from _read(path)


def _sentences(source: texts.Source, tokenizer: Tokenizer) -> list[tuple[str, ...]]:
    batch = tokenizer.split("\n\n".join(texts.passages(source)))
    words = [normalize(word) for word in batch.words]
    sentences = [
        sentence
        for first, stop in itertools.pairwise(batch.offsets.tolist())
        if len(sentence := tuple(words[first:stop])) <= LONGEST
        and len(text := "".join(sentence).encode()) <= LONGEST_CHARACTERS
        and "\ufffd".encode() not in text
        and all(word.strip() for word in sentence)
    ]
    distinct = list(dict.fromkeys(sentences))
    random.Random(0).shuffle(distinct)
    return distinct


def _write(path: Path, value: object) -> None:
    with write_atomically(path) as stream:
        stream.write(gzip.compress(json.dumps(value).encode(), 3))


def _read(path: Path) -> list[Any]:
    return list(json.loads(gzip.decompress(path.read_bytes())))
