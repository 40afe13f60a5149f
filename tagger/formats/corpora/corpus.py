"""Opening a corpus, which is a file, a folder or one of NLTK's."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from tagger.document import TAGSETS, Document, Mark
from tagger.errors import CorpusNotFoundError, InputError, OptionError
from tagger.files import PathLike
from tagger.formats.corpora import detect, folders, nltk_corpora
from tagger.formats.corpora.layout import parse_layout
from tagger.formats.corpora.source import CorpusFile, paused_collector
from tagger.sentences import Corpus, CorpusStream

_OPENING = 1000  # Two files are copies if this many characters of their words are the same.


def open_corpus(
    source: PathLike,
    *,
    format: str | None = None,
    layout: str | Iterable[str] | None = None,
    tagset: str | None = None,
    encoding: str = "utf-8",
    split: str | None = None,
) -> CorpusStream:
    """Find a corpus, to be read in bounded memory. The arguments are those of `read_corpus`."""
    if tagset not in (None, *TAGSETS):
        raise InputError(f"there is no tag set {tagset!r}. Use xpos or upos.")
    if split not in (None, *folders.SPLITS):
        raise InputError(f"there is no split {split!r}. Use train, dev or test.")
    if format not in (None, *detect.FORMATS):
        raise OptionError(f"there is no format {format!r}. Use {', '.join(detect.FORMATS)}.")
    if layout is not None and format not in (None, *detect.TABLES):
        raise OptionError(f"a layout is for tables, and not for {format}. Leave one of them out.")
    columns = () if layout is None else parse_layout(layout)

    name, path = os.fspath(source), Path(source)
    if not (name and path.exists()):
        if not re.fullmatch(r"\w+(:[\w.]+)?", name):
            raise CorpusNotFoundError(f"{name}: there is no such file or folder. Check the path.")
        read = partial(nltk_corpora.read, name, *nltk_corpora.find(name))
        return CorpusStream(name, nltk_corpora.licence_of(name), read)

    paths, is_split = folders.corpus_files(path, split) if path.is_dir() else ([path], False)
    left_out: list[str] = []
    read = partial(
        _read, paths, lambda one: CorpusFile(one, encoding, format, columns, left_out), tagset
    )
    name = ", ".join(map(str, paths)) if is_split else name
    return CorpusStream(name, folders.licence_of(path), read, left_out)


def read_corpus(
    source: PathLike,
    *,
    format: str | None = None,
    layout: str | Iterable[str] | None = None,
    tagset: str | None = None,
    encoding: str = "utf-8",
    split: str | None = None,
) -> Corpus:
    """Read tagged sentences from a file, a folder, or an NLTK corpus such as `treebank:train`.

    `format` names the format of the files, and `layout` names the columns of a table in order, as
    in "form,lemma,_,upos". Both are needed only where the file does not make them plain. `tagset`
    picks one tag column. `split` picks the train (the default), dev or test file of a folder.
    """
    stream = open_corpus(
        source, format=format, layout=layout, tagset=tagset, encoding=encoding, split=split
    )
    with paused_collector():
        return Corpus(stream, stream.name, stream.licence)


def _read(
    paths: list[Path], open_file: Callable[[Path], CorpusFile], tagset: str | None
) -> Iterator[Document]:
    """Yield the sentences of some files. Each of several is a document, unless it marks its own."""
    openings: dict[int, Path] = {}
    for path in paths:
        file = open_file(path)
        for number, document in enumerate(detect.read_file(file, tagset)):
            if number == 0 and len(paths) > 1:
                opening = hash("".join(document.words[:_OPENING])[:_OPENING])
                _refuse_copy(path, openings.setdefault(opening, path))
                if not any(mark[:2] == (0, "document") for mark in document.marks):
                    marks = [Mark(0, "document", file.name), *document.marks]
                    document = document.replace(marks=marks)
            yield document


def _refuse_copy(path: Path, alike: Path) -> None:
    """Refuse two files that begin alike if one is named after the other, as `a - Copy` is."""
    short, long = sorted((str(one.with_suffix("")) for one in (alike, path)), key=len)
    if alike != path and long.startswith(short) and not long[len(short) :][:1].isalnum():
        raise InputError(
            f"{path}: it begins with the same words as {alike}, so one may be a copy or a "
            "tagger's output. Move that one out of the folder, or name the file to read."
        )
