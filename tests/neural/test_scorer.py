"""The neural method through the interfaces that every method has."""

import copy
import multiprocessing
import pickle

import numpy as np
import pytest

import tagger
from tagger.models import flatten
from tagger.storage.part import Part

pytestmark = pytest.mark.torch
ROUNDING = 1e-4


def test_the_network_learns_the_corpus(neural_model, sample_corpus, sentences):
    scorer = neural_model.scorer
    alone = type(scorer)(scorer.crf, scorer.parameters, scorer.blend._replace(crf_weight=1e-6), {})
    path = tagger.lattice.viterbi(alone.transitions, alone.trellis(flatten(sentences))).states
    gold = [tag for sentence in sample_corpus for _, tag in sentence]
    assert np.mean(np.array(scorer.labels.column(None))[path] == gold) > 0.8


def test_the_crf_counts_fully_in_a_language_that_the_encoder_never_saw(neural_model):
    assert neural_model.scorer.blend.crf_weight == 1  # The tiny encoder has few and short pieces.


def test_a_saved_model_gives_the_same_answers(neural_model, sentences):
    loaded = pickle.loads(pickle.dumps(neural_model))
    assert loaded.annotate(sentences) == neural_model.annotate(sentences)
    assert loaded.probabilities(sentences[0]) == neural_model.probabilities(sentences[0])
    assert loaded.to_bytes() == neural_model.to_bytes()


def test_a_sentence_does_not_depend_on_its_batch(neural_model, sentences):
    batch = [*sentences[:20], [], [word for words in sentences[:9] for word in words], ["Hi"]]
    together = neural_model.tag_batch(flatten(batch), probabilities=True)
    apart = [neural_model.tag_batch(flatten([words]), probabilities=True) for words in batch]
    assert together.tags == [tag for one in apart for tag in one.tags]
    expected = [value for one in apart for value in one.probabilities]
    assert together.probabilities == pytest.approx(expected, abs=ROUNDING)


def test_chunks_and_slices_change_nothing(neural_model, sentences, monkeypatch):
    allowed = [["NN", *[None] * (len(words) - 1)] for words in sentences]
    expected = neural_model.predict(sentences, allowed=allowed)
    monkeypatch.setattr("tagger.neural.encoder.CHUNK", 30)
    monkeypatch.setattr("tagger.neural.predictor.SLICE", 7)
    fresh = tagger.Tagger.from_bytes(neural_model.to_bytes())
    assert fresh.predict(sentences, allowed=allowed) == expected


@pytest.mark.parametrize("words", [[], ["\u200b"], ["<pad>", "<s>"], ["\ud800"], ["x" * 50_000]])
def test_odd_words_are_tagged(neural_model, words):
    assert len(neural_model.tag(words)) == len(words)


def test_the_best_of_n_is_the_tagging(neural_model, sentences):
    best, second = neural_model.nbest(sentences[0], 2)
    assert best.tags == neural_model.predict(sentences[:1])[0]
    assert 0 > best.log_prob > second.log_prob


def test_a_lexicon_may_ask_for_a_tag_that_was_no_candidate(neural_model):
    model = neural_model.with_lexicon({"the": "VBZ"})
    assert model.tag(["the", "dog"])[0] == ("the", "VBZ")
    assert tagger.explain(model, ["the", "dog"]).steps[0].chosen.tags["xpos"] == "VBZ"


def test_an_explanation_adds_up(neural_model):
    for step in tagger.explain(neural_model.with_lexicon({"a": "VBZ"}), "I saw a wug.").steps:
        for candidate in step.candidates:
            assert sum(term.score for term in candidate.terms) == pytest.approx(candidate.score)


def test_a_forked_process_can_tag(neural_model, sentences):
    expected = neural_model.predict(sentences)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(neural_model.predict, [sentences]).get(60) == expected


def test_training_is_repeatable_and_leaves_torch_alone(sample_corpus, encoder):
    import torch

    def train(seed):
        options = {"encoder": encoder, "epochs": 1, "seed": seed, "columns": ()}
        model = tagger.train(sample_corpus[:9], method="neural", **options)
        return model.scorer.parameters.weights["output.weight"]

    before = torch.get_rng_state()
    with torch.no_grad():
        assert np.array_equal(train(1), train(1)) and not np.array_equal(train(1), train(2))
    assert torch.equal(torch.get_rng_state(), before)


def test_plain_tags_with_gaps_and_a_dev_corpus(encoder):
    corpus = [[("a", "D"), ("dog", "N")], [("a", "_"), ("cat", "N")], [], [("a", "D")]] * 5
    passes = []
    options = {"encoder": encoder, "epochs": 20, "report": lambda *found: passes.append(found)}
    model = tagger.train(corpus, method="neural", dev=corpus[:1], **options)
    assert model.tag(["a", "cat"]) == [("a", "D"), ("cat", "N")]
    assert passes == [(1, 1.0)] and model.columns == ("xpos",)


