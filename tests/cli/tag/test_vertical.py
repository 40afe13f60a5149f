"""`tagger tag --input vertical`, which also stands in for TreeTagger in a pipe."""

import re
import subprocess
import sys
import threading

import pytest

from tagger.formats import streams
from tagger.formats.inputs import vertical

TOKENS = "The\nferry\nleaves\n.\nMr.\nLi\nsleeps\n!\n"


@pytest.fixture
def sentences(run):
    def sentences(text, *files):
        options = ("--input", "vertical", "--format", "slash", "--columns", "form")
        return run(*files, *options, stdin=text).splitlines()

    return sentences


def test_sentences_are_found_unless_the_file_marks_them(sentences, tmp_path):
    found, whole = ["The ferry leaves .", "Mr. Li sleeps !"], ["The ferry leaves . Mr. Li sleeps !"]
    assert sentences(TOKENS) == sentences(f"<p>\n\n{TOKENS}</p>\n") == found
    assert sentences(f"{TOKENS}\n{TOKENS}") == whole * 2
    assert sentences(f"<s>\n{TOKENS}</s>\n") == sentences(f"{TOKENS}\n") == whole
    (tmp_path / "a.txt").write_text(f"{TOKENS}\n\n")
    assert sentences("", "a.txt") == found


def test_a_long_stretch_is_passed_on_in_whole_sentences(sentences, monkeypatch):
    monkeypatch.setattr(streams, "CHUNK_BYTES", 1001)
    monkeypatch.setattr(streams, "MAX_PIECE_LENGTH", 20_000)
    monkeypatch.setattr(vertical, "_LONG_STRETCH", 5000)
    text = TOKENS.replace("Li\n", "<hi>\nLi\n</hi>\n") * 1000
    assert sentences(text) == ["The ferry leaves .", "Mr. Li sleeps !"] * 1000
    assert max(map(len, sentences("and\n" * 10_000))) < 7000


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_wrapper_gets_its_answer_at_its_own_marker(sample_model_file, jobs):
    command = [sys.executable, "-m", "tagger", "tag", "--input", "vertical", "--jobs", jobs]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, "-m", sample_model_file], **pipes) as process:
        watchdog = threading.Timer(120, process.kill)
        watchdog.start()
        try:
            for marker in ("<wrapper:end-text />", "</text>", "<END>", "<!-- end -->", "<p>"):
                # Wrappers follow the marker with some words that flush TreeTagger's buffer.
                process.stdin.write(f"<start/>\nThe\nferry\n{marker}\n.\nGo\n")
                process.stdin.flush()
                lines = []
                while (line := process.stdout.readline()) not in ("", marker + "\n"):
                    lines.append(line)
                assert line and lines[-4:] == ["<start/>\n", "The\tDT\n", "ferry\tNN\n", "\n"]
        finally:
            watchdog.cancel()


def test_further_columns_follow_ours(run):
    text = "The\tw1\ta &amp; b\r\n<hi>\nferry\n</hi>\nleaves\tw3\n"
    written = run("--input", "vertical", stdin=text)
    assert written == "The\tDT\tw1\ta &amp; b\n<hi>\nferry\tNN\n</hi>\nleaves\tVBZ\tw3\n\n"
    assert "DT\tw1\ta &amp; b\n" in run("--input", "vertical", "--format", "vrt", stdin=text)


def test_further_columns_may_be_in_any_script(run):
    written = run("--input", "vertical", "--columns", "form", stdin="é \t北\t😀 \nb\nc\tü")
    assert written == "é\t北\t😀\nb\nc\tü\n\n"


def test_a_tag_in_the_second_column_can_be_kept(run):
    options = ("-m", "bundled", "--input", "vertical", "--keep")
    written = run(*options, stdin="Time\tVB\tw1\nflies\t\tw2\n")
    assert written == "Time\tVB\tw1\nflies\tNNS\tw2\n\n"
    text = "We\t_\tus\nsaw\tVBD\t<unknown>\tw2\n"
    written = run(*options, "--columns", "form,tag,lemma", stdin=text)
    assert written == "We\tPRP\tus\nsaw\tVBD\tsee\tw2\n\n"


def test_a_token_may_be_several_words(run):
    options = ("-m", "bundled", "--input", "vertical", "--columns", "form,tag,lemma")
    assert "\ncan't\tMD+RB\tcan+not\tw2\ngo" in run(*options, stdin="I\ncan't\tw2\ngo\n")
    written = run(*options, "--format", "conllu", stdin="I\ncan't\ngo\n")
    assert re.findall(r"(?m)^[23]\S*\t\S+", written) == ["2-3\tcan't", "2\tca", "3\tn't"]


def test_vertical_markup_may_span_lines_and_pieces(run):
    text = "<!-- a\n" + "b\n\n" * 50_000 + '-->\n<text id="a"\tn="1"\n m="2">\n"1,000"\n""""\n'
    comment, *lines = run("--input", "vertical", "--columns", "form", stdin=text).splitlines()
    assert comment == "<!-- a " + "b " * 50_000 + "-->"
    assert lines == ['<text id="a" n="1" m="2">', "1,000", '"', ""]


def test_vertical_documents_and_glue_reach_conllu(run):
    text = (
        '<text id="a&amp;b">\n<s>\nGo\n<g/>\n!\n</s>\n</text>\n<doc n="1" id="c">\nStop\n</doc>\n'
    )
    written = run("--input", "vertical", "--format", "conllu", stdin=text)
    assert re.findall("# newdoc.*", written) == ["# newdoc id = a&b", "# newdoc id = c"]
    assert "# text = Go!\n" in written and written.count("SpaceAfter=No") == 1


@pytest.mark.parametrize("heading", ["", "n\tword\n", "# a comment\n"])
def test_vertical_row_numbers_are_refused(run, heading):
    error = run("--input", "vertical", stdin=heading + "1\tWe\n2\tsail\n", status=1)
    assert f"line {1 + bool(heading)}: the first column is row numbers" in error


@pytest.mark.parametrize("text", ["1\n2\n", "1\tCD\n2\tCD\n", "1\tLS\n2\tCD\nboats\tNNS\n"])
def test_vertical_words_may_be_numbers(run, text):
    assert re.match(r"1\t.*\n2\t", run("--input", "vertical", stdin=text))
