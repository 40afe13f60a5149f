"""NLTK's tagged corpora by name, such as `brown` or `treebank:train`."""

from collections.abc import Iterator
from importlib import import_module
from typing import Any

from tagger.errors import CorpusNotFoundError, InputError
from tagger.formats.brackets import TRACE, unescape
from tagger.sentences.excerpt import Heading
from tagger.sentences.gathering import Entry, plain_entry

# The numbers of the wsj_NNNN files, so that no document is in two splits.
TREEBANK_SPLITS = {"train": range(1, 140), "dev": range(140, 160), "test": range(160, 200)}
LICENCES = {
    "brown": "non-commercial use",
    "masc_tagged": "any use (MASC, Open American National Corpus)",
    "treebank": "LDC, non-commercial use",
}


def licence_of(source: str) -> str:
    """The terms of a corpus, as far as they are known here."""
    return LICENCES.get(source.partition(":")[0], "see NLTK's README for this corpus")


def find(source: str) -> tuple[Any, list[str]]:
    """Return NLTK's reader for a name, and the files that the name selects."""
    loaders = import_module("nltk.corpus")  # slow to import, so only when a corpus is named

    name, _, split = source.partition(":")
    reader = vars(loaders).get(name)
    if not isinstance(reader, loaders.LazyCorpusLoader | loaders.CorpusReader):
        raise CorpusNotFoundError(
            f"{source}: there is no such file, folder or NLTK corpus. Check the spelling."
        )
    try:
        files = list(reader.fileids())
    except LookupError:
        raise CorpusNotFoundError(
            f"NLTK's corpus {name!r} is not on this computer. Get it with `python -m "
            f"nltk.downloader {name}`, or set NLTK_DATA to the folder that has corpora/{name}.zip."
        ) from None
    if not hasattr(reader, "tagged_sents"):
        raise InputError(f"NLTK's corpus {name!r} has no tagged sentences. Try treebank or brown.")
    if not split:
        return reader, files
    if name == "treebank" and split in TREEBANK_SPLITS:
        return reader, [file for file in files if int(file[4:8]) in TREEBANK_SPLITS[split]]
    chosen = [file for file in files if split in file.split(".")]  # conll2000 has test.txt
    if not chosen:
        remedy = "Use train, dev or test" if name == "treebank" else f"Name it as {name!r}"
        raise InputError(f"NLTK's corpus {name!r} has no split {split!r}. {remedy}.")
    return reader, chosen


def read(reader: Any, files: list[str]) -> Iterator[Entry]:
    """Yield the sentences, without traces or the stray items that lack a word or a tag."""
    for file in files:
        for pairs in reader.tagged_sents(file):
            kept = [(word, tag) for word, tag in pairs if word and tag and tag != TRACE]
            words, tags = [unescape(word) for word, _ in kept], [tag for _, tag in kept]
            yield plain_entry(words, tags, Heading(file, document=file))
