"""`tagger tag --input xml`."""

import html
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tagger.formats import streams

texts = st.lists(
    st.sampled_from(
        ["The ferry", "e", ". ", "Go!", " ", "\n", "\n\n", "&", "<", "é", "北京。", "don't"]
    ),
    max_size=5,
).map(lambda parts: html.escape("".join(parts), quote=False))
leaves = texts | st.sampled_from(["<lb/>", '<pb n="1>0" />', "<!-- a <b> -->", "<?page 2?>"])
names = st.sampled_from(["p", "hi", "div", "s", "w", "mine", "tei:note"])
trees = st.recursive(
    leaves,
    lambda inner: st.tuples(names, st.lists(inner, max_size=4)).map(
        lambda node: f'<{node[0]} a="&amp;">{"".join(node[1])}</{node[0]}>'
    ),
    max_leaves=25,
)
MARKUP = re.compile(r'<!--.*?-->|<(?:"[^"]*"|[^>])*>')


@pytest.fixture
def shown(run):
    """The output on one line, without tags."""

    def shown(text, *options):
        return run("--input", "xml", "--columns", "form", *options, stdin=text).replace("\n", " ")

    return shown


@settings(suppress_health_check=list(HealthCheck))
@given(st.lists(trees, max_size=4))
def test_every_tag_and_every_character_comes_back_in_order(run, monkeypatch, parts):
    text = f'<?xml version="1.0"?><root>{"".join(parts)}</root>'
    lines = run("--input", "xml", "--columns", "form", stdin=text).splitlines()
    tags = [line for line in lines if line[0] == "<" and line not in ("<s>", "</s>")]
    assert tags == [tag for tag in MARKUP.findall(text) if tag != "</s>"]
    words = "".join(line for line in lines if line[0] != "<")
    assert "".join(words.split()) == "".join(MARKUP.sub("", text).split())
    assert sum(line.startswith(("<s>", "<s ")) for line in lines) == lines.count("</s>")
    with monkeypatch.context() as patch:
        patch.setattr(streams, "CHUNK_BYTES", 9)
        assert run("--input", "xml", "--columns", "form", stdin=text).splitlines() == lines


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<head>Go</head><p>on</p>", "<head> <s> Go </s> </head> <p> <s> on </s> </p>"),
        (
            "<p><hi>T</hi>ime <i>flies.</i></p>",
            "<p> <s> <hi> Time </hi> <i> flies . </i> </s> </p>",
        ),
        ("<p><q>Go. Stop.</q></p>", "<p> <q> <s> Go . </s> <s> Stop . </s> </q> </p>"),
        ("<p>a\n<pb/>\nb<br/>c</p>", "<p> <s> a <pb/> b <br/> c </s> </p>"),
        ('<p>fer<lb break="no"/>ry</p>', '<p> <s> ferry </s> <lb break="no"/> </p>'),
        (
            "<doc>Go\n\non <p>and\n\non</p></doc>",
            "<doc> <s> Go </s> <s> on </s> <p> <s> and on </s> </p> </doc>",
        ),
        ('<s n="1">Go. Stop.</s>', '<s n="1"> Go . Stop . </s>'),
        (
            "<r><x>a</x><y>b <z>c</z></y></r>",
            "<r> <x> <s> a </s> </x> <y> <s> b <z> c </z> </s> </y> </r>",
        ),
        ("<p\n  a='1'>caf&eacute;&nbsp;<![CDATA[<]]></p>", "<p a='1'> <s> café &lt; </s> </p>"),
        (
            '<!DOCTYPE p SYSTEM "p.dtd" [\n<!ENTITY me "<b>Kim</b>">]><p>&me;</p>',
            '<!DOCTYPE p SYSTEM "p.dtd" [ <!ENTITY me "<b>Kim</b>">]> '
            "<p> <s> <b> Kim </b> </s> </p>",
        ),
    ],
    ids=range(10),
)
def test_where_markup_goes(shown, text, expected):
    assert shown(text) == expected + " "


def test_elements_can_be_named(shown):
    text = "<p>a <l>b</l> <note>c</note></p>"
    assert shown(text, "--format", "slash") == shown(text, "--format", "slash", "--jobs", 2)
    assert shown(text).count("<s>") == 2
    assert shown(text, "--blocks", "L").count("<s>") == 3
    assert shown(text, "--inline", "note").count("<s>") == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "iso-8859-1", "cp1252"])
def test_a_file_declares_its_own_encoding(run, tmp_path, encoding):
    name = encoding.removesuffix("-sig")
    text = f'<?xml version="1.0" encoding="{name}"?>\r\n<p>café\r\nferry</p>\r\n'
    (tmp_path / "a.xml").write_bytes(text.encode(encoding))
    expected = '<?xml version="1.0"?>\n<p>\n<s>\ncafé\nferry\n</s>\n</p>\n'
    assert run("a.xml", "--columns", "form") == expected
    assert run("a.xml", "--columns", "form", "--encoding", encoding) == expected


def doubling(use):
    entities = "".join(f'<!ENTITY e{n + 1} "&e{n}; &e{n};">' for n in range(30))
    return f'<!DOCTYPE p [<!ENTITY e0 "words">{entities}]>\n{use}'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "<p>\n <b>Go</p>",
            "line 2, column 9: this is not XML (mismatched tag: <b> is still open)",
        ),
        ("<p>R & D</p>", "line 1, column 7: this is not XML"),
        ("<p>\nGo", "line 2, column 3: the file ends inside <p>"),
        ("Just prose.", "line 1, column 1: this is not XML"),
        ("<p>&unheard;</p>", "line 1, column 4: &unheard; is declared nowhere"),
        ('<!DOCTYPE p [<!ENTITY x SYSTEM "other.txt">]><p>&x;</p>', "nothing outside the file"),
        (doubling("<p>&e30;</p>"), "line 2, column 4: its entities expand past the limit"),
        (doubling('<p a="&e30;"/>'), "expand past the limit"),
    ],
    ids=range(8),
)
def test_bad_xml_is_refused_with_its_place(run, tmp_path, text, message):
    (tmp_path / "a.xml").write_text(text)
    (tmp_path / "other.txt").write_text("ferry")
    assert message in run("a.xml", status=1)


@pytest.mark.parametrize("gap", ['<lb break="no"/>\n  ', '\n  <lb break="no"/>'])
def test_white_space_beside_a_break_inside_a_word_is_layout(run, gap):
    text = f"<p>the fer{gap}ry sank</p>"
    written = run("--input", "xml", "--format", "slash", "--columns", "form", stdin=text)
    assert written == "the ferry sank\n"


def test_a_comment_may_stand_before_several_top_elements(run):
    text = "<!-- two -->\n<doc>Go</doc><doc>Stop</doc>"
    written = run("--input", "xml", "--format", "slash", "--columns", "form", stdin=text)
    assert written == "Go\nStop\n"


def test_vertical_markup_may_span_lines_and_pieces(run):
    text = "<!-- a\n" + "b\n\n" * 50_000 + '-->\n<text id="a"\tn="1"\n m="2">\n"1,000"\n""""\n'
    comment, *lines = run("--input", "vertical", "--columns", "form", stdin=text).splitlines()
    assert comment == "<!-- a " + "b " * 50_000 + "-->"
    assert lines == ['<text id="a" n="1" m="2">', "1,000", '"', ""]
