"""Choosing the sentences to correct."""

from experiments import review
from tagger.evaluation.suspects import selection
from tagger.evaluation.suspects.selection import is_doubtful, worth_correcting
from tagger.models import flatten


def tagged(*lines):
    """A word with a question mark after it has even odds, and any other is certain."""
    words = [line.split() for line in lines]
    document = flatten([[word.rstrip("?") for word in sentence] for sentence in words])
    odds = [0.5 if word.endswith("?") else 1.0 for sentence in words for word in sentence]
    return document.replace(probabilities=odds)


def chosen(documents, count):
    return [" ".join(sentence.words) for sentence in worth_correcting(documents, count)]


def test_the_most_doubt_for_each_word_comes_first():
    documents = [tagged("a b c", "d? e f g h i j k? l m"), tagged("n? o? p", "q? r s")]
    assert chosen(documents, 2) == ["n o p", "q r s"]
    assert is_doubtful(documents[1]).tolist() == [True, True, False, True, False, False]


def test_a_word_is_worth_correcting_only_once():
    assert chosen([tagged("x? y? a", "x? y? b c", "z? d e f")], 2) == ["x y a", "z d e f"]


def test_a_word_that_is_common_in_the_text_comes_before_a_rare_one():
    assert chosen([tagged("rare? a", "common? b", "common? c d e")], 1) == ["common b"]


def test_repeats_and_near_repeats_are_passed_over():
    lines = ["Order 1? has? been sent"] * 3 + ["order 2? has? been sent", "All is well"]
    assert chosen([tagged(*lines)], 5) == ["Order 1 has been sent", "All is well"]


def test_a_long_text_keeps_few_candidates_and_loses_no_good_one(monkeypatch):
    monkeypatch.setattr(selection, "_SPARE_CANDIDATES", 0)
    documents = [tagged(*(f"w{part}.{at}? a b c" for at in range(30))) for part in range(5)]
    documents.insert(2, tagged("x? y?"))
    assert len(selection._candidates(documents, 10)[0]) <= 20
    assert chosen(documents, 1) == ["x y"]
    assert chosen([], 3) == chosen([tagged()], 3) == []


def test_a_sentence_keeps_its_own_text_and_tags(half_model):
    text = "Time flies.\n\nThe zorbs, oddly, blick."
    document = half_model.tag_batch(half_model.tokenizer.split(text), probabilities=True)
    (best,) = worth_correcting([document], 1)
    assert best.text == "The zorbs, oddly, blick."
    assert [best.text[a:b] for a, b in zip(best.starts, best.ends, strict=True)] == best.words
    assert (best.tags, best.probabilities) == (document.tags[3:], document.probabilities[3:])


def test_chosen_sentences_teach_more_than_random_ones(need_data):
    need_data("ud-dev")
    random, reviewed = review.compare("sme_giella")
    assert reviewed > random + 1
