"""Raw text, and WordNet's word lists, from NLTK's packages.

FrameNet and MASC both include Wall Street Journal articles from the Penn Treebank. Those are left
out, and MASC's own tags are ignored.
"""

import re
from collections import Counter
from collections.abc import Iterator
from xml.etree import ElementTree

import corpora

_FRAMENET = "{http://framenet.icsi.berkeley.edu}"
_WORDNET_TAGS = {"noun": "NOUN", "verb": "VERB", "adj": "ADJ", "adv": "ADV"}


def framenet() -> Iterator[str]:
    for name, document in _files("framenet_v17", r"(lu|fulltext)/.*\.xml"):
        for sentence in ElementTree.fromstring(document).iter(f"{_FRAMENET}sentence"):
            # A lexical unit's file repeats sentences of the full texts, and marks them so.
            if name.startswith("fulltext") or "corpID" not in sentence.attrib:
                yield re.sub("`+|''", '"', sentence.findtext(f"{_FRAMENET}text", ""))


def masc() -> Iterator[str]:
    for _, document in _files("masc_tagged", r"(spoken|written)/.*\.txt"):
        yield re.sub(r"_[^_\s]+(?=\s|$)", "", document)


def wordnet_examples() -> Iterator[str]:
    for _, document in _files("wordnet", r"data\..*"):
        yield from re.findall(r'[;:] "([^"\n]+)"', document)


def wordnet_definitions() -> Iterator[str]:
    for _, document in _files("wordnet", r"data\.noun"):
        yield from re.findall(r'\| ([^"\n]{60,}?)(?:; "| *$)', document, re.MULTILINE)


def addresses() -> Iterator[str]:
    for _, document in _files("state_union", r".*\.txt"):
        yield from document.splitlines()


def product_reviews() -> Iterator[str]:
    for name, document in _files("product_reviews_2", r".*\.txt"):
        if "readme" not in name.lower():
            yield from re.findall(r"##(.*)", document)


def wordnet_lexicon() -> Iterator[tuple[str, str, str]]:
    """(form, UPOS, lemma) for each lemma and each irregular form that is a single word."""
    for part, tag in _WORDNET_TAGS.items():
        for _, index in _files("wordnet", rf"index\.{part}"):
            for lemma in re.findall(r"^([^_\s]+) ", index, re.MULTILINE):
                yield lemma, tag, lemma
        for _, exceptions in _files("wordnet", rf"{part}\.exc"):
            for form, *lemmas in map(str.split, exceptions.splitlines()):
                yield from ((form, tag, lemma) for lemma in lemmas if "_" not in form + lemma)


def wordnet_names() -> set[str]:
    """The single words that WordNet writes with a capital, such as `Viking` and `Wales`."""
    synsets = (
        line.partition("|")[0]
        for _, data in _files("wordnet", r"data\.noun")
        for line in data.splitlines()
    )
    return {name for synset in synsets for name in re.findall(r" ([A-Z][a-z]+) [\da-f] ", synset)}


def wordnet_noun_counts() -> Counter[str]:
    """How often each noun was met in WordNet's own corpus, plus 1 for each of its senses."""
    counts: Counter[str] = Counter()
    for _, listed in _files("wordnet", r"cntlist\.rev"):
        for noun, count in re.findall(r"^(\S+)%1\S* \d+ (\d+)", listed, re.MULTILINE):
            counts[noun] += int(count)
    for _, index in _files("wordnet", r"index\.noun"):
        for noun, senses in re.findall(r"^(\S+) n (\d+)", index, re.MULTILINE):
            counts[noun] += int(senses)
    return counts


def wordnet_licence() -> str:
    """The notice that must go with every copy of WordNet's data."""
    [(_, licence)] = _files("wordnet", "LICENSE")
    return " ".join(licence.split())


def _files(package: str, pattern: str) -> Iterator[tuple[str, str]]:
    """The name and text of some files of a package, which is downloaded if need be."""
    import nltk
    from nltk.corpus.reader.util import find_corpus_fileids

    corpora.fetch(package)
    try:
        root = nltk.data.find(f"corpora/{package}")
    except LookupError:
        root = nltk.data.find(f"corpora/{package}.zip/{package}/")
    for name in find_corpus_fileids(root, pattern):
        if "wsj" not in name and "PropBank" not in name:
            with root.join(name).open() as stream:
                yield name, stream.read().decode("utf-8", "replace")
