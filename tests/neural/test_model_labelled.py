"""The comment that marks a neural model's sentences, and what training makes of it."""

import pytest

import tagger
from tagger.sentences import documents_of

MARK = "# model_labelled = yes\n"


@pytest.fixture
def blocks(samples):
    """The sample's sentences, as CoNLL-U."""
    text = (samples / "sample.conllu").read_text(encoding="utf-8")
    return [block + "\n\n" for block in text.strip().split("\n\n")]


@pytest.mark.parametrize("marked", [range(40), range(20, 40), range(0, 40, 3)])
def test_the_mark_stays_with_its_sentence(blocks, sample_corpus, tmp_path, marked):
    path = tmp_path / "mixed.conllu"
    path.write_text("".join(MARK * (n in marked) + b for n, b in enumerate(blocks)), "utf-8")
    corpus = tagger.read_corpus(path)
    assert [n for n, sentence in enumerate(corpus) if sentence.is_model_labelled] == list(marked)
    assert corpus == sample_corpus
    for name in "text", "morphology", "document", "multiwords":
        assert [getattr(one, name) for one in corpus] == [getattr(x, name) for x in sample_corpus]
    counts = [len(one.offsets) - 1 for one in documents_of(corpus) if one.is_model_labelled]
    assert sum(counts) == len(marked)


def test_the_mark_can_be_turned_off(blocks, tmp_path):
    path = tmp_path / "corrected.conllu"
    path.write_text(MARK.replace("yes", "no") + blocks[0] + MARK + blocks[1], "utf-8")
    assert [one.is_model_labelled for one in tagger.read_corpus(path)] == [False, True]
