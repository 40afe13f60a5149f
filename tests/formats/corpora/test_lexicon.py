import pytest

from tagger import InputError, read_lexicon

TAGS = ("#", "NN", "NNP", "VB")


def test_entries_comments_and_repeats(tmp_path):
    path = tmp_path / "lexicon"
    path.write_bytes(
        b'\xef\xbb\xbf# my words\r\nNew York\tNNP\r\n\r\n"book"\t"NN VB"\n'
        b"# word\ttags\n# #\nbook\tVB\tNNP"
    )
    expected = {"New York": ("NNP",), "book": ("NN", "VB", "NNP"), "#": ("#",)}
    assert read_lexicon(path, TAGS) == expected


@pytest.mark.parametrize(
    ("line", "message"),
    [("book", "'book' has no tag"), ("book\tNOUN", "the model has no tag 'NOUN'.*: # NN NNP VB")],
)
def test_faults(tmp_path, line, message):
    path = tmp_path / "lexicon"
    path.write_text(f"a NN\n{line}\n")
    with pytest.raises(InputError, match=f"lexicon, line 2: {message}"):
        read_lexicon(path, TAGS)
