"""The replacements for NLTK's functions, and the adapter, against NLTK itself."""

import inspect
import subprocess
import sys

import nltk
import numpy as np
import pytest

import tagger
from tagger.integrations.nltk import NltkTagger
from tagger.integrations.nltk_functions import _follow_nltk
from tagger.tagsets import PENN_TO_NLTK

WORDS = ["She", "wants", "to", "sell", "two", "boats", "."]


@pytest.mark.parametrize("name", ["pos_tag", "pos_tag_sents"])
def test_signatures_are_nltks(name):
    ours, theirs = (inspect.signature(getattr(home, name)).parameters for home in (tagger, nltk))
    assert [(p.name, p.default) for p in ours.values()] == [
        (p.name, p.default) for p in theirs.values()
    ]


@pytest.mark.parametrize(
    ("tagset", "tags"),
    [
        (None, "PRP VBZ TO VB CD NNS ."),
        ("universal", "PRON VERB PRT VERB NUM NOUN ."),
        ("upos", "PRON VERB PART VERB NUM NOUN PUNCT"),
    ],
)
def test_tag_sets(tagset, tags):
    expected = list(zip(WORDS, tags.split(), strict=True))
    assert tagger.pos_tag(WORDS, tagset) == expected
    assert tagger.pos_tag_sents(iter([WORDS, []]), tagset=tagset) == [expected, []]


def test_the_coarse_tags_are_nltks(need_data):
    need_data("universal_tagset")
    theirs = dict(nltk.tag.tagset_mapping("en-ptb", "universal"))
    assert {tag: theirs.get(tag, ours) for tag, ours in PENN_TO_NLTK.items()} == PENN_TO_NLTK
    assert set(PENN_TO_NLTK.values()) == set(theirs.values())


def test_every_bundled_tag_has_a_coarse_one():
    assert set(tagger.load().tags()) <= set(PENN_TO_NLTK)


@pytest.mark.parametrize("arguments", [("a string",), (WORDS, "brown"), (WORDS, None, "rus")])
def test_what_cannot_be_done_is_refused(arguments):
    with pytest.raises(tagger.InputError):
        tagger.pos_tag(*arguments)


def test_pos_tag_does_not_import_nltk():
    code = (
        "import sys, tagger; tagger.pos_tag(['Go'], 'universal'); assert 'nltk' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_the_adapter_is_a_tagger(half_model, sample_corpus):
    adapter = NltkTagger(half_model)
    assert isinstance(adapter, nltk.TaggerI)
    assert adapter.accuracy(sample_corpus) == tagger.evaluate(half_model, sample_corpus).accuracy
    tree = nltk.RegexpParser("NP: {<DT><NN>}").parse(adapter.tag(["The", "ferry", "leaves"]))
    assert tree[0] == nltk.Tree("NP", [("The", "DT"), ("ferry", "NN")])


def test_as_a_backoff_it_sees_each_whole_sentence(half_model, sample_words):
    first = nltk.UnigramTagger([[("the", "MINE")]], backoff=NltkTagger(half_model))
    reused = []
    for words in sample_words:
        reused[:] = words
        expected = [(word, "MINE" if word == "the" else tag) for word, tag in half_model.tag(words)]
        assert first.tag(reused) == expected


@pytest.mark.parametrize(
    "sentence",
    [
        "She/PRP sailed/VBD to/TO Oban/NNP ;/: he/PRP flew/VBD (/( twice/RB )/) ./.",
        "To/TO me/PRP ,/, both/DT tea/NN and/CC milk/NN --/: yes/UH .../: came/VBD later/RB",
        "Seat/NN #/# 4/CD is/VBZ a/DT well/RB -/: known/VBN [/( sic/UH ]/) spot/NN",
    ],
)
def test_conventions_are_nltks(sentence):
    words, tags = zip(*(pair.rsplit("/", 1) for pair in sentence.split()), strict=True)
    marks = {"TO", ":", "(", ")", ",", "#", "DT", "RB"}
    for tag in (tagger.pos_tag, NltkTagger().tag, NltkTagger(tagger.load()).tag):
        found = [(ours, theirs) for (_, ours), theirs in zip(tag(words), tags, strict=True)]
        assert all(ours == theirs for ours, theirs in found if theirs in marks)


def test_a_chunk_grammar_for_nltk_keeps_matching():
    words = ["She", "sailed", "to", "Barra"]
    tree = nltk.RegexpParser("PP: {<TO><NNP>}").parse(tagger.pos_tag(words))
    assert tree[2] == nltk.Tree("PP", [("to", "TO"), ("Barra", "NNP")])
    assert tagger.pos_tag(words, "universal")[2] == ("to", "PRT")
    assert NltkTagger(tagset="universal").tag(words)[2] == ("to", "PRT")
    assert tagger.pos_tag(words, "xpos")[2] == tagger.load().tag(words)[2] == ("to", "IN")


def test_only_tags_that_nltk_has_are_given():
    theirs = set(PENN_TO_NLTK) - {"-LRB-", "-RRB-", "ADD", "AFX", "GW", "HYPH", "NFP", "XX"}
    pairs = [("word", tag) for tag in tagger.load().tags()]
    _follow_nltk(pairs)
    assert {tag for _, tag in pairs} <= theirs


@pytest.mark.parametrize("kind", [tuple, nltk.Text, np.array, lambda words: list(np.array(words))])
def test_any_sequence_of_strings_is_taken(kind, half_model):
    assert tagger.pos_tag(kind(WORDS)) == tagger.pos_tag(WORDS)
    assert tagger.pos_tag_sents([kind(WORDS)]) == [tagger.pos_tag(WORDS)]
    adapter = NltkTagger(half_model)
    first = nltk.UnigramTagger([[("none", "MINE")]], backoff=adapter)
    assert adapter.tag(kind(WORDS)) == first.tag(kind(WORDS)) == half_model.tag(WORDS)
