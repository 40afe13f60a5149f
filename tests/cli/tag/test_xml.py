"""`tagger tag --input xml`."""

import html
import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tagger.cli import main
from tagger.formats import streams
from tagger.formats.xml.reader import XmlReader

texts = st.lists(
    st.sampled_from(
        ["The ferry", "e", ". ", "Go!", " ", "\n", "\n\n", "&", "<", "é", "北京。", "don't"]
    ),
    max_size=5,
).map(lambda parts: html.escape("".join(parts), quote=False))
leaves = texts | st.sampled_from(["<lb/>", '<pb n="1>0" />', "<!-- a <b> -->", "<?page 2?>"])
names = st.sampled_from(["p", "hi", "div", "s", "w", "mine", "said", "l"])
trees = st.recursive(
    leaves,
    lambda inner: st.tuples(names, st.lists(inner, max_size=4)).map(
        lambda node: f'<{node[0]} a="&amp;">{"".join(node[1])}</{node[0]}>'
    ),
    max_leaves=25,
)
ADDED = re.compile(r'</?s( part=".")?>')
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
    ElementTree.fromstring("\n".join(lines))
    tags = [line for line in lines if line[0] == "<" and not ADDED.fullmatch(line)]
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


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "<lg><l>I came. I saw</l><l>the sea. It was</l><l>very</l><l>blue.</l></lg>",
            '<lg> <l> <s> I came . </s> <s part="I"> I saw </s> </l> '
            '<l> <s part="F"> the sea . </s> <s part="I"> It was </s> </l> '
            '<s part="F"> <l> very </l> <l> blue . </l> </s> </lg>',
        ),
        (
            "<p><said>Go home. It is late,</said> he said.</p>",
            '<p> <said> <s> Go home . </s> <s part="I"> It is late , </s> </said> '
            '<s part="F"> he said . </s> </p>',
        ),
    ],
    ids=["verse", "said"],
)
def test_a_sentence_that_crosses_an_element_is_in_parts(shown, text, expected):
    assert shown(text) == expected + " "
    assert shown(text, "--format", "slash") == shown(shown(text), "--format", "slash")


def test_vrt_of_records_is_well_formed(run):
    table = "id,m\u00b2,1st,a:b,\u0438,text\n1,3,a\x01,<,&,Go\x02.\n"
    written = run("--input", "csv", "--field", "text", "--format", "vrt", stdin=table)
    attributes = {"id": "1", "m2": "3", "_1st": "a\ufffd", "a_b": "<", "u0438": "&"}
    assert ElementTree.fromstring(written).attrib == attributes


def test_elements_can_be_named(shown):
    text = "<p>a <l>b</l> <item>c</item></p>"
    assert shown(text, "--format", "slash") == shown(text, "--format", "slash", "--jobs", 2)
    assert shown(text).count("<s>") == 2
    assert shown(text, "--blocks", "L").count("<s>") == 3
    assert shown(text, "--inline", "item").count("<s>") == 1


@pytest.mark.parametrize(
    ("encoding", "word"),
    [("Shift_JIS", "日本"), ("EUC-KR", "한국"), ("GB18030", "中"), ("ISO-8859-1", "café")],
)
def test_any_encoding_may_be_declared(run, tmp_path, encoding, word):
    comment = f"<!--{'<b>old</b>' * 500}-->"
    text = f'<?xml version="1.0" encoding="{encoding}"?><p>{comment}{word}</p>'
    (tmp_path / "a.xml").write_bytes(text.encode(encoding))
    lines = run("a.xml", "--columns", "form", "--format", "tsv").split()
    assert lines == ["<?xml", 'version="1.0"?>', "<p>", comment, word, "</p>"]


def test_a_file_without_text_is_passed_on_as_it_arrives():
    rows = ["<d>", *['<row a="1" b="some text"/>\n' * 2000] * 20, "</d>"]
    sizes = [len(passage.tags.texts) for passage in XmlReader("rows").passages(rows)]
    assert sum(sizes) == 40_002 and max(sizes) < 4000


def test_a_very_long_paragraph_is_passed_on_in_whole_sentences(half_model):
    chunks = ["<p>", *["The <hi>ferry &amp; crew sank.</hi> " * 2000] * 20, "</p>"]
    reader = XmlReader("long")
    found = list(reader.passages(chunks, lambda text: list(half_model.tokenizer.pieces([text]))))
    assert len(found) > 2 and "".join(passage.xml for passage in found) == "".join(chunks)
    for passage in found[:-2]:
        assert passage.text.endswith("sank.") and passage.xml.endswith("sank.</hi>")
        start = passage.text.index("& crew")
        starts, ends = passage.xml_spans(np.array([start]), np.array([start + 6]))
        assert passage.xml[starts[0] : ends[0]] == "&amp; crew"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "iso-8859-1", "cp1252"])
def test_a_file_declares_its_own_encoding(run, tmp_path, encoding):
    name = encoding.removesuffix("-sig")
    text = f'<?xml version="1.0" encoding="{name}"?>\r\n<p>café\r\nferry</p>\r\n'
    (tmp_path / "a.xml").write_bytes(text.encode(encoding))
    body = "<p>\n<s>\ncafé\nferry\n</s>\n</p>\n"
    expected = f'<?xml version="1.0"?>\n<text id="a" file="a.xml">\n{body}</text>\n'
    assert run("a.xml", "--columns", "form") == expected
    assert run("a.xml", "--columns", "form", "--encoding", encoding) == expected
    tagged = ElementTree.fromstring(run("a.xml", "--format", "xml").encode())
    assert [word.text for word in tagged.iter("w")] == ["café", "ferry"]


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


