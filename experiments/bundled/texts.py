"""The raw text that the teacher labels. Every source's licence allows commercial use.

FrameNet and MASC both include Wall Street Journal articles from the Penn Treebank. Those are left
out, and MASC's own tags are ignored.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple
from xml.etree import ElementTree

import corpora

_FRAMENET = "{http://framenet.icsi.berkeley.edu}"


class Source(NamedTuple):
    name: str
    licence: str
    package: str
    """Its name in `corpora` and in NLTK."""
    passages: Callable[[Any], Iterator[str]]
    """From NLTK's pointer to the package, passages of one or more sentences."""


def _files(root: Any, pattern: str) -> Iterator[tuple[str, str]]:
    from nltk.corpus.reader.util import find_corpus_fileids

    for name in find_corpus_fileids(root, pattern):
        if "wsj" not in name and "PropBank" not in name:
            with root.join(name).open() as stream:
                yield name, stream.read().decode("utf-8", "replace")


def _framenet(root: Any) -> Iterator[str]:
    for name, document in _files(root, r"(lu|fulltext)/.*\.xml"):
        for sentence in ElementTree.fromstring(document).iter(f"{_FRAMENET}sentence"):
            # A lexical unit's file repeats sentences of the full texts, and marks them so.
            if name.startswith("fulltext") or "corpID" not in sentence.attrib:
                yield re.sub("`+|''", '"', sentence.findtext(f"{_FRAMENET}text", ""))


def _masc(root: Any) -> Iterator[str]:
    for _, document in _files(root, r"(spoken|written)/.*\.txt"):
        yield re.sub(r"_[^_\s]+(?=\s|$)", "", document)


def _wordnet_examples(root: Any) -> Iterator[str]:
    for _, document in _files(root, r"data\..*"):
        yield from re.findall(r'[;:] "([^"\n]+)"', document)


def _wordnet_definitions(root: Any) -> Iterator[str]:
    for _, document in _files(root, r"data\.noun"):
        yield from re.findall(r'\| ([^"\n]{60,}?)(?:; "| *$)', document, re.MULTILINE)


def _plain(root: Any) -> Iterator[str]:
    for _, document in _files(root, r".*\.txt"):
        yield from document.splitlines()


def _product_reviews(root: Any) -> Iterator[str]:
    for name, document in _files(root, r".*\.txt"):
        if "readme" not in name.lower():
            yield from re.findall(r"##(.*)", document)


SOURCES = (
    Source("MASC", "any use", "masc_tagged", _masc),
    Source("WordNet examples", "WordNet 3.0 licence", "wordnet", _wordnet_examples),
    Source("FrameNet 1.7", "CC BY 3.0", "framenet_v17", _framenet),
    Source("State of the Union addresses", "public domain", "state_union", _plain),
    Source("WordNet definitions", "WordNet 3.0 licence", "wordnet", _wordnet_definitions),
    Source("Hu and Liu's product reviews", "CC BY 4.0", "product_reviews_2", _product_reviews),
)


def passages(source: Source) -> list[str]:
    """The distinct passages of a source, which is downloaded if need be."""
    import nltk

    corpora.fetch(source.package)
    try:
        root = nltk.data.find(f"corpora/{source.package}")
    except LookupError:
        root = nltk.data.find(f"corpora/{source.package}.zip/{source.package}/")
    return list(dict.fromkeys(source.passages(root)))
