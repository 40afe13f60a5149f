from hypothesis import example, given, settings
from hypothesis import strategies as st

from tagger.words.features import has_one_spelling
from tagger.words.spelling import normalize, respell


@settings(max_examples=500)
@given(st.text("ainIN1-.,/:'ʼ’éﬁ²жש語\u0301\u0e33*&; \\", max_size=7))
@example("goin'")
@example("-LRB-")
@example("rock'n'roll")
def test_the_quick_test_passes_only_words_that_have_no_other_spelling(word):
    assert not has_one_spelling(word) or normalize(word) == respell(word) == word


def test_ordinary_words_pass_the_quick_test():
    assert all(map(has_one_spelling, ["well-known", "don't", "3.5", "U.S.", "été", "слово"]))
