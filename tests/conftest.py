"""Settings and fixtures that the tests share."""

import functools
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import tagger

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


def skip_without_data(error):
    """CI fetches the data, so a skip there would hide a test that never runs."""
    if os.environ.get("CI"):
        pytest.fail(str(error))
    pytest.skip(str(error))


@pytest.fixture(scope="session")
def samples():
    """The folder of sample files."""
    return Path(__file__).parents[1] / "corpora" / "samples"


@pytest.fixture(scope="session")
def need_corpus():
    """`need_corpus("treebank:dev")` reads an NLTK corpus, once, or skips the test."""

    @functools.cache
    def need(name):
        try:
            return tagger.read_corpus(name)
        except tagger.CorpusNotFoundError as error:
            skip_without_data(error)

    return need
