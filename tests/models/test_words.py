import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagger.models._words import WordTypes, directed, flatten


@pytest.mark.parametrize(
    "expected",
    [
        "`` Stop , '' he said , `` now . ''",
        "He said , `` It was a long and very fine day .",
        "It was a long and very fine day , '' he said .",
        "The `` new '' plan and the `` old '' one",
        "It ended there . ''",
        "The players ' coach and the bosses ' plan",
    ],
)
@pytest.mark.parametrize("marks", ['""', "“”", "””", "„“", ("``", "''")])
def test_quotation_marks_take_their_direction_from_their_place(expected, marks):
    typed = dict(zip(("``", "''"), marks, strict=True))
    words = [typed.get(word, word) for word in expected.split()]
    assert directed(flatten([words])) == expected.split()


@pytest.mark.parametrize("marks", ["''", "‘’", "`'"])
def test_a_single_mark_that_closes_nothing_is_an_apostrophe(marks):
    words = ["The", marks[0], "safe", marks[1], "one", "is", "the", "boys", marks[1], "."]
    assert directed(flatten([words]))[1::2] == ["``", "''", "is", "boys", "."]
    assert directed(flatten([words]))[8] == "'"


def test_spacing_decides_in_running_text(sample_model):
    batch = sample_model.tokenizer.split_lines('so," and then we all went home for tea')
    assert directed(batch)[2] == "''"


@given(st.lists(st.text("abé\0語😀", max_size=19), max_size=60))
def test_words_get_the_same_number_only_if_they_are_equal(words):
    numbers, new, _ = WordTypes(False).number(words, flatten([words]).offsets)
    distinct = list(dict.fromkeys(words))
    assert [words[at] for at in new] == distinct
    assert [distinct[number] for number in numbers] == words


def test_numbers_survive_growth():
    words = [f"w{number % 5000}" for number in range(10_000)]
    numbers, _, _ = WordTypes(False).number(words, flatten([words]).offsets)
    assert numbers.tolist() == [*range(5000)] * 2
