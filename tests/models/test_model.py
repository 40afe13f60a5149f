"""What every model does, whatever its method."""

import copy
import itertools
import os
import pickle
import signal
import threading
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tagger
from tagger import lattice
from tagger.document import Document
from tagger.models import flatten, lists
from tagger.models import texts as texts_module
from tagger.morphology import Lemmatizer
from tagger.words import cache
from tagger.words import features as words_module

TOLERANCE = 1e-9


def fresh(model):
    return pickle.loads(pickle.dumps(model))


def test_all_interfaces_agree(model, sentences):
    tags = model.predict(sentences)
    pairs = [list(zip(words, row, strict=True)) for words, row in zip(sentences, tags, strict=True)]
    assert model.tag_sents(iter(map(tuple, sentences))) == pairs
    assert [model.tag(words) for words in sentences] == pairs
    assert model.tag_batch(flatten(sentences)).tags == list(itertools.chain(*tags))
    assert model.predict(sentences, beam=10**12) == tags
    [tokens] = model.tag_text(" The dog barks.")
    assert [(token.text, token.tag) for token in tokens] == model.tag(["The", "dog", "barks", "."])
    assert tokens[1] == tagger.Token("dog", 5, 8, tokens[1].tag)
    assert set(pickle.loads(pickle.dumps(tokens))) == set(tokens)


def test_empty_input_gives_empty_output(model):
    assert model.tag([]) == model.predict([]) == model.tag_text(" \n") == []
    assert model.probabilities([]) == []
    assert model.predict([[], ["a"], []])[::2] == [[], []]
    assert model.nbest([], 3)[0].tags == []


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model: model.tag("Time flies"), "tag_text"),
        (lambda model: model.predict("Time flies"), "tag_text"),
        (lambda model: model.tag_sents(["Time", "flies"]), "list of words"),
        (lambda model: model.tag(["a", None]), "not None"),
        (lambda model: model.tag([("a", "DT")]), "each word to be a string"),
        (lambda model: model.tag_text(["a"]), "Use tag"),
        (lambda model: model.tag(["a"], allowed=[None, None]), "has 1 words"),
        (lambda model: model.tag(["a"], allowed=["NOPE"]), r"word 1: .* no tag 'NOPE'.* DT .* NN "),
        (lambda model: model.with_lexicon({"a": []}), "entry 'a': no tag is allowed"),
        (lambda model: model.with_lexicon("words.tsv"), "read_lexicon"),
        (lambda model: model.tag_batch([["a"], ["b"]]), "flatten"),
        (lambda model: model.with_temperature(0), "temperature is 0"),
        (lambda model: model.tag(["a"], allowed=[3]), "no tag 3"),
        (lambda model: model.nbest(["a"], 0), "nbest is 0"),
    ],
)
def test_misuse_is_refused_with_advice(models, call, message):
    with pytest.raises(tagger.InputError, match=message):
        call(models["hmm"])


@given(st.lists(st.lists(st.text(st.characters(), max_size=12), max_size=6), max_size=4))
def test_any_strings_get_tags(model, sentences):
    assert [len(tags) for tags in model.predict(sentences)] == [len(words) for words in sentences]


def test_caches_and_batch_sizes_never_change_a_result(model, sentences, monkeypatch):
    expected = fresh(model).predict(sentences)
    assert fresh(model).predict(sentences[::-1])[::-1] == expected
    monkeypatch.setattr(cache, "CACHE_BYTES", 1)
    monkeypatch.setattr(lists, "BATCH", 7)
    assert fresh(model).predict(sentences) == expected
    text = " ".join(map(" ".join, sentences))
    whole = model.tag_text(text)
    monkeypatch.setattr(texts_module, "PIECE", 50)
    assert model.tag_text(text) == whole


def test_eight_threads_give_the_single_thread_result(model, sentences):
    texts = [
        [
            [f"{word}{n % 40}x{thread}" if n % 3 else word for word in words]
            for n, words in enumerate(sentences * 4)
        ]
        for thread in range(8)
    ]
    shared = fresh(model)
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda text: [shared.tag(words) for words in text], texts))
    assert found == [fresh(model).tag_sents(text) for text in texts]


def test_spelling_variants_get_the_same_tags_and_keep_their_characters(model):
    plain = ["She", "said", '"', "the", "café", "is", "n't", "(", "open", ")", '"', "."]
    fancy = ["She", "said", "“", "the", unicodedata.normalize("NFD", "café"), "is", "n’t"]
    fancy += ["-LRB-", "open", "-RRB-", "”", "."]
    assert model.tag(fancy) == list(zip(fancy, model.predict([plain])[0], strict=True))


@pytest.mark.parametrize("method", ["hmm", "crf"])
def test_probabilities_and_nbest_describe_one_distribution(method, sample_corpus):
    model = tagger.train(sample_corpus, method=method, tagset="xpos")
    words = ["The", "zorbs", "work"]
    ranked = model.nbest(words, 10**6)
    chances = np.exp([tagging.log_prob for tagging in ranked])
    assert chances.sum() == pytest.approx(1, abs=TOLERANCE)
    assert (np.diff(chances) <= TOLERANCE).all()
    assert ranked[0].tags == model.predict([words])[0]
    for position, found in enumerate(model.probabilities(words)):
        assert next(iter(found)) == ranked[0].tags[position]
        for tag, chance in found.items():
            having = [tagging.tags[position] == tag for tagging in ranked]
            assert chance == pytest.approx(chances[having].sum(), abs=TOLERANCE)