def test_the_dictionary_is_evidence(encoder, tmp_path):
    stems = [a + b + c for a in "bdfgk" for b in "aeiou" for c in "lmn"]
    tags = dict(zip(stems, np.random.default_rng(0).choice(["A", "B"], 75).tolist(), strict=True))
    path = tmp_path / "words.tsv"
    path.write_text("form\tlemma\txpos\n" + "".join(f"{w}\t{w}\t{t}\n" for w, t in tags.items()))
    corpus = [[pair] for pair in tags.items()]
    model = tagger.train(corpus[:60], method="neural", encoder=encoder, epochs=40, dictionary=path)
    scorer = tagger.Tagger.from_bytes(model.to_bytes()).scorer
    [run] = scorer._predictor.probabilities(stems[60:], np.arange(16))
    guesses = np.array(scorer.labels.column(None))[run.argmax(1)]
    assert sum(guesses == [*tags.values()][60:]) >= 13


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("analysis_states", lambda states: states + 1),
        ("feature_keys", lambda keys: keys[::-1]),
        ("network.output.bias", lambda bias: bias * np.float16("nan")),
    ],
)
def test_damage_is_found_on_loading(neural_model, name, change):
    part = neural_model.scorer.saved()
    damaged = Part(part.fields, {**part.arrays, name: change(part.arrays[name])})
    with pytest.raises(ValueError, match=name):
        neural_model.scorer.load(damaged, neural_model.labels, neural_model.dictionary)


def test_weights_of_another_shape_are_refused(neural_model):
    part = neural_model.scorer.saved()
    damaged = Part(part.fields, {**part.arrays, "network.mean": np.zeros(3, np.float16)})
    scorer = neural_model.scorer.load(damaged, neural_model.labels, neural_model.dictionary)
    with pytest.raises(tagger.ModelError, match="damaged"):
        scorer.trellis(flatten([["Hi"]]))


def test_the_network_gives_feats_and_lemmas_follow(neural_model, treebank, sentences):
    assert neural_model.features is None and neural_model.columns[-2:] == ("feats", "lemma")
    tokens = [token for sentence in neural_model.annotate(sentences) for token in sentence]
    for name in "feats", "lemma":
        gold = [value for sentence in treebank for value in sentence.morphology[name]]
        assert np.mean(np.array([getattr(token, name) for token in tokens]) == gold) > 0.95


def test_feats_fit_the_tag_that_the_user_chose(neural_model):
    allowed = [[None, "NN"], [None, "VB"]]
    noun, verb = neural_model.annotate([["The", "ferry"]] * 2, allowed=allowed)
    assert (noun[1].feats, verb[1].feats) == ("Gender=Fem", "_")
    listed = neural_model.with_lexicon({"ferry": [{"xpos": "NN", "feats": "Gender=Neut"}]})
    assert listed.tag_text("The *ferry* left.")[0][2].feats == "Gender=Neut"


def test_sentences_without_feats_teach_only_their_tags(treebank, encoder):
    bare = copy.deepcopy(treebank * 3)
    for sentence in bare:
        sentence.morphology = {"feats": ["_"] * len(sentence)}
    model = tagger.train([*treebank, *bare], method="neural", encoder=encoder, epochs=3)
    [tokens] = model.annotate([["The", "ferry", "."]])
    assert [token.feats for token in tokens] == ["Gender=Fem", "Gender=Fem", "_"]


def test_feats_can_be_left_out(treebank, encoder):
    model = tagger.train(treebank[:5], method="neural", encoder=encoder, epochs=1, columns="lemma")
    assert "feats" not in model.columns and model.annotate([["ferry"]])[0][0].feats is None


def test_the_real_encoder_tags_words_that_the_corpus_lacks(sample_corpus):
    """The first run downloads the encoder, which is 1.1 GB."""
    model = tagger.train(sample_corpus, method="neural", tagset="upos", columns=())
    assert model.info["options"]["encoder"] == "FacebookAI/xlm-roberta-base"
    assert model.scorer.blend.crf_weight < 1  # The encoder knows English.
    german = ["Der", "alte", "Mann", "öffnete", "die", "Tür", "."]
    expected = ["DET", "ADJ", "NOUN", "VERB", "DET", "NOUN", "PUNCT"]
    tagged = model.tag_batch(flatten([["Hi"], german, german[::-1]]), probabilities=True)
    assert sum(np.array(tagged.tags[1:8]) == expected) >= 6
    alone = model.tag_batch(flatten([german]), probabilities=True).probabilities
    assert tagged.probabilities[1:8] == pytest.approx(alone, abs=ROUNDING)


def test_a_neural_model_cannot_be_continued(neural_model, treebank):
    with pytest.raises(tagger.InputError, match="Train one on both corpora"):
        tagger.train(treebank[:2], init=neural_model)
