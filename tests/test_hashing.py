import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tagger.hashing import KeyTable, lasting_keys


@given(st.lists(st.integers(0, 2**64 - 1) | st.integers(0, 5), max_size=60))
def test_keys_are_numbered_as_they_first_appear(keys):
    table, distinct = KeyTable(keys), list(dict.fromkeys(keys))
    assert table.find_all(np.array(distinct, np.uint64)).tolist() == list(range(len(distinct)))
    assert table.keys().tolist() == distinct
    assert table.find_all(np.array([77], np.uint64)).tolist() == [-1] or 77 in keys


@given(st.lists(st.text("abé\0語😀", max_size=19), max_size=60))
def test_only_equal_words_share_a_key(words):
    assert len(set(lasting_keys(words).tolist())) == len(set(words))
