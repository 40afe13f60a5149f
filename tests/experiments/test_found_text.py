"""Text as it is found is tagged about as well as clean text."""

import functools

import pytest

import tagger
from experiments.found_text import STYLES, measure, restyled
from tagger.sentences import documents_of

MOST_LOST = 0.5  # points of XPOS


@pytest.fixture(scope="module")
def score(need_data):
    model, corpus = tagger.load(), tagger.read_corpus(need_data("en_ewt"), split="dev")
    return functools.cache(lambda name: measure(model, corpus, STYLES[name]))


@pytest.mark.parametrize("name", [name for name in STYLES if name != "Clean"])
def test_a_style_changes_the_text_and_hardly_the_tags(score, sample_corpus, name):
    clean, _ = restyled(documents_of(sample_corpus), STYLES["Clean"])
    assert restyled(documents_of(sample_corpus), STYLES[name])[0] != clean
    assert score(name) >= score("Clean") - MOST_LOST > 90
