import pytest

from tagger.document import Document
from tagger.words.quotes import directed


def in_sentence(words, knows=None):
    sentence = Document(words, [0, len(words)])
    return directed(sentence.forms, sentence.offsets, knows=knows).tolist()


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
    assert in_sentence(words) == expected.split()


@pytest.mark.parametrize("marks", ["''", "‘’", "`'"])
def test_a_single_mark_that_closes_nothing_is_an_apostrophe(marks):
    words = ["The", marks[0], "safe", marks[1], "one", "is", "the", "boys", marks[1], "."]
    assert in_sentence(words)[1::2] == ["``", "''", "is", "boys", "."]
    assert in_sentence(words)[8] == "'"


def test_spacing_decides_in_running_text(sample_model):
    batch = sample_model.tokenizer.split_lines('so," and then we all went home for tea')
    assert directed(batch.forms, batch.offsets, (batch.starts, batch.ends))[2] == "''"


def test_an_entity_is_a_mark_unless_it_is_a_known_word():
    words = ["&quot;", "Go", "&#8221;", "&amp;"]
    assert in_sentence(words) == ["``", "Go", "''", "&amp;"]
    assert in_sentence(words, knows="&quot;".__eq__)[0] == "&quot;"
