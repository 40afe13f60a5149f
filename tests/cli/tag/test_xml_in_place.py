"""`tagger tag --format xml`."""

import re
from xml.etree import ElementTree

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tagger.formats import streams

WORDS = [
    "The ferry",
    "e",
    ". ",
    "Go!",
    " ",
    "\r\n",
    "\n\n",
    "&amp;",
    "&#233;",
    "北京。",
    "don't",
    "a-",
]
EMPTY = ["<lb/>", '<lb break="no"/>', '<pb n="1>0" />', "<!-- a <b> -->", "<?page 2?>", "<p/>"]
NAMES = "p hi div s w pc mine said l note choice reg orig fw title"
ADDED = re.compile(r"<(/?)([sw])\b([^>]*)>")

trees = st.recursive(
    st.sampled_from(WORDS) | st.sampled_from(WORDS + EMPTY),
    lambda inner: st.tuples(st.sampled_from(NAMES.split()), st.lists(inner, max_size=5)).map(
        lambda node: f"<{node[0]} own='&lt;'>{''.join(node[1])}</{node[0]}>"
    ),
    max_leaves=30,
)


def without_additions(written):
    """Take out our elements, and our attributes from the input's own, which all have `own`."""
    is_own = []

    def undone(tag):
        if tag[1]:
            return tag[0] * is_own.pop()
        is_own.append("own=" in tag[3])
        return f"<{tag[2]} own='&lt;'>" * is_own[-1]

    return re.sub(r"<pc [^>]*>", "<pc own='&lt;'>", ADDED.sub(undone, written))


def untagged_text(element):
    """The text that is in no token and in no element that is skipped."""
    if element.tag in ("w", "pc", "fw", "choice"):
        return ""
    parts = [untagged_text(child) + (child.tail or "") for child in element]
    return "".join([element.text or "", *parts]).strip()


@pytest.fixture
def tagged(run):
    def tagged(text, *options):
        return run("--input", "xml", "--format", "xml", *options, stdin=text.encode())

    return tagged


@pytest.fixture
def outline(tagged):
    """The output with [ ] for each sentence and { } for each word, and no values."""

    def outline(text, *options):
        written = tagged(f"<p>{text}</p>", "--columns", "form", *options)[3:-4]
        for tag, mark in {"<s>": "[", "</s>": "]", "<w>": "{", "</w>": "}"}.items():
            written = written.replace(tag, mark)
        return re.sub(
            r'<([sw]) part="(.)">', lambda tag: "[{"[tag[1] == "w"] + tag[2] + ":", written
        )

    return outline


@settings(suppress_health_check=list(HealthCheck), max_examples=150)
@given(st.lists(trees, max_size=5))
def test_removing_what_was_added_gives_back_the_input(tagged, monkeypatch, parts):
    text = f'<?xml version="1.0" encoding="utf-8"?>\n<root>{"".join(parts)}</root>\n'
    written = tagged(text)
    assert without_additions(written) == text
    root = ElementTree.fromstring(written.encode())
    assert untagged_text(root) == ""
    for word in root.iter("w"):
        assert "own" in word.attrib or "".join(word.itertext()).strip()
    with monkeypatch.context() as patch:
        patch.setattr(streams, "CHUNK_BYTES", 9)
        assert tagged(text) == written


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We sail. Go!", "[{We} {sail}{.}] [{Go}{!}]"),
        ("<hi>T</hi>he <i>ferry</i>", "[{<hi>T</hi>he} <i>{ferry}</i>]"),
        ("<hi>the fer</hi>ry", "[<hi>{the} {I:fer}</hi>{F:ry}]"),
        ('fer-\n<lb break="no"/>ry &amp; c', '[{fer-\n<lb break="no"/>ry} {&amp;} {c}]'),
        ("<q>Go. We</q> sail", "<q>[{Go}{.}] [I:{We}]</q> [F:{sail}]"),
        (
            "<l>We sail</l><l>at</l><l>noon</l>",
            "<l>[I:{We} {sail}]</l><l>[M:{at}]</l><l>[F:{noon}]</l>",
        ),
        ("We<note>Go. Stop.</note> sail.", "[{We}<note>[{Go}{.}] [{Stop}{.}]</note> {sail}{.}]"),
        ("We <fw>Page 3.</fw> sail", "[{We} <fw>Page 3.</fw> {sail}]"),
        (
            "<choice><sic>teh</sic><corr>the</corr></choice>",
            "[<choice><sic>teh</sic><corr>{the}</corr></choice>]",
        ),
        ('<s n="1">Go. <w n="2">San Remo</w></s>', '<s n="1">{Go}{.} <w n="2">San Remo}]'),
        (
            "<![CDATA[a < b]]><script><![CDATA[<]]></script>",
            "[{a} {&lt;} {b}]<script><![CDATA[<]]></script>",
        ),
        ("caf&eacute;", "[{café}]"),
    ],
)
def test_where_the_elements_go(outline, text, expected):
    assert outline(text) == expected


