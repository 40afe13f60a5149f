import numpy as np
import pytest

import tagger
from tagger import lattice
from tagger.crf.learning import CRFTrainer
from tagger.crf.scorer import CRFScorer
from tagger.crf.training import CRFParts, NumberedCorpus, TrainingSettings
from tagger.document import Document

GRADIENT_TOLERANCE = 5e-3  # weights move in steps of 1/32, so the differences are not tiny


def test_the_gradient_matches_finite_differences():
    corpus = [[("a", "X"), ("b", "Y"), ("a", "Z")], [("b", "Z"), ("c", "X")]]
    trained = tagger.train(corpus, method="crf", epochs=1).scorer
    random = np.random.default_rng(0)
    weights = random.integers(-6, 7, len(trained.parameters.weights), dtype=np.int8)
    start = trained.parameters._replace(weights=weights)
    words, offsets = [*"ababc"], np.array([0, 3, 5])
    gold = np.array([0, 2, 1, 1, 0], np.int32)  # X, Z and Y, commonest first

    def loss(parameters):
        scorer = CRFScorer(trained.labels, trained.vocabulary, parameters, trained.options)
        trellis = scorer.trellis(Document(words, offsets))
        path = np.insert(gold, offsets, 3)
        score = trellis.arrays().scores.reshape(5, 3)[range(5), gold].sum()
        score += parameters.transitions[path[:-1], path[1:]].sum(dtype=float)
        return lattice.log_likelihood(scorer.transitions, trellis).sum() - score

    def slope(name, place, step):
        losses = []
        for sign in (1, -1):
            array = getattr(start, name).copy()
            array[place] += sign * step
            losses.append(loss(start._replace(**{name: array})))
        return (losses[0] - losses[1]) / (2 * step)

    # With this much damping, AdaGrad is plain gradient descent at a rate of 1/1000.
    settings = TrainingSettings(
        rate=1, transition_rate=1, damping=1e6, dropout=0, margin=0, negligible=0
    )
    moved = start._replace(weights=weights.copy(), transitions=start.transitions.copy())
    examples = NumberedCorpus(
        [*"abc"], np.array([0, 1, 0, 1, 2], np.int32), gold, offsets, np.ones(5, "f")
    )
    trainer = CRFTrainer(CRFParts(trained.labels, trained.vocabulary, moved), examples, settings, 0)
    trainer.step([0, 1], 1)

    gradient = 1000 * (weights * start.step - trainer.weights.optimizer.weights)
    touched = np.flatnonzero(gradient)
    assert len(touched) > 100
    for place in [*touched[::7], 0, 12345]:
        expected = slope("weights", place, 1) / start.step
        assert gradient[place] == pytest.approx(expected, abs=GRADIENT_TOLERANCE)
    gradient = 1000 * (start.transitions - moved.transitions)
    for place in np.ndindex(4, 4):
        expected = slope("transitions", place, 0.01)
        assert gradient[place] == pytest.approx(expected, abs=GRADIENT_TOLERANCE)


def test_the_seed_decides_the_model(sample_corpus):
    first, again, other = (
        tagger.train(sample_corpus, method="crf", seed=seed).scorer.parameters.weights
        for seed in (1, 1, 2)
    )
    assert (first == again).all()
    assert (first != other).any()


def test_dev_sentences_are_reported_on_and_set_the_temperature(sample_corpus):
    reports = []
    train, dev = sample_corpus[::2], sample_corpus[1::2]
    model = tagger.train(
        train, method="crf", epochs=3, dev=dev, report=lambda *r: reports.append(r)
    )
    plain = tagger.train(train, method="crf", epochs=3)
    assert [epoch for epoch, _ in reports] == [1, 2, 3]
    assert reports[-1][1] == pytest.approx(tagger.evaluate(model, dev).accuracy)
    assert (model.scorer.parameters.weights == plain.scorer.parameters.weights).all()
    assert model.temperature != plain.temperature


def test_init_learns_new_words_and_tags_and_keeps_the_rest(sentences):
    bundled = tagger.load()
    before = bundled.to_bytes()
    own = [
        [("We", "PRP"), (verb, "VBP"), ("the", "DT"), ("patch", "NN"), ("@bot", "USR"), (".", ".")]
        for verb in ("frob", "yeet", "lgtm")
    ] * 10
    adapted = tagger.train(own, init=bundled)
    assert adapted.tagsets == ("xpos", "upos")
    words = ["We", "yeet", "the", "patch", "@bot", "."]
    assert adapted.predict([words]) == [["PRP", "VBP", "DT", "NN", "USR", "."]]
    assert adapted.predict([words], "upos")[0][:4] == ["PRON", "VERB", "DET", "NOUN"]
    assert adapted.info["notes"].startswith("This model continues from")
    assert adapted.knows("yeet") and adapted.knows("house")
    assert len(adapted.info["corpora"]) == len(bundled.info["corpora"]) + 1
    old, new = (np.concatenate(model.predict(sentences)) for model in (bundled, adapted))
    assert (old == new).mean() > 0.97
    assert bundled.to_bytes() == before


def test_init_takes_the_tag_set_of_its_model(sample_corpus, samples):
    upos = tagger.train(sample_corpus, method="crf", tagset="upos")
    assert tagger.train(sample_corpus, init=upos).tagsets == ("upos",)
    with pytest.raises(
        tagger.InputError, match=r"has xpos tags such as DT, but the model .* has upos"
    ):
        tagger.train([[("a", "DT")]], init=upos)


def test_the_penn_sample(need_corpus):
    model = tagger.train(need_corpus("treebank:train"), method="crf")
    assert tagger.evaluate(model, need_corpus("treebank:dev")).accuracy > 0.967


def test_a_mark_that_was_seen_once_is_still_tagged_as_a_mark():
    corpus = [[("the", "DET"), (f"cat{n}", "NOUN"), (".", "PUNCT")] for n in range(50)]
    model = tagger.train([*corpus, [("(", "PUNCT")]], method="crf")
    assert model.predict([["the", "(", "."]]) == [["DET", "PUNCT", "PUNCT"]]
