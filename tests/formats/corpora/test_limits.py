import pytest

from tagger import InputError
from tagger.document import MAX_TAGS, MAX_TOKEN_LENGTH
from tagger.formats import streams


def table(pairs):
    return "".join(f"{word}\t{tag}\n\n" for word, tag in pairs)


@pytest.mark.parametrize("sentences", [1, 3, 40])
@pytest.mark.parametrize("tagset", ["xpos", "upos"])
def test_swapped_columns_are_caught_in_a_small_corpus(read, sample_corpus, sentences, tagset):
    pairs = [
        (tag, word)
        for sentence in sample_corpus[:sentences]
        for (word, _), tag in zip(sentence, sentence.tagsets[tagset], strict=True)
    ]
    with pytest.raises(InputError, match="swapped"):
        read(table(pairs))


def test_swapped_columns_are_caught_in_any_tag_set(read):
    with pytest.raises(InputError, match="swapped: 't0' would get the tag 'w0'"):
        read(table((f"t{number % 7}", f"w{number}") for number in range(60)))


@pytest.mark.parametrize(
    "pairs",
    [
        [("IN", "ADP"), ("TO", "ADP"), ("X", "SYM")],
        [("IN", "PREP"), ("TO", "PREP")],
        [(f"w{number}", f"t{number}") for number in range(300)],
        [("heads", f"state{number}") for number in range(10)],
    ],
)
def test_odd_but_possible_corpora_are_read(read, pairs):
    assert [sentence[0] for sentence in read(table(pairs))] == pairs


@pytest.mark.parametrize(
    ("pairs", "message"),
    [
        ([(f"w{number}", f"t{number}") for number in range(MAX_TAGS + 1)], "limit of 4,096"),
        ([("a", "DT"), ("b" * (MAX_TOKEN_LENGTH + 1), "NN")], "line 3: a word is over"),
        ([("a", "_"), ("b", "_")], "tag column is empty"),
        ([(f"W{number}", f"w{number}") for number in range(50)], "repeats the words"),
    ],
)
def test_limits(read, pairs, message):
    with pytest.raises(InputError, match=message):
        read(table(pairs))


def test_a_sentence_that_never_ends_is_refused(read, monkeypatch):
    monkeypatch.setattr(streams, "MAX_PIECE_LENGTH", 100)
    with pytest.raises(InputError, match="line 2: this sentence is over the limit"):
        read("a/DT\n" + "b/NN " * 30)


def test_a_whole_text_on_one_line_is_refused_but_a_long_sequence_is_not(read):
    with pytest.raises(InputError, match=r"line 1: .* holds about 399 .*--input"):
        read("it/PRP sank/VBD ./. " * 400)
    assert len(read("it/PRP sank/VBD ./. " * 400, format="slash")[0]) == 1200
    assert len(read("a/X c/Y g/X " * 400)[0]) == 1200