def test_more_elements_can_be_skipped(outline):
    text = "We <del>sank</del> sail<note>Go.</note> on"
    assert (
        outline(text, "--skip", "del,note") == "[{We} <del>sank</del> {sail}<note>Go.</note> {on}]"
    )


def test_the_header_is_skipped_unless_it_is_named(tagged):
    text = "<TEI><teiHeader><title>Go</title></teiHeader><text>Stop</text></TEI>"
    assert tagged(text).count("<w ") == 1
    assert tagged(text, "--blocks", "teiHeader").count("<w ") == 2


def test_words_get_their_values(tagged):
    written = tagged("<p>Geese flew</p>", "-m", "bundled", "--tagset", "upos", "--probabilities")
    geese = ElementTree.fromstring(written).find("s/w").attrib
    assert 0.5 < float(geese.pop("cert")) <= 1
    assert geese == {"lemma": "goose", "pos": "NOUN", "msd": "Number=Plur"}


def test_own_words_get_attributes_and_are_not_cut(tagged):
    written = tagged("<p><w n='1' pos='old'>We</w> <w>can't</w><pc>!</pc></p>", "-m", "bundled")
    tokens = [
        (one.text, one.get("pos"), one.get("norm")) for one in ElementTree.fromstring(written)[0]
    ]
    assert tokens == [("We", "PRP", None), ("can't", "MD+RB", "ca+n't"), ("!", ".", None)]
    assert "<w n='1' lemma=\"we\"" in written


@pytest.mark.parametrize(
    "text",
    [
        "<lg><l>I came. <hi>I sa</hi>w</l><l>the<note>Far.</note> sea.</l></lg>",
        "<p>I <w>can't</w> go.</p>",
        "<html><p><b>It</b> costs <s>ten</s> five. Come.</p></html>",
    ],
)
def test_tagging_the_output_again_changes_nothing(tagged, text):
    once = tagged(text, "-m", "bundled")
    assert tagged(once, "-m", "bundled") == once


def test_the_output_keeps_the_spacing_of_the_text(run, tagged):
    written = tagged("<p>We didn't (<hi>yet</hi>) go,<lb/>Li.</p>")
    conllu = run("--input", "xml", "--format", "conllu", stdin=written)
    assert "# text = We didn't (yet) go, Li.\n" in conllu


def test_the_title_of_a_web_page_is_a_block(tagged):
    written = tagged("<html><head><title>Go</title></head></html>", "--columns", "form")
    assert "<title><s><w>Go</w></s></title>" in written


def test_new_elements_are_in_the_namespace_of_tei(tagged):
    written = tagged('<t:TEI xmlns:t="http://www.tei-c.org/ns/1.0"><t:p>Go</t:p></t:TEI>')
    names = [one.tag.partition("}")[2] for one in ElementTree.fromstring(written).iter()]
    assert names == ["TEI", "p", "s", "w"]


def test_the_name_of_the_output_chooses_the_format(run, tmp_path):
    (tmp_path / "a.xml").write_text("<p>Go</p>")
    run("a.xml", "-o", "b.xml", "--jobs", 2)
    assert (tmp_path / "b.xml").read_text().startswith("<p><s><w ")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a.xml", "b.xml"], "--output-dir"),
        (["a.xml", "--columns", "upos,xpos"], "one pos"),
        (["a.xml", "--input", "text"], "--input xml"),
    ],
)
def test_what_cannot_be_written_is_refused(run, tmp_path, arguments, message):
    for name in ("a.xml", "b.xml"):
        (tmp_path / name).write_text("<p>Go</p>")
    assert message in run(*arguments, "--format", "xml", status=2)


def test_values_that_are_kept_guide_the_rest(tagged):
    text = '<p><w>The</w> sun <w pos="VBD">rose</w> and <w lemma="mine" pos="ZZ">fell</w></p>'
    written = tagged(text, "-m", "bundled", "--keep")
    words = [(one.get("pos"), one.get("lemma")) for one in ElementTree.fromstring(written)[0]]
    assert words[2:] == [("VBD", "rise"), ("CC", "and"), ("ZZ", "mine")]


def test_a_kept_multiword_token_keeps_its_words(tagged):
    text = '<p><w>I</w> <w pos="VBP+TO" norm="wan+na">wanna</w> <w pos="MD">can\'t</w></p>'
    written = tagged(text, "-m", "bundled", "--keep")
    words = [(one.get("pos"), one.get("norm")) for one in ElementTree.fromstring(written)[0]]
    assert words[1:] == [("VBP+TO", "wan+na"), ("MD", None)]
