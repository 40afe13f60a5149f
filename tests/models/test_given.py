"""With `keep`, the values that a Document already has stay, and guide the others."""

import tagger
from tagger.document import Document


def kept(words, options=(), **columns):
    columns = {name: values.split() for name, values in columns.items()}
    document = Document(words.split(), [0, len(words.split())], columns=columns, **dict(options))
    return tagger.load().tag_batch(
        document, keep=True, columns=["feats", "lemma"], probabilities=True, nbest=2
    )


def test_a_tag_guides_its_neighbours_and_the_other_columns():
    assert kept("Time flies").tags == ["NN", "VBZ"]
    tagged = kept("Time flies", upos="VERB _")
    assert tagged.tags == ["VB", "NNS"]
    assert kept("the rose", xpos="_ VBD").columns["lemma"] == ["the", "rise"]


def test_feats_and_lemmas_stay_and_their_gaps_are_filled():
    tagged = kept("Geese flew", lemma="Anser _", feats="_ Tense=Fut")
    assert tagged.columns["lemma"][0] == "Anser" and tagged.columns["lemma"][1] != "_"
    assert tagged.columns["feats"] == ["Number=Plur", "Tense=Fut"]


def test_a_tag_that_the_model_lacks_stays_everywhere():
    tagged = kept("They can fish", xpos="_ OWN _")
    assert (tagged.tags[1], tagged.probabilities[1], tagged.alternatives[1]) == ("OWN", 1, ())
    assert [tagging.tags[1] for tagging in tagged.nbest[0]] == ["OWN", "OWN"]


def test_a_pair_of_tags_that_the_model_lacks_stays():
    tagged = kept("the dog", xpos="DT _", upos="VERB _")
    assert (tagged.columns["xpos"][0], tagged.columns["upos"]) == ("DT", ["VERB", "NOUN"])


def test_values_stay_among_asides():
    assert kept("* can *", {"asides": [0, 2]}, xpos="SYM NN _").tags[:2] == ["SYM", "NN"]


def test_without_keep_the_values_are_replaced():
    document = Document(["the"], [0, 1], columns={"xpos": ["NN"], "lemma": ["x"]})
    assert tagger.load().tag_batch(document).columns == {"xpos": ["DT"], "upos": ["DET"]}
