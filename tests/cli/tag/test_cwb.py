"""VRT for Corpus Workbench, and the command that indexes it."""

import re
import shlex
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

import tagger
from tagger.cli import main
from tagger.formats.outputs.cwb import MAX_LINE

TEI = """<?xml version="1.0"?>
<t:TEI xmlns:t="http://www.tei-c.org/ns/1.0" xml:id="n"><t:teiHeader><t:b>b</t:b> --</t:teiHeader>
<t:text><t:div type="part"><t:div n="1"><t:p>We <t:pb n="2"/>sail.</t:p></t:div></t:div></t:text>
</t:TEI>"""


@pytest.fixture
def indexed(sample_model_file, tmp_path, monkeypatch):
    """Tag some files. Return the values of each option of the printed cwb-encode command."""
    monkeypatch.chdir(tmp_path)

    def indexed(files, *options):
        for name, text in files.items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(text, encoding="utf-8")
        result = CliRunner().invoke(main, ["tag", "-m", str(sample_model_file), *files, *options])
        assert result.exit_code == 0, result.stderr
        words = shlex.split(re.search(r"(?m)^cwb-encode .*", result.stderr)[0])
        found = {"stderr": result.stderr}
        for option, value in pairwise(words):
            found.setdefault(option, []).append(value)
        return found

    return indexed


def texts_in(name):
    root = ElementTree.fromstring(f"<all>{Path(name).read_text(encoding='utf-8')}</all>")
    return [text.attrib for text in root.iter("text")]


def test_every_column_element_and_attribute_is_declared(indexed):
    options = indexed({"novel.xml": TEI}, "-o", "Novel 1.vrt", "--columns", "form,upos,xpos")
    assert (options["-f"], options["-R"]) == (["Novel 1.vrt"], ["cwb/registry/novel_1"])
    assert options["-P"] == ["upos", "xpos"]
    assert options["-S"] == [
        *("s:0", "TEI:0+xmlns_t+xml_id", "teiHeader:0", "text:0+id", "div:1+type+n", "p:0", "pb+n")
    ]
    written = Path("Novel 1.vrt").read_text()
    assert ElementTree.fromstring(written).find("text").attrib == {"id": "novel"}
    assert written.split("\n")[1] == "<!-- #vrt positional-attributes: word upos xpos -->"
    assert [line.split("\t")[0] for line in re.findall("(?m)^[^<].*", written)] == [
        "We",
        "sail",
        ".",
    ]


def test_each_file_has_a_text_with_its_own_id(indexed):
    names = ["a/mai 1890.txt", "a/mai-1890.txt", "b/été.xml", f"b/{'я' * 60}.txt"]
    indexed(dict.fromkeys(names, "<p>Go</p>"), "-o", "all.vrt")
    texts = texts_in("all.vrt")
    assert [text["file"] for text in texts] == names
    assert [text["id"] for text in texts[:3]] == ["a_mai_1890", "a_mai_1890_", "b_ete"]
    assert re.fullmatch(r"\w{1,50}", texts[3]["id"], re.ASCII)


def test_an_id_that_cqpweb_refuses_is_kept_under_another_name(indexed):
    corpus = '<c><text id="n1">Go</text><text id="n-2">Go</text><text>Go</text></c>'
    table = "id,text,year\n7,Go,1890\nx/y,Go,1891\n"
    indexed({"c.xml": corpus}, "-o", "c.vrt")
    assert texts_in("c.vrt") == [{"id": "n1"}, {"id": "c", "original_id": "n-2"}, {"id": "c_2"}]
    options = indexed({"t.csv": table}, "--field", "text", "-o", "t.vrt")
    assert texts_in("t.vrt") == [
        {"id": "7", "year": "1890"},
        {"id": "t_3", "original_id": "x/y", "year": "1891"},
    ]
    assert options["-S"] == ["s:0", "text:0+id+year+original_id"]


def test_one_command_covers_a_folder_of_outputs(indexed):
    files = {f"in/{number}.xml": f"<p n{number}='1'>Go</p>" for number in range(6)}
    options = indexed(files, "--output-dir", "out")
    assert options["-F"] == ["out"] and "p:0+n0+n1+n2+n3+n4+n5" in options["-S"]
    assert len({texts_in(path)[0]["id"] for path in Path("out").iterdir()}) == 6


def test_no_line_is_too_long(indexed):
    comment, value, word = "old " * 30_000, "é&amp;" * 30_000, "é" * 50_000
    text = f'<p n="{value}" m="1"><!--{comment}--> {word} <script>{"x" * 90_000}</script></p>'
    options = indexed({"a.xml": text}, "-o", "a.vrt")
    written = Path("a.vrt").read_bytes()
    assert max(map(len, written.split(b"\n"))) <= MAX_LINE
    paragraph = ElementTree.fromstring(written).find("p")
    assert paragraph.get("m") == "1" and paragraph.get("n").startswith("é&é&")
    assert (written.count(b"o"), written.count(b"x")) >= (30_000, 90_000)
    assert "2 line(s) were cut short" in options["stderr"]


def test_other_columns_can_be_read_back(indexed):
    indexed({"a.txt": "The ferry sank."}, "-o", "a.vrt", "--columns", "form,upos,xpos")
    assert tagger.read_corpus("a.vrt")[0].tagsets["xpos"][0] == "DT"
