import pytest

# Each case is the text, with ¦ wherever a token ends without a space.
CASES = [
    "do¦n't ca¦n’t wo¦n't DO¦N'T I¦'d¦'ve she¦’ll James¦'s it¦`s dogs¦' can¦not Gon¦na do¦nt",
    "its lets shed well were ill o'clock ma'am O’Neil d'Artagnan",
    "rock 'n' roll in the '90s and 80's with 'em",
    "the '¦safe¦' “¦one¦” ‘¦s¦’ «¦x¦» (¦a¦) [¦b¦] _¦c¦_",
    "well¦-¦known e-mail anti-war non-U.S. once¦-¦a¦-¦day pre- and¦/¦or w/o AT&T foo_bar",
    "$¦4,250.75 €¦5 10¦% .25 1/2 3:30¦pm 5¦kg 21st 1980s US$¦20 1990¦–¦1995 10¦-¦12 x² v2.0.1",
    "2024-01-05 12/25/2020 8-May-2006 555-123-4567 02139-4307",
    "https://example.org/a_(b)?c=1&d=2#e¦, (¦www.example.org/x¦) example.com¦'s my-notes.pdf",
    "o'neil+x@mail.example.co.uk¦, <¦first.last@example.org¦> #tag @name #¦1 C++ C#",
    "fine :-) ;) :D <3 ^_^ ok¦:( a -> b",
    "👨‍👩‍👧‍👦¦👍🏽¦🇫🇷¦🇩🇪¦😀¦😀 I¦❤️¦you 1️⃣ 🏳️‍🌈",
    "a¦—¦b a¦--¦b wait¦...¦what¦…¦so *** a¦,¦b a¦;¦b",
    "cafe\u0301 co\u00adoperate naïve Ελλάδα हिन्दी می\u200cخواهم 東京¦，¦大阪",
    "Dr. J. Li¦, e.g. the U.S.¦'s Ph.D. holders¦, etc.¦, in No. 5 and Fig. S2",
]


@pytest.mark.parametrize("case", CASES)
def test_english_words(english, case):
    assert english.split(case.replace("¦", "")).words == case.replace("¦", " ").split(" ")


@pytest.mark.parametrize("gap", ["\t", "\u00a0", "\u2009", "\u3000", "\u200b", "\0", "\x1b", "\f"])
def test_any_space_or_control_character_parts_words(english, gap):
    assert english.split(f"\ufeffone{gap}two{gap}").words == ["one", "two"]


def test_words_that_share_a_fingerprint_stay_apart(english):
    words = ["stare", "share", "Share", "snare"] * 1000
    assert english.split(" ".join(words)).words == words


def test_the_words_of_a_contraction_are_one_range(english):
    document = english.split("I'd've gone, but Kim’s well-known dog cannot. U.S.'s 5kg")
    found = [document.words[first:last] for first, last in document.ranges]
    assert found == [["I", "'d", "'ve"], ["Kim", "’s"], ["can", "not"], ["U.S.", "'s"]]
