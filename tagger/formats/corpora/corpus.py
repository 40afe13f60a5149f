"""Opening a corpus, whichever format it is in."""

import gc
import os
import re
from collections.abc import Iterator
from pathlib import Path

from tagger.document import TAGSETS
from tagger.errors import CorpusNotFoundError, InputError
from tagger.files import PathLike
from tagger.formats.corpora import detect, folders, limits, nltk_corpora
from tagger.formats.streams import name_of
from tagger.sentences import Corpus, CorpusStream
from tagger.sentences.excerpt import Excerpt
from tagger.sentences.gathering import gathered


def open_corpus(
    source: PathLike,
    *,
    tagset: str | None = None,
    encoding: str = "utf-8",
    split: str | None = None,
) -> CorpusStream:
    """Find a corpus, to be read in bounded memory. The arguments are those of `read_corpus`."""
    if tagset not in (None, *TAGSETS):
        raise InputError(f"there is no tag set {tagset!r}. Use xpos or upos.")
    if split not in (None, *folders.SPLITS):
        raise InputError(f"there is no split {split!r}. Use train, dev or test.")
    name, path = os.fspath(source), Path(source)
    if not (name and path.exists()):
        if not re.fullmatch(r"\w+(:[\w.]+)?", name):
            raise CorpusNotFoundError(f"{name}: there is no such file or folder. Check the path.")
        reader, parts = nltk_corpora.find(name)
        licence = nltk_corpora.licence_of(name)
        return CorpusStream(name, licence, lambda: gathered(nltk_corpora.read(name, reader, parts)))

    files, is_split = [path], False
    if path.is_dir():
        files, is_split = folders.corpus_files(path, split)
        if is_split:
            name = ", ".join(map(str, files))
    return CorpusStream(
        name, folders.licence_of(path), lambda: _read(files, tagset, encoding, is_split)
    )


def read_corpus(
    source: PathLike,
    *,
    tagset: str | None = None,
    encoding: str = "utf-8",
    split: str | None = None,
) -> Corpus:
    """Read tagged sentences from a file, a folder, or an NLTK corpus such as `treebank:train`.

    `tagset` picks one column of CoNLL-U. `split` picks the train (the default), dev or test file
    of a folder that has them.
    """
    stream = open_corpus(source, tagset=tagset, encoding=encoding, split=split)
    # Every new list is kept, so the collector would search them again and again, for nothing.
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        return Corpus(stream, stream.name, stream.licence)
    finally:
        if was_enabled:
            gc.enable()


def _read(
    files: list[Path], tagset: str | None, encoding: str, is_split: bool
) -> Iterator[Excerpt]:
    openings = limits.Openings(len(files), is_split)
    for path in files:
        name = name_of(path)
        excerpts = limits.checked(detect.read_file(path, tagset, encoding), name)
        if len(files) == 1:
            yield from excerpts
            return
        for at, excerpt in enumerate(excerpts):
            if at == 0:
                openings.add(path, excerpt)
            named = [one._replace(document=one.document or name) for one in excerpt.headings]
            yield excerpt._replace(headings=named)
