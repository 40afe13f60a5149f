import pytest

import tagger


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
