"""A dictionary as evidence for lemmas and FEATS."""

import random

import pytest

from tagger.morphology import FeaturePredictor, Lemmatizer
from tagger.words.dictionary import Dictionary

_draw = random.Random(0)
STEMS = sorted({"".join(_draw.choices("bdeiklmnou", k=6)) for _ in range(400)})
_draw.shuffle(STEMS)
SEEN, NEW = STEMS[:300], STEMS[300:]
# Nothing in a verb's letters shows its class.
LEMMAS = {stem: stem + _draw.choice(["ar", "ire"]) for stem in STEMS}


def verbs(document, stems, lemmas=LEMMAS):
    return document([f"{stem}es/VERB/_/{lemmas[stem]}" for stem in stems])


def lemma_accuracy(corpus, asked, entries):
    dictionary = Dictionary.of(entries, "test")
    trained = Lemmatizer.train([corpus], dictionary=dictionary)
    found = Lemmatizer.load(trained.saved(), dictionary).predict(asked)
    assert found == trained.predict(asked)
    return sum(map(str.__eq__, found, asked.columns["lemma"])) / len(found)


def test_its_lemma_is_a_candidate(document):
    irregular = dict(zip(STEMS, reversed(STEMS), strict=True))
    corpus, asked = (verbs(document, stems, irregular) for stems in (SEEN, NEW))
    assert lemma_accuracy(corpus, asked, [(f"{s}es", irregular[s]) for s in STEMS]) == 1


def test_a_real_word_is_preferred_to_an_invented_one(document):
    corpus, asked = verbs(document, SEEN), verbs(document, NEW)
    assert lemma_accuracy(corpus, asked, []) < 0.7
    assert lemma_accuracy(corpus, asked, [(lemma, lemma) for lemma in LEMMAS.values()]) == 1


def test_the_corpus_s_convention_outranks_the_dictionary_s(document):
    own = {stem: f"{stem}ar" for stem in STEMS}
    corpus, asked = verbs(document, SEEN, own), verbs(document, NEW, own)
    assert lemma_accuracy(corpus, asked, [(f"{stem}es", f"{stem}o") for stem in STEMS]) == 1


@pytest.mark.parametrize("route", ["compound", "participle"])
def test_it_is_followed_to_a_last_part_and_to_a_lemma_s_own_lemma(document, route):
    irregular = dict(zip(STEMS, reversed(STEMS), strict=True))
    if route == "compound":
        entries = [(f"{stem}es", lemma) for stem, lemma in irregular.items()]
        words = [f"zz{stem}es/NOUN/_/zz{irregular[stem]}" for stem in STEMS]
    else:
        entries = [(f"{stem}es", f"{stem}us") for stem in STEMS]
        entries += [(f"{stem}us", lemma) for stem, lemma in irregular.items()]
        words = [f"{stem}es/VERB/_/{irregular[stem]}" for stem in STEMS]
    assert lemma_accuracy(document(words[:300]), document(words[300:]), entries) > 0.95


def test_a_lemma_s_other_forms_show_a_new_word_s_features(document):
    genders = {stem: _draw.choice(["Fem", "Masc"]) for stem in STEMS}
    entries = [(stem, stem) for stem in STEMS]
    entries += [(stem + gender[0].lower(), stem) for stem, gender in genders.items()]
    corpus, asked = (
        document([f"{stem}/NOUN/Gender={genders[stem]}" for stem in stems], ["upos", "feats"])
        for stems in (SEEN, NEW)
    )
    dictionary = Dictionary.of(entries, "test")
    saved = FeaturePredictor.train([corpus], dictionary=dictionary).saved()
    bare = asked.replace(columns={"upos": asked.coded["upos"]})
    assert FeaturePredictor.load(saved, dictionary).predict(bare) == asked.columns["feats"]


@pytest.mark.parametrize("part", ["predictor", "lemmatizer"])
def test_a_part_that_learned_without_one_does_not_read_it(request, part, invented, document):
    part, asked = request.getfixturevalue(part), document(invented[:20], ["upos"])
    asked = asked.replace(words=[word.replace("a", "e") for word in asked.words])
    dictionary = Dictionary.of([(word, "other") for word in asked.words], "test")
    assert part.load(part.saved(), dictionary).predict(asked) == part.predict(asked)


def test_it_outweighs_a_tag_that_a_tagger_got_wrong(document):
    """It also lists every noun under a lemma that the corpus does not use."""
    entries = [(f"{stem}es", LEMMAS[stem]) for stem in STEMS]
    entries += [(f"{stem}os", f"{stem}um") for stem in STEMS]
    corpus = document([f"{s}es/VERB/_/{LEMMAS[s]} {s}os/NOUN/_/{s}os" for s in SEEN])
    asked = document([f"{stem}es/NOUN/_/{LEMMAS[stem]}" for stem in NEW])
    assert lemma_accuracy(corpus, asked, entries) > 0.9
