import numpy as np
import pytest

import tagger


@pytest.fixture(scope="module")
def bundled():
    return tagger.load()


@pytest.mark.parametrize(
    ("text", "position", "tag"),
    [
        ("The kine are in the field .", 1, "JJ"),  # an unknown word
        ("We saw the old house .", 4, "RB"),  # a state that was no candidate
        ("I know that he left .", 2, "DT"),  # a frequent word
        ("He put the book down .", 2, "VB"),  # a word that had only ever had one tag
        ("Ask @bot about it .", 1, "USR"),  # a new tag
    ],
)
def test_one_correction_sticks_and_little_else_changes(bundled, sentences, text, position, tag):
    words = text.split()
    corrected = bundled.tag(words)
    corrected[position] = words[position], tag
    continued = tagger.train([corrected], init=bundled, columns=())
    assert continued.tag(words) == corrected
    old, new = (np.concatenate(model.predict(sentences)) for model in (bundled, continued))
    assert (old == new).mean() > 0.995


def test_a_corrected_word_is_corrected_in_other_sentences(bundled):
    corpus = [[("She", "PRP"), ("hath", "VBZ"), ("kine", "NNS")]]
    continued = tagger.train(corpus, init=bundled, columns=())
    for text in ("She hath kine .", "The kine are here .", "We fed the kine at dawn ."):
        assert ("kine", "NNS") in continued.tag(text.split())


def test_a_correction_outweighs_the_guesses_in_gaps(bundled):
    corpus = [[("The", "_"), ("kine", "NNS"), ("ate", "_")], *[[("A", "_"), ("kine", "_")]] * 3]
    continued = tagger.train(corpus, init=bundled, columns=())
    assert ("kine", "NNS") in continued.tag(["We", "fed", "the", "kine", "."])


def test_corrections_that_contradict_each_other_end(bundled):
    corpus = [[("Time", "NN"), ("flies", tag)] for tag in ("VBZ", "NNS", "VBZ")]
    assert tagger.train(corpus, init=bundled, columns=()).predict([["Time", "flies"]]) in (
        [["NN", "VBZ"]],
        [["NN", "NNS"]],
    )


def test_it_is_as_good_as_training_on_both_corpora(need_data):
    folder = need_data("fr_sequoia")
    old, dev = (tagger.read_corpus(folder / f"fr_sequoia-ud-{n}.conllu") for n in ("train", "dev"))
    new = tagger.read_corpus(need_data("ud-dev") / "fr_gsd.conllu.gz")
    first = tagger.train(old, method="crf", columns=())
    continued = tagger.train(new[:300], init=first, columns=())
    afresh = tagger.train(old, new[:300], method="crf", columns=())

    def accuracy(model, corpus):
        return tagger.evaluate(model, corpus).accuracy

    assert accuracy(continued, new[300:]) > accuracy(afresh, new[300:]) - 0.003
    assert accuracy(continued, dev) > accuracy(first, dev) - 0.005


def test_another_method_is_refused(bundled):
    with pytest.raises(tagger.InputError, match="with the method crf, not hmm"):
        tagger.train([[("a", "DT")]], init=bundled, method="hmm")
