import conllu as reference
import pytest

from tagger import InputError


def row(number, word, upos="X", xpos="x", misc="_"):
    return f"{number}\t{word}\tlemma\t{upos}\t{xpos}\tA=B\t0\tdep\t_\t{misc}\n"


def treebank(upos=("ADP", "DET", "NUM", "VERB"), xpos=("p", "d", "n", "v")):
    return (
        "# newdoc id = first\n# text = du  10 000\n"
        + row("1-2", "du", "_", "_")
        + row(1, "de", upos[0], xpos[0])
        + row(2, "le", upos[1], xpos[1])
        + row("2.1", "gone", "AUX", "a")
        + row(3, "10 000", upos[2], xpos[2], "SpaceAfter=No")
        + "\n# a comment, with a space at its end \n"
        + row("0.1", "gone", "AUX", "a")
        + row(1, "va", upos[3], xpos[3])
        + "\n"
    )


def test_ranges_and_empty_nodes_are_not_words(read):
    first, second = read(treebank(), "a.conllu")
    assert first == [("de", "p"), ("le", "d"), ("10 000", "n")]
    assert first.tagsets == {"xpos": ["p", "d", "n"], "upos": ["ADP", "DET", "NUM"]}
    assert (first.text, first.document, first.starts_paragraph) == ("du  10 000", "first", True)
    assert (second.text, second.document, second.starts_paragraph) == ("va", "first", False)


def test_only_the_columns_that_are_filled_and_wanted_are_read(read):
    assert read(treebank(), tagset="upos")[1].tagsets == {"upos": ["VERB"]}
    assert read(treebank(xpos="____"))[1] == [("va", "VERB")]
    assert read(treebank(upos="____"))[1].tagsets == {"xpos": ["v"]}
    assert read(treebank(xpos="pd_v"))[0].tagsets["xpos"] == ["p", "d", "_"]


@pytest.mark.parametrize(
    ("text", "tagset", "message"),
    [
        (treebank(xpos="____"), "xpos", "XPOS column is empty. Use --tagset upos"),
        ("1\tGo" + "\t_" * 8, None, "the tag column is empty.* use `tagger tag`"),
        (row(1, "a") + row(1, "b"), None, "line 2: the ID is '1' where word 2 is due"),
        (row("01", "a"), None, "line 1: the ID"),
        (row("2-1", "a"), None, "line 1: the ID"),
        (row(1, "a") + row("3.1", "a"), None, "line 2: the ID"),
        (row("1-3", "ab") + row(1, "a") + row(2, "b"), None, "line 1: this range"),
        (row("0.1", "a"), None, "line 1: this sentence has no numbered words"),
        (row(1, "a") + "# late\n" + row(2, "b"), None, "line 2: a comment inside"),
        (row(1, " "), None, "line 1: .* the word, is empty"),
        (row(1, "a", misc="_\textra"), None, "line 1: .* has 11"),
        (row(1, "a").replace("\t", " "), None, "line 1: .* has 1"),
    ],
    ids=range(12),
)
def test_faults(read, text, tagset, message):
    with pytest.raises(InputError, match=message):
        read(text, "a.conllu", tagset=tagset)


def test_the_sample_reads_as_the_conllu_package_reads_it(samples, sample_corpus):
    parsed = reference.parse((samples / "sample.conllu").read_text(encoding="utf-8"))
    words = [[token for token in tokens if isinstance(token["id"], int)] for tokens in parsed]
    assert sample_corpus == [[(word["form"], word["xpos"]) for word in row] for row in words]
    assert [row.text for row in sample_corpus] == [row.metadata["text"] for row in parsed]


def test_a_sentence_without_xpos_has_gaps(read):
    corpus = read(treebank() + treebank(xpos="____"))
    assert corpus[2].tagsets == {"xpos": ["_"] * 3, "upos": ["ADP", "DET", "NUM"]}


@pytest.mark.parametrize("words", [2, 40])
def test_one_stray_xpos_changes_nothing(read, words):
    text = "".join(row(n, "w", xpos="x" if n == 1 else "_") for n in range(1, words + 1))
    assert read(text)[0].tagsets == {"upos": ["X"] * words}
    with pytest.raises(InputError, match="XPOS column is empty"):
        read(text, tagset="xpos")
