"""Reading NLTK's tagged corpora by name, such as `brown` or `treebank:train`."""

import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from tagger.document import Document
from tagger.errors import CorpusNotFoundError, InputError
from tagger.formats.corpora.brackets import TRACE, read_trees, unescape
from tagger.formats.streams import Piece
from tagger.sentences import PLAIN_TAGS, DocumentBuilder

# The splits go by the numbers of the wsj_NNNN files, so that no document is in two.
TREEBANK_SPLITS = {"train": range(1, 140), "dev": range(140, 160), "test": range(160, 200)}
# In these, a file's name begins with its language.
_MULTILINGUAL = ("conll2002", "conll2007", "indian", "mte_teip5", "universal_treebanks")
LICENCES = {
    "brown": "non-commercial use",
    "masc_tagged": "any use (MASC, Open American National Corpus)",
    "treebank": "LDC, non-commercial use",
}


def licence_of(source: str) -> str:
    """Return the terms of a corpus, as far as they are known here."""
    return LICENCES.get(source.partition(":")[0], "see NLTK's README for this corpus")


def find(source: str) -> tuple[Any, list[str]]:
    """Return NLTK's reader for a name, and the files that the name selects."""
    loaders = import_module("nltk.corpus")  # It is slow to import, and seldom needed.

    name, _, split = source.partition(":")
    reader = vars(loaders).get(name)
    if not isinstance(reader, loaders.LazyCorpusLoader | loaders.CorpusReader):
        raise CorpusNotFoundError(
            f"{source}: there is no such file, folder or NLTK corpus. Check the spelling."
        )
    with _explaining_failure(name):
        files = list(reader.fileids())
    if not hasattr(reader, "tagged_sents"):
        raise InputError(f"NLTK's corpus {name!r} has no tagged sentences. Try treebank or brown.")
    if name == "treebank" and split in TREEBANK_SPLITS:
        return reader, [file for file in files if int(file[4:8]) in TREEBANK_SPLITS[split]]
    # conll2000 has test.txt, and conll2002 has esp.train.
    chosen = [file for file in files if not split or set(split.split(".")) <= set(_parts(file))]
    if not chosen:
        remedy = "Use train, dev or test" if name == "treebank" else f"Name it as {name!r}"
        raise InputError(f"NLTK's corpus {name!r} has no split {split!r}. {remedy}.")
    if name in _MULTILINGUAL and len(languages := sorted(set(map(_language, chosen)))) > 1:
        example = ".".join(filter(None, [languages[0], split]))
        raise InputError(
            f"NLTK's corpus {name!r} has several languages: {', '.join(languages)}. "
            f"Choose one, as in {name}:{example}."
        )
    return reader, chosen


def read(source: str, reader: Any, files: list[str]) -> Iterator[Document]:
    """Yield the sentences, without traces or the stray items that lack a word or a tag."""
    name = source.partition(":")[0]
    builder = DocumentBuilder()
    with _explaining_failure(name):
        for file in files:
            builder.mark("file", file)
            builder.mark("document", file)
            if name == "treebank":  # NLTK would build each tree, which takes ten times as long.
                yield from read_trees([Piece(reader.raw(file), file)], file, builder)
                continue
            for pairs in reader.tagged_sents(file):
                if not all(isinstance(pair, tuple) and len(pair) == 2 for pair in pairs):
                    raise InputError(
                        f"NLTK's corpus {name!r} tags chunks, not single words, so it cannot be "
                        "learned or scored. Try treebank or brown."
                    )
                kept = [(word, tag) for word, tag in pairs if word and tag and tag != TRACE]
                words, tags = [unescape(word) for word, _ in kept], [tag for _, tag in kept]
                builder.add(words, {PLAIN_TAGS: tags})
                if builder.is_full:
                    yield builder.take()
    yield from builder.rest()


def _parts(file: str) -> list[str]:
    return re.split(r"[./-]", file)


def _language(file: str) -> str:
    """Return the first part of a file's name, after the prefixes that two of the corpora have."""
    return next(part for part in _parts(file) if part not in ("ch", "std", "oana"))


@contextmanager
def _explaining_failure(name: str) -> Iterator[None]:
    """Tell a corpus that is missing from one that is there, which a download would not mend."""
    try:
        yield
    except (BadZipFile, EOFError, LookupError, OSError, zlib.error) as error:
        folders = [Path(folder, "corpora") for folder in import_module("nltk.data").path]
        places = [folder / f"{name}{suffix}" for folder in folders for suffix in ("", ".zip")]
        download = f"`python -m nltk.downloader {name}`"
        if found := next(filter(os.path.exists, places), None):
            cause = "NLTK cannot use it" if isinstance(error, LookupError) else error
            raise InputError(
                f"{found} is damaged or unreadable ({cause}). Delete it, then run {download}."
            ) from None
        raise CorpusNotFoundError(
            f"NLTK's corpus {name!r} is not on this computer. Get it with {download}, or set "
            f"NLTK_DATA to the folder that has corpora/{name}.zip."
        ) from None
