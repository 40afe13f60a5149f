"""Training on a corpus in which some words have no tag."""

import numpy as np
import pytest

import tagger
from tagger.document import Document
from tagger.models import gaps

pytestmark = pytest.mark.parametrize("method", ["hmm", "crf"])


def corpus(tmp_path, *sentences):
    """Each sentence is written `form/UPOS/XPOS ...`."""
    rows = [[word.split("/") for word in sentence.split()] for sentence in sentences]
    text = "".join(
        "".join(f"{n}\t{w}\t{w}\t{u}\t{x}\t_\t_\t_\t_\t_\n" for n, (w, u, x) in enumerate(row, 1))
        + "\n"
        for row in rows
    )
    (path := tmp_path / f"{len(list(tmp_path.iterdir()))}.conllu").write_text(text)
    return tagger.read_corpus(path)


FULL = ["a/DET/DT cat/NOUN/NN runs/VERB/VBZ"] * 3


def test_any_cell_may_be_empty(method, tmp_path):
    partial = ["a/_/DT dog/_/_ naps/VERB/_", "a/_/_ Tom/_/NNP runs/_/_", "a/_/_ hen/_/_"]
    model = tagger.train(corpus(tmp_path, *FULL, *partial), method=method)
    assert "_" not in model.tags("upos") + model.tags("xpos")
    assert model.predict([["a", "dog", "naps"], ["a", "Tom", "runs"]]) == [
        ["DT", "NN", "VBZ"],
        ["DT", "NNP", "VBZ"],
    ]


def test_a_file_or_a_stream_may_have_no_tags(method, tmp_path):
    tagged, stream = corpus(tmp_path, *FULL), [[("a", "_"), ("dog", "_"), ("runs", "_")]]
    for bare in (corpus(tmp_path, "a/_/_ dog/_/_ runs/_/_"), stream):
        model = tagger.train(tagged, bare, method=method)
        assert model.knows("dog") and model.tags() == ("DT", "NN", "VBZ")


def test_corrections_may_have_no_tags(method, tmp_path):
    model = tagger.train(corpus(tmp_path, *FULL), method=method)
    continued = tagger.train(corpus(tmp_path, "a/_/_ dog/_/_ runs/_/_"), init=model)
    assert continued.labels.rows() == model.labels.rows()
    assert continued.knows("dog") == (method == "crf")  # An HMM counts no wholly guessed sentence.


def test_filling_keeps_the_other_columns(method):
    columns = {gaps.PLAIN_TAGS: ["D", "N", "D", "_"], "lemma": ["a", "cat", "a", "dog"]}
    [filled] = gaps.self_filled(
        [Document(["a", "cat", "a", "dogs"], [0, 2, 4], columns=columns)], None
    )
    assert filled.columns == columns | {gaps.PLAIN_TAGS: ["D", "N", "D", "N"]}


def test_half_the_tags_teach_as_much_as_half_the_sentences(method, need_data):
    folder = need_data("fr_sequoia")
    train, dev = (tagger.read_corpus(folder / f"fr_sequoia-ud-{n}.conllu") for n in ("test", "dev"))
    random = np.random.default_rng(0)
    holed = [[(word, tag if random.random() < 0.5 else "_") for word, tag in s] for s in train]
    halved = [list(sentence) for sentence in train[::2]]
    with_gaps, with_half = (
        tagger.evaluate(tagger.train(each, method=method), dev).accuracy for each in (holed, halved)
    )
    assert with_gaps >= with_half
