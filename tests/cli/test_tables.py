"""What reaches the terminal."""

import pytest

from tagger.cli.tables import echo_table, visible


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("\x1b]0;hi\x07NN", r"\x1b]0;hi\x07NN"),
        ("a\rb\n\x7f\x9b", r"a\rb\n\x7f\x9b"),
        ("\u202eNN", r"\u202eNN"),
        ("می\u200cروم 5\u00a0000 1\\/2 名詞", "می\u200cروم 5\u00a0000 1\\/2 名詞"),
    ],
)
def test_control_characters_are_shown_and_other_text_is_kept(text, shown):
    assert visible(text) == shown


def test_a_table_is_aligned_on_what_is_shown(capsys):
    echo_table(["Tag\a", "Share", "Tokens"], [["\x1bN", 0.5, 1000], ["V", None, 1]])
    assert capsys.readouterr().out.splitlines() == [
        r"Tag\x07   Share  Tokens",
        r"\x1bN    50.00%   1,000",
        r"V           n/a       1",
        "",
    ]