@pytest.mark.parametrize("tagset", ["xpos", "upos"])
def test_nbest_taggings_differ_in_the_tag_set_that_is_shown(models, tagset):
    model, words = models["crf"], ["The", "zorbs", "work"]
    column, expected = model.labels.column(tagset), {}
    for states, _ in lattice.nbest(
        model.scorer.transitions, model.trellis(Document(words, [0, 3])), 10**6
    )[0]:
        expected.setdefault(tuple(column[state] for state in states))
    found = model.tag_batch(flatten([["Go"], words]), tagset=tagset, nbest=9).nbest[1]
    assert [tuple(tagging.tags) for tagging in found] == list(expected)[:9]


def test_numpy_strings_are_strings(model, sample_corpus):
    words = ["The", '"', "zorbs", '"', "work"]
    assert model.tag(np.array(words)) == model.tag(words)
    assert model.knows(np.str_("The"))
    assert tagger.train(map(np.array, sample_corpus)).tag(words[:1]) == [("The", "DT")]


def test_a_lexicon_tells_quotation_marks_apart(model):
    restricted = model.with_lexicon({"“": "NN", "”": "VB", "'": "JJ"})
    assert restricted.predict([['"', "dogs", '"', "cats", "'"]])[0][::2] == ["NN", "VB", "JJ"]


def test_any_tag_can_be_forced_and_the_model_is_left_as_it_was(model):
    words = ["The", "dog", "barks", "."]
    before = model.tag(words)
    for tagset in model.tagsets:
        for tag in model.tags(tagset):
            forced = model.tag(words, tagset=tagset, allowed=[tag, None, None, None])
            assert forced[0] == ("The", tag)
            assert model.with_lexicon({"The": [tag]}, tagset).tag(words, tagset=tagset) == forced
    assert model.tag(words) == before


@pytest.mark.parametrize("method", ["hmm", "crf"])
def test_neighbours_adjust_to_a_restriction(method):
    corpus = [[("x", "A"), ("y", "B")]] * 300 + [[("x", "C"), ("y", "D")]] * 200
    model = tagger.train(corpus, method=method)
    assert model.predict([["x", "y"]]) == [["A", "B"]]
    assert model.predict([["x", "y"]], allowed=[[None, {"D"}]]) == [["C", "D"]]
    assert copy.deepcopy(model.with_lexicon({"y": "D"})).predict([["x", "y"]]) == [["C", "D"]]


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_child_forked_while_another_thread_tags_can_tag(models, monkeypatch):
    model, inside, forked = fresh(models["hmm"]), threading.Event(), threading.Event()
    expected = fresh(model).tag(["Go", "now"])

    def slow_to_spell(word):
        inside.set()
        forked.wait(60)
        return word

    monkeypatch.setattr(words_module, "normalize", slow_to_spell)
    thread = threading.Thread(target=model.tag, args=(["The", "café’s"],))
    thread.start()
    assert inside.wait(60)
    if (child := os.fork()) == 0:
        signal.alarm(60)
        os._exit(model.tag(["Go", "now"]) != expected)
    forked.set()
    thread.join()
    assert os.waitpid(child, 0)[1] == 0


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_child_forked_while_another_thread_builds_a_part_can_build_it(monkeypatch):
    model, inside, forked = fresh(tagger.load()), threading.Event(), threading.Event()
    load = Lemmatizer.load

    def slow_in_the_thread(*arguments):
        if threading.current_thread() is thread:
            inside.set()
            forked.wait(60)
        return load(*arguments)

    def lemma():
        return model.tag_text("geese")[0][0].lemma

    monkeypatch.setattr(Lemmatizer, "load", slow_in_the_thread)
    thread = threading.Thread(target=lemma)
    thread.start()
    assert inside.wait(60)
    if (child := os.fork()) == 0:
        signal.alarm(30)
        os._exit(lemma() != "goose")
    forked.set()
    thread.join()
    assert os.waitpid(child, 0)[1] == 0


def test_an_unknown_spelling_is_looked_up_as_its_plainer_one():
    model = tagger.train([[("fine", "JJ"), ("ﬁsh", "NN"), ("fish", "VB"), ("&", "CC")]] * 3)
    assert model.predict([["ﬁne"], ["ﬁsh"], ["&amp;"]]) == [["JJ"], ["NN"], ["CC"]]
    assert model.knows("ﬁne")


def test_an_entity_for_a_quotation_mark_gets_its_direction(model):
    typed, plain = ([mark, "Go", mark] for mark in ("&quot;", '"'))
    assert model.probabilities(typed) == model.probabilities(plain)


def test_a_document_whose_words_were_changed_is_refused(models):
    document = models["hmm"].tokenizer.split("Go now. Go on.")
    document = document.replace(words=document.words[:-1])
    with pytest.raises(tagger.InputError, match="rise from 0 to its 5 words"):
        models["hmm"].tag_batch(document)


def test_restrictions_reach_words_among_asides(model):
    document = model.tokenizer.split("They **can** fish")
    tags = model.tag_batch(document, allowed=[[None, "CC", None, None, "DT"]]).tags
    assert (tags[1], tags[4]) == ("CC", "DT")
    assert model.tag_batch(document, allowed=[None]).tags == model.tag_batch(document).tags


def test_a_lexicon_matches_a_words_plainer_spelling(models):
    assert models["hmm"].with_lexicon({"fish": "CC"}).tag(["ﬁsh"]) == [("ﬁsh", "CC")]


def test_each_pair_has_its_own_word_and_tag_however_many_there_are(models):
    words = [f"w{number % 20_000}" for number in range(40_000)] + ["x" * 100, "", "the"]
    sentences = [words[start : start + 7] for start in range(0, len(words), 7)]
    for model in (models["hmm"], models["crf"]):
        for tagset in model.tagsets:
            tags = model.predict(sentences, tagset)
            expected = [list(zip(*each, strict=True)) for each in zip(sentences, tags, strict=True)]
            assert model.tag_sents(sentences, tagset=tagset) == expected
