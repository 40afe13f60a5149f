"""A small treebank, tiny encoders with random weights, and a model made of the two."""

import pytest

import tagger
from tests.neural.tiny_encoder import save_tiny_encoder


@pytest.fixture(scope="session")
def treebank_file(samples, tmp_path_factory):
    """The sample, with FEATS and lemmas by simple rules. The FEATS do not follow from the tags."""
    lines = []
    for line in (samples / "sample.conllu").read_text(encoding="utf-8").splitlines():
        cells = line.split("\t")
        if cells[0].isdigit():
            cells[2] = cells[1].lower().removesuffix("s" * (cells[4] == "NNS"))
            if cells[3] in ("NOUN", "DET"):
                cells[5] = "Gender=Fem" if len(cells[1]) % 2 else "Gender=Masc"
        lines.append("\t".join(cells) + "\n")
    path = tmp_path_factory.mktemp("treebank") / "treebank.conllu"
    path.write_text("".join(lines), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def treebank(treebank_file):
    return tagger.read_corpus(treebank_file)


@pytest.fixture(scope="session")
def make_encoder(tmp_path_factory, sentences):
    """`make_encoder(seed)` saves an encoder that reads 20 pieces at once, and gives its folder."""

    def make(seed=0, family="xlm-roberta"):
        return save_tiny_encoder(tmp_path_factory.mktemp("encoder"), sentences, seed, family)

    return make


@pytest.fixture(scope="session")
def encoder(make_encoder):
    return make_encoder()


@pytest.fixture(scope="session")
def neural_model(treebank, encoder):
    return tagger.train(treebank, method="neural", encoder=encoder, epochs=15)


@pytest.fixture(autouse=True)
def no_chosen_encoder(monkeypatch):
    monkeypatch.delenv("TAGGER_ENCODER", raising=False)
