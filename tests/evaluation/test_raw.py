import pytest

import tagger
from tagger.evaluation.raw import evaluate_raw
from tagger.sentences import Sentence


def sentence(tagged, **fields):
    made = Sentence(tuple(item.rsplit("/", 1)) for item in tagged.split())
    vars(made).update(fields)
    return made


def score(gold):
    """A model that has learned these very sentences errs only in cutting them."""
    return evaluate_raw(tagger.train(gold * 5), gold)


def test_a_wrong_cut_costs_the_words_on_both_sides():
    result = score([sentence("the/DT dog/NN s/POS bowl/NN ./.", text="the dogs bowl.")])
    assert (result.words, result.sentences, result.tags) == ((5, 4, 3), (1, 1, 1), (5, 4, 3))
    assert result.predicted == ["DT", None, None, "NN", "."]
    assert result.to_json()["words"] == pytest.approx(
        {"gold": 5, "predicted": 4, "correct": 3, "precision": 0.75, "recall": 0.6, "f1": 2 / 3}
    )


def test_a_right_word_with_a_wrong_tag():
    model = tagger.train([sentence("the/DT dog/NN barks/VBZ")] * 5)
    result = evaluate_raw(model, [[("the", "DT"), ("dog", "NN"), ("barks", "NN")]])
    assert (result.words.correct, result.tags.correct) == (3, 2)


@pytest.mark.parametrize(
    ("fields", "expected"),
    [({}, (2, 1, 0)), ({"starts_paragraph": True}, (2, 2, 2)), ({"document": "b"}, (2, 2, 2))],
)
def test_paragraphs_and_documents_are_set_apart(fields, expected):
    gold = [sentence("the/DT title/NN"), sentence("the/DT end/NN ./.", **fields)]
    assert score(gold).sentences == expected


def test_multiword_tokens_leave_their_neighbours_aligned():
    tagged = "près/ADV de/ADP les/DET lacs/NOUN à/ADP le/DET lendemain/NOUN ./PUNCT"
    result = score([sentence(tagged, text="près des lacs au lendemain.")] * 2)
    assert result.words == (16, 12, 8)
    assert result.predicted == ["ADV", None, None, "NOUN", None, None, "NOUN", "PUNCT"] * 2


def test_words_inside_a_multiword_token_match_by_spelling():
    result = score([sentence("they/PRP do/VBP not/RB go/VB", text="they don't go")])
    assert result.words == (4, 4, 3)


def test_spaces_and_invisible_characters_do_not_shift_the_alignment():
    gold = Sentence([("the", "DT"), ("5 000", "CD"), ("cats", "NNS")])
    gold.text = "\ufeffthe 5\u00a0000\u200b cats"
    assert score([gold]).words == (3, 4, 2)


def test_text_is_made_for_sentences_that_have_none():
    gold = [
        sentence("``/`` It/PRP is/VBZ n't/RB $/$ 1\\/2/CD ,/, ''/'' she/PRP said/VBD ./."),
        sentence("The/DT rest/NN -LRB-/-LRB- Ann/NNP 's/POS -RRB-/-RRB- is/VBZ ./."),
    ]
    result = score(gold)
    assert result.words.f1 == result.sentences.f1 == result.tags.f1 == 1


def test_an_empty_corpus_is_refused(sample_corpus):
    with pytest.raises(tagger.InputError, match="nothing to score"):
        evaluate_raw(tagger.train(sample_corpus), [])


def test_english_treebanks_are_cut_well(need_data):
    model = tagger.train(tagger.read_corpus(need_data("en_ewt"), tagset="upos")[::8])
    for name, words, sentences in [("en_ewt", 0.992, 0.87), ("en_gum", 0.996, 0.95)]:
        result = evaluate_raw(model, tagger.read_corpus(need_data(name), split="dev"))
        assert result.words.f1 > words
        assert result.sentences.f1 > sentences
