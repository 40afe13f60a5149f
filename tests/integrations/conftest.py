import pytest


@pytest.fixture(scope="session")
def sample_words(sample_corpus):
    return [[word for word, _ in sentence] for sentence in sample_corpus]


@pytest.fixture(scope="session")
def sample_tags(sample_corpus):
    return [[tag for _, tag in sentence] for sentence in sample_corpus]