@pytest.fixture
def words(run):
    """The words of a paragraph, with | between them and a line for each sentence."""

    def words(text, *options):
        options = ("--input", "xml", "--format", "jsonl", *options)
        lines = run(*options, stdin=f"<p>{text}</p>").splitlines()
        return "\n".join("|".join(t["text"] for t in json.loads(line)["tokens"]) for line in lines)

    return words


@pytest.mark.parametrize("chunk", [3, 1000])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<subst><del>sank</del><add>sailed</add></subst>", "sank|sailed"),
        ("<ins>sailed</ins><del>sank</del>", "sailed|sank"),
        ("<name><forename>Ann</forename><surname>Li</surname></name>", "Ann|Li"),
        ("<app><lem>old</lem><rdg>cold</rdg></app>", "old|cold"),
        ("we<fw>Leaf 3</fw>sailed", "we|sailed"),
        ('fer<pb break="no"/><fw>3</fw>ry', "ferry"),
        ("<a>cafe\u0301</a><a>maps</a>", "cafe\u0301|maps"),
        ("<a>News</a><a>maps</a>", "News|maps"),
        ('tide<sup>2</sup> sea<hi rend="sup">3</hi> bay<ref>4</ref>', "tide|2|sea|3|bay|4"),
        ("in 1850,<sup>2</sup> too", "in|1850|,|2|too"),
        ("<hi>un</hi>sinkable <b>s</b><i>ea</i>", "unsinkable|sea"),
        ("H<sub>2</sub>O 1<sup>st</sup> <a>boat</a>s", "H2O|1st|boats"),
        ("s<supplied>ai</supplied>l<add>e</add>d", "sailed"),
        ('fer-<lb break="no"/>ry', "fer-ry"),
        ('fer<pc>-</pc>\n<lb break="no"/>ry', "fer-ry"),
        ("fer-\n<pb/>\n<lb/>\nry", "fer-ry"),
        ("sea-<lb/>and air", "sea|-|and|air"),
        ("<w>San Remo</w><w>cannot</w><w>St. Ives.</w><pc>!</pc>", "San Remo|cannot|St. Ives.|!"),
        ("<sic>teh</sic><corr>the</corr>", "teh|the"),
        ("<bold>T</bold>he un<italic>like</italic>ly <sc>D</sc>NA", "The|unlikely|DNA"),
        ("<initial>T</initial>he sea", "The|sea"),
        ("I read <title>Moby Dick</title> then.", "I|read|Moby|Dick|then|."),
        ("<title>Emma</title> is <option>long</option>", "Emma|is|long"),
        ("<w>hou<choice><orig>ſ</orig><reg>s</reg></choice>es</w> <w>fell</w>.", "houses|fell|."),
        ("the <choice>\n<corr>sea</corr>\n<sic>see</sic>\n</choice>s", "the|seas"),
        ("<choice><abbr>Dr</abbr><expan>Doctor</expan></choice> Li", "Doctor|Li"),
        ("<choice><unclear>bay</unclear><unclear>boy</unclear></choice>", "bay"),
        ("<choice><sic>a</sic><choice><orig>b</orig><reg>c</reg></choice></choice>", "a"),
        ('<t:w xmlns:t="t">San <hi>Remo</hi></t:w> Mr<pc>.</pc> Li', "San Remo|Mr|.|Li"),
        ('<hi><w part="I">fer</w></hi>\n<w part="F">ry</w>', "ferry"),
        ('fer\n<pb/>\n<fw>3</fw>\n<lb break="no"/>ry', "ferry"),
        (
            "We<note>Li. And Ann.</note> sailed<fn>Far.</fn>.",
            "We|sailed|.\nLi|.\nAnd|Ann|.\nFar|.",
        ),
        ("a <script>b<x/></script><style>c</style> d", "a|d"),
        ("Go <stage>She turns.</stage> away.", "Go|away|.\nShe|turns|."),
        ("A <gap><desc>two words</desc></gap> day", "A|day"),
        ("if <m:math xmlns:m='m'><m:mi>x</m:mi></m:math> or <formula>y</formula>", "if|or"),
        ("Put a &lt;div&gt; round it", "Put|a|<div>|round|it"),
    ],
)
def test_where_words_end(words, monkeypatch, chunk, text, expected):
    monkeypatch.setattr(streams, "CHUNK_BYTES", chunk)
    assert words(text) == expected


def test_a_title_that_heads_a_section_is_a_block(shown):
    text = "<item><id>7</id><title>Big news</title><summary>it rained</summary></item>"
    assert shown(text, "--format", "slash").split() == ["7", "Big", "news", "it", "rained"]
    assert shown(text).count("<s>") == 3


def test_a_block_made_inline_still_parts_words(words):
    assert words("Li<note>see below</note>wrote", "--inline", "note") == "Li|see|below|wrote"


def test_only_letters_are_parted(run):
    text = (
        '<p>"<name>Li</name>" <w>cannot</w> sail, I don\'t <name>北京</name><name>大学</name></p>'
    )
    written = run("--input", "xml", "--format", "conllu", stdin=text)
    assert '# text = "Li" cannot sail, I don\'t 北京大学\n' in written
    assert re.findall(r"(?m)^\d+-\d+\t\S+", written) == ["4-5\tcannot", "9-10\tdon't"]


def test_a_word_that_a_line_end_broke_has_no_space():
    command = ["tag", "--input", "xml", "--format", "slash"]
    written = CliRunner().invoke(main, command, "<p>the gov-\nernment</p>").stdout
    assert written == "the/DT gov-ernment/NN\n"
