import re
from collections import Counter

import pytest

from tagger.text import Conventions, Tokenizer
from tagger.words.spelling import normalize


@pytest.fixture(scope="session")
def learn():
    """`learn("a b c")` is the tokenizer of a treebank with those words."""

    def learn(words):
        words = words.split() if isinstance(words, str) else words
        return Tokenizer(Conventions.learn(Counter(map(normalize, words))))

    return learn


@pytest.fixture(scope="session")
def english(learn):
    """A treebank this small teaches nothing, so the rules and lists are what is tested."""
    return learn("The cat sat on the mat .")


@pytest.fixture(scope="session")
def cut():
    """`cut(batch)` has | between sentences and a space between words."""

    def cut(batch):
        bounds = zip(batch.offsets, batch.offsets[1:], strict=False)
        return " | ".join(" ".join(batch.words[start:end]) for start, end in bounds)

    return cut


@pytest.fixture(scope="session")
def informed(need_data, learn):
    """The tokenizer of a treebank that is large enough to know the common words of English."""
    lines = (need_data("en_ewt") / "en_ewt-ud-train.conllu").read_text(encoding="utf-8")
    return learn(re.findall(r"(?m)^\d+\t([^\t]+)", lines))


@pytest.fixture(scope="session")
def sentences_of():
    """`sentences_of(tokenizer, text)` is the text of each sentence."""

    def sentences_of(tokenizer, text):
        found = tokenizer.split(text)
        bounds = zip(found.offsets, found.offsets[1:], strict=False)
        return [text[found.starts[first] : found.ends[last - 1]] for first, last in bounds]

    return sentences_of
