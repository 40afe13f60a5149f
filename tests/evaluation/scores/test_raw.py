"""Scores from raw text."""

import tracemalloc

import pytest

import tagger
from tagger.sentences import Sentence, building


def sentence(tagged, **fields):
    made = Sentence(tuple(item.rsplit("/", 1)) for item in tagged.split())
    vars(made).update(fields)
    return made


def evaluate_raw(model, gold):
    return tagger.evaluate(model, gold, raw=True).raw


def score(gold):
    """A model that has learned these very sentences errs only in cutting them."""
    return evaluate_raw(tagger.train(gold * 5), gold)


def test_a_wrong_cut_costs_the_words_on_both_sides():
    result = score([sentence("the/DT dog/NN s/POS bowl/NN ./.", text="the dogs bowl.")])
    assert (result.words, result.sentences, result.tags) == ((5, 4, 3), (1, 1, 1), (5, 4, 3))
    assert result.wrong_words.top() == [("dog | s", "dogs", 1, [(1, 3)])]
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


def test_the_taggers_errors_can_be_had_apart_from_the_tokenizers():
    gold = [sentence("the/DT dog/NN s/POS bowl/NN ./.", text="the dogs bowl.")]
    result = tagger.evaluate(tagger.train(gold * 5), gold, raw=True)
    assert (result.accuracy, result.top_confusions(1)) == (0.6, [("NN", "(missed)", 1)])
    found = result.without_missed()
    assert (found.accuracy, found.tokens, found.tags) == (1, 3, (".", "DT", "NN"))


def test_a_sentence_with_right_tags_and_a_wrong_end_is_wrong():
    gold = [sentence("the/DT title/NN"), sentence("the/DT end/NN ./.")]
    result = tagger.evaluate(tagger.train(gold * 5), gold, raw=True)
    assert (result.accuracy, result.sentence_accuracy) == (1, 0)
    assert result.raw.wrong_breaks.top() == [("sentence break", "no break", 1, [(1, 3)])]


def test_a_break_inside_a_gold_sentence_is_shown():
    result = score([sentence("Stop/VB !/. Go/VB !/.")])
    assert result.wrong_breaks.top() == [("no break", "sentence break", 1, [(1, 3)])]


def test_a_word_without_a_gold_tag_counts_as_a_word_only():
    model = tagger.train([sentence("the/DT dog/NN barks/VBZ")] * 5)
    result = evaluate_raw(model, [sentence("the/DT dog/_ barks/VBZ")])
    assert (result.words, result.tags) == ((3, 3, 3), (2, 2, 2))


def test_the_size_of_the_pieces_changes_nothing(half_model, sample_corpus, monkeypatch):
    """Without their last words, many sentences run on, also from one piece into the next."""
    gold = [list(each[:-1] if index % 3 else each) for index, each in enumerate(sample_corpus)]
    for corpus in (gold, sample_corpus):
        whole = tagger.evaluate(half_model, corpus, raw=True)
        with monkeypatch.context() as patch:
            patch.setattr(building, "BATCH_WORDS", 3)
            pieces = tagger.evaluate(half_model, corpus, raw=True)
        assert pieces.to_json() == whole.to_json()
        assert pieces.raw.wrong_breaks.top() == whole.raw.wrong_breaks.top()


def test_memory_grows_only_by_a_few_numbers_for_each_word(half_model, sample_corpus, monkeypatch):
    monkeypatch.setattr(building, "BATCH_WORDS", 500)

    def peak(copies):
        tracemalloc.start()
        tagger.evaluate(half_model, sample_corpus * copies, raw=True)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(1)  # fills the model's cache
    assert peak(50) - peak(10) < 50 * 40 * sum(map(len, sample_corpus))


def test_spaces_and_invisible_characters_do_not_shift_the_alignment():
    gold = Sentence([("\ufeffthe", "DT"), ("5 000", "CD"), ("cats", "NNS")])
    gold.text = "\ufeffthe 5\u00a0000 cats"
    assert score([gold]).words == (3, 4, 2)


def test_a_sentence_that_cannot_be_seen_is_only_missed(half_model):
    result = tagger.evaluate(half_model, [[("\u200b", "NN")], [("The", "DT")]], raw=True)
    assert (result.raw.sentences, result.sentence_accuracy) == ((2, 1, 1), 0.5)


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


@pytest.mark.parametrize("option", [{"beam": 2}, {"probabilities": True}])
def test_options_that_need_gold_words_are_refused(half_model, sample_corpus, option):
    with pytest.raises(tagger.InputError, match="cannot be combined"):
        tagger.evaluate(half_model, sample_corpus, raw=True, **option)


def test_english_treebanks_are_cut_well(need_data):
    model = tagger.train(tagger.read_corpus(need_data("en_ewt"), tagset="upos")[::8])
    for name, words, sentences in [("en_ewt", 0.992, 0.86), ("en_gum", 0.996, 0.95)]:
        result = evaluate_raw(model, tagger.read_corpus(need_data(name), split="dev"))
        assert result.words.f1 > words
        assert result.sentences.f1 > sentences
