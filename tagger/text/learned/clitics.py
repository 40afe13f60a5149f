"""Clitics that a treebank lacks, found by their likeness to those that it has.

A treebank of news has `dit` `-il` and hardly an imperative. It does show that a pronoun after a
hyphen is a word, and that `lui` is a pronoun, which is enough for `dis` `-lui`.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

from tagger.document import Document
from tagger.text.conventions import Words
from tagger.text.learned.gold import coarse_tags
from tagger.words.spelling import normalize

FEWEST_CLITICS = 3  # with one tag, to show that its words can be clitics
MOST_WORDS = 300  # with one tag: a class with more is open, and no clitic is like all of them
LONGEST = 5  # letters


def kindred_clitics(clitics: Words, documents: Sequence[Document]) -> Words:
    """Each short word with a hyphen before it, if its tag is that of several such `clitics`."""
    if sum(clitic.startswith("-") for clitic in clitics) < FEWEST_CLITICS:
        return frozenset()
    pairs: Counter[tuple[str, str]] = Counter()
    for document in documents:
        pairs.update(zip(document.words, coarse_tags(document), strict=True))
    classes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    endings = set()  # those that the treebank leaves on their word: fourre-tout
    for (word, tag), count in pairs.items():
        plain = normalize(word).lower()
        classes[tag][plain] += count
        if plain[0] != "-" and "-" in plain:
            endings.add(plain.rpartition("-")[2])

    def takes_hyphens(words: Counter[str]) -> bool:
        both = sum(f"-{word}" in words and f"-{word}" in clitics for word in words)
        return both >= FEWEST_CLITICS and sum(count > 1 for count in words.values()) <= MOST_WORDS

    return frozenset(
        f"-{word}"
        for words in filter(takes_hyphens, classes.values())
        for word in words
        if word.isalpha() and len(word) <= LONGEST and word not in endings
    )
