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


# Each case is the text, with ¦ wherever a token ends without a space, and ␣ for a space inside one.
FOUND = [
    "2¦cups 60¦fps 10¦kHz 3¦dB 5¦µg 2.5¦kWh 100¦Mbps 60¦W 1/2¦tsp ½¦cup 20¦m² 4¦°¦C 16¦GB 9¦V",
    "at 350¦F a 5¦A fuse 0.5¦A seat 12A Figure 2C 2nd 1980s 3D 2FA 221B 30ish 3rds 4f3a 49ers",
    "goin' lovin’ SINGIN' '¦the cabin¦' '¦Berlin¦' '¦we were runnin' late¦'",
    "it¦&#8217;s ca¦n&rsquo;t caf&eacute; AT&amp;T &quot;¦so¦&quot; 5¦&nbsp;¦km a¦&mdash;¦b",
    "1080p &amp;amp; x &lt; 5 &bogus; http://a.org/?a=1&amp;b=2 co&shy;operate wait¦&hellip;",
    '<b>¦bold¦</b>¦, <a␣href="x.html"␣class=y>¦it¦</a>¦<br␣/> <!--␣note␣--> <¦grin¦> <x>¦y¦</x>',
    "**¦Note¦:¦** *¦do¦*¦n't _¦well¦_¦-¦_¦known¦_ f**k ~~¦old¦~~",
    "the risk¦¹² and war¦³,⁴ of x² km² mol⁻¹",
    "ｄｏ¦ｎ＇ｔ Ｍｒ． Ｌｉ ３．５ 1⁄2",
]
BROKEN = [
    "infor-\r\nmation",
    "infor- \n   mation",
    "infor\xad\nmation",
    "infor¬\nmation",
    "infor- mation",
    "COMMIT-\nTEE",
    "under-\nstand",
    "diﬃ-\ncult",
    "some-\nthing¦'s",
    "anti-\nwar",
    "can-¦\nnot",
    "well¦-\n¦known",
    "Anglo¦-\n¦Saxon",
    "state¦-¦of¦-\n¦the¦-¦art",
    "pre-\n¦and",
    "1990¦-\n¦1995",
    "infor¦-\n\n¦mation",
]


@pytest.mark.parametrize("case", FOUND)
def test_words_as_they_are_found(informed, case):
    expected = [word.replace("␣", " ") for word in case.replace("¦", " ").split(" ")]
    assert informed.split(case.replace("¦", "").replace("␣", " ")).words == expected


@pytest.mark.parametrize("case", BROKEN)
def test_a_hyphen_at_the_end_of_a_line(informed, case):
    assert informed.split(case.replace("¦", "")).words == [word.strip() for word in case.split("¦")]


def test_lines_that_are_sentences_share_no_word(informed):
    assert informed.split_lines("infor-\nmation").words == ["infor", "-", "mation"]


@pytest.mark.parametrize(
    ("text", "asides"),
    [
        ("We *need* a **_good_** `plan`", "* * ** _ _ ** ` `"),
        ("<i>Go</i>&nbsp;home", "<i> </i> &nbsp;"),
        ("See [the guide](docs/a_(b).md) now", "[ ] ( docs/a_(b).md )"),
        ("## Title\n> quoted", "## >"),
        ("2 * 3 * 4, *.txt and *.csv, a_b_c, ``so'', x[i](y), ~5 to 10~", ""),
        ("*open\n\nshut*", ""),
    ],
)
def test_markup_is_set_aside(english, text, asides):
    document = english.split(text)
    assert [document.words[word] for word in document.asides] == asides.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We use .NET here", "We use .NET here"),
        ("WE LEFT .THE END", "WE LEFT . | THE END"),
        ("![map](m.png)", "![ map ] ( m.png )"),
        ("Look![map](m.png)", "Look ! [ map ] ( m.png )"),
    ],
)
def test_a_stop_that_begins_a_name_or_an_image(english, cut, text, expected):
    assert cut(english.split(text)) == expected


def test_an_old_past_tense_is_one_word(informed, cut):
    found = informed.split("She'd lov'd and call'd, as John'd say, and the dog'd bark")
    assert cut(found) == "She 'd lov'd and call'd , as John 'd say , and the dog 'd bark"


@pytest.mark.parametrize(
    "address", ["dan@example.co.il", "https://example.org/a", "www.example.org", "System.IO.File"]
)
def test_an_address_stays_whole_after_a_prefix_in_another_script(learn, address):
    hebrew = learn("הוא כתב ל - 3 אנשים .")
    assert hebrew.split(f"כתב ל-{address}.").words == ["כתב", "ל", "-", address, "."]
    assert hebrew.split("иван-да-марья@example.org").words == ["иван-да-марья@example.org"]
