"""Finding wrong gold tags, and the words that a model is least sure of."""

import itertools

import pytest

import tagger
from experiments.suspects import plant
from tagger.evaluation.suspects import ranking
from tagger.evaluation.suspects.review import least_sure
from tagger.models import flatten, training


def toy_corpus():
    """Sentences such as "the old dog sees a cat .", each tagged rightly."""
    nouns, verbs = ["dog", "cat", "bird", "horse"], ["sees", "hears", "likes"]
    tags = ["DT", "JJ", "NN", "VBZ", "DT", "NN", "."]
    return [
        list(zip(["the", adjective, subject, verb, "a", thing, "."], tags, strict=True))
        for adjective, subject, verb, thing in itertools.product(
            ["old", "red"], nouns, verbs, nouns
        )
    ]


def test_only_the_wrong_tag_is_suspect():
    corpus = toy_corpus()
    corpus[30][2] = ("bird", "VBZ")
    (found,) = tagger.suspects([[], *corpus])
    assert found[:5] == (32, 3, "bird", "VBZ", "NN")
    assert found.probability > 0.9
    assert found.words == [word for word, _ in corpus[30]]


def test_a_phrase_labelled_in_two_ways_is_found_with_its_other_place():
    odd = [("a", "DT"), ("big", "JJ"), ("fire", "NN"), ("truck", "NN"), (".", ".")]
    corpus = [odd, *toy_corpus(), [("A", "DT"), odd[1], ("fire", "JJ"), *odd[3:], ("!", ".")], odd]
    corpus[5][0] = ("each", "NN")  # wrong, but in a phrase of its own
    (found,) = tagger.suspects(corpus, phrases=True)
    assert found[:4] == (98, 3, "fire", "JJ")
    assert found.conflict == ("A big fire truck .", "NN", 2, 1, 3, None, None)


def test_a_word_without_a_tag_is_not_suspect():
    corpus = toy_corpus()
    corpus[30][2] = ("bird", "_")
    assert tagger.suspects(corpus) == []
    assert tagger.suspects([[("a", "A"), ("b", "_")]] * 20 + [[("a", "A"), ("b", "A")]]) == []


def test_sentences_without_tags_only_count_in_the_numbering():
    blank = [[("b", "_")]] * 9
    found = tagger.suspects([[("a", "A")], *blank, [("a", "B")]])
    assert sorted(each.sentence for each in found) == [1, 11]


def test_two_sentences_are_enough():
    assert tagger.suspects([[("a", "A")], [("a", "A")]]) == []
    found = tagger.suspects([[("a", "A")], [("a", "B")]])
    assert sorted((each.gold, each.predicted) for each in found) == [("A", "B"), ("B", "A")]


@pytest.mark.parametrize(
    ("corpus", "options", "advice"),
    [
        ([[("a", "A")]], {}, "at least two"),
        (toy_corpus(), {"top": 0}, "whole number"),
        ("treebank", {}, "read_corpus"),
    ],
)
def test_bad_input_is_refused(corpus, options, advice):
    with pytest.raises(tagger.InputError, match=advice):
        tagger.suspects(corpus, **options)


def test_planted_errors_fill_the_top_places(need_data):
    corpus = tagger.read_corpus(need_data("fr_sequoia"), split="dev")
    planted = plant(corpus, seed=2)
    found = {each[:2] for each in tagger.suspects(corpus, len(planted))}
    assert len(found & planted) >= 0.8 * len(planted)


def test_the_least_sure_words_of_all_pieces(half_model, sample_corpus):
    sentences = [[word for word, _ in sentence] for sentence in sample_corpus]
    pieces = []
    for name, part in (("a.txt", sentences[:25]), ("b.txt", sentences[25:])):
        lines = [line for line, words in enumerate(part, 1) for _ in words]
        pieces.append((half_model.tag_batch(flatten(part), probabilities=True), name, lines))
    found = least_sure(pieces, 12)

    chances = sorted(chance for tagged, *_ in pieces for chance in tagged.probabilities)
    assert [each.probability for each in found] == chances[:12]
    for each in found:
        assert each.words == sentences[each.sentence - 1]
        assert each.line == each.sentence - {"a.txt": 0, "b.txt": 25}[each.file]
        tags = list(half_model.probabilities(each.words)[each.position - 1])
        assert [each.predicted, each.alternative] == tags[:2]


def test_the_crfs_get_the_wide_templates(monkeypatch):
    models = []

    def train(*corpora, **options):
        models.append(training.train(*corpora, **options))
        return models[-1]

    monkeypatch.setattr(ranking, "train", train)
    tagger.suspects(toy_corpus()[:2])
    assert set(ranking.WIDE_TEMPLATES) < set(models[0].scorer.parameters.templates)
