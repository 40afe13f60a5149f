"""An invented language, small enough to learn in a moment."""

import itertools
import random

import numpy as np
import pytest

from tagger.document import Document
from tagger.morphology import FeaturePredictor, Lemmatizer

STEMS = ["".join(letters) for letters in itertools.product("bdklmst", "aiu", "klmnrt")]
SINGULAR, PLURAL = "Number=Sing", "Number=Plur"


def _document(sentences, columns=("upos", "feats", "lemma")):
    """From sentences of "word/upos/feats/lemma", or whichever columns are named."""
    rows = [[word.split("/") for word in sentence.split()] for sentence in sentences]
    flat = [row for sentence in rows for row in sentence]
    return Document(
        [row[0] for row in flat],
        np.cumsum([0, *map(len, rows)]),
        columns={name: [row[place] for row in flat] for place, name in enumerate(columns, 1)},
    )


def _sentence(draw):
    """A preposition gives its noun a case, which is unmarked. Only nouns show their number."""
    noun, adjective, verb = draw.sample(STEMS, 3)
    preposition, case = draw.choice([("po", "Case=Dat"), ("ze", "Case=Gen")])
    ending, number = draw.choice([("o", SINGULAR), ("ori", PLURAL)])
    prefix, polarity = draw.choice([("", "Polarity=Pos"), ("ne", "Polarity=Neg")])
    adverbs = ["vo/ADV/_/vo"] * draw.randrange(4)
    return " ".join(
        [
            f"{(prefix + verb).title()}es/VERB/{polarity}/{verb}ar",
            f"{preposition}/ADP/_/{preposition}",
            f"{adjective}y/ADJ/{number}/{adjective}y",
            *adverbs,
            f"{noun}{ending}/NOUN/{case}|{number}/{noun}o",
            f"{draw.choice(STEMS).title()}a/PROPN/_/_",
        ]
    )


@pytest.fixture(scope="session")
def document():
    return _document


@pytest.fixture(scope="session")
def bare():
    """Takes all but the tags from a document, since FEATS that it has would be kept."""
    return lambda document: document.replace(columns=document.tagsets)


@pytest.fixture(scope="session")
def invented():
    draw = random.Random(0)
    return [_sentence(draw) for _ in range(300)]


@pytest.fixture(scope="session")
def predictor(invented):
    return FeaturePredictor.train([_document(invented)])


@pytest.fixture(scope="session")
def lemmatizer(invented):
    return Lemmatizer.train([_document(invented)])
