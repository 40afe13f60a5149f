"""Settings and fixtures that the tests share."""

import functools
import io
import os
import re

import pytest
from hypothesis import HealthCheck, settings

import corpora
import tagger
from corpora.registry import data_folder

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")

# Through the environment, so that the commands that tests start find the same data.
os.environ["NLTK_DATA"] = os.pathsep.join(
    filter(None, [os.environ.get("NLTK_DATA"), str(data_folder() / "nltk_data")])
)


def skip_without_data(error):
    """CI fetches the data, so a skip there would hide a test that never runs."""
    if os.environ.get("CI"):
        pytest.fail(str(error))
    pytest.skip(str(error))


@pytest.fixture(scope="session")
def samples():
    """The folder of sample files."""
    return corpora.SAMPLES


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


@pytest.fixture(scope="session")
def need_data():
    """`need_data("en_ewt")` is the path of a data set in the registry, or skips the test."""

    def need(name):
        try:
            return corpora.locate(name)
        except tagger.CorpusNotFoundError as error:
            skip_without_data(error)

    return need


@pytest.fixture(scope="session")
def sample_corpus(samples):
    """Forty sentences in four documents, with XPOS and UPOS."""
    return tagger.read_corpus(samples / "sample.conllu")


@pytest.fixture(scope="session")
def half_model(sample_corpus):
    """Trained on every other sentence of the sample, so it meets unknown words there."""
    return tagger.train(sample_corpus[::2])


@pytest.fixture(scope="session")
def weak_model(sample_corpus):
    return tagger.train(sample_corpus[::2], order=1, smoothing="laplace", unknown="uniform")


@pytest.fixture(scope="session")
def sample_model(sample_corpus):
    """The default HMM, trained on the sample corpus."""
    return tagger.train(sample_corpus)


@pytest.fixture(scope="session")
def sample_model_file(sample_model, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "sample.tagger"
    sample_model.save(path)
    return path


@pytest.fixture(scope="session")
def models(sample_corpus):
    """One of each kind, trained on three quarters of the sample, so that some words are new."""
    train = [sentence for number, sentence in enumerate(sample_corpus) if number % 4]
    return {
        "hmm": tagger.train(train),
        "laplace": tagger.train(train, smoothing="laplace", unknown="uniform"),
        "crf": tagger.train(train, method="crf"),
    }


@pytest.fixture(scope="session", params=["hmm", "laplace", "crf"])
def model(request, models):
    return models[request.param]


@pytest.fixture(scope="session")
def sentences(sample_corpus):
    return [[word for word, _ in sentence] for sentence in sample_corpus]


@pytest.fixture(scope="session")
def faults_of_conllu():
    """What UD's validator finds at level 2 in CoNLL-U text, once each sentence has a flat tree."""
    from udtools import Validator

    def with_tree(word):
        cells = word[0].split("\t")
        if len(cells) == 10 and cells[6] == "_":
            cells[6:8] = ["0", "root"] if cells[0] == "1" else ["1", "dep"]
        return "\t".join(cells)

    def faults(text):
        report = io.StringIO()
        validator = Validator(lang="ud", level=2, output=report)
        state = validator.validate_file_handle(
            io.StringIO(re.sub(r"(?m)^\d+\t.*", with_tree, text))
        )
        validator.validate_end(state)
        return report.getvalue().splitlines()

    return faults
