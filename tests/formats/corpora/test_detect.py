"""Each format is recognised, tidy or not, and a broken file is refused with its line."""

import gzip
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagger import InputError
from tagger.formats import streams

EXPECTED = [
    [("Add", "VB"), ("1/2", "CD"), ("café_au_lait", "NN")],
    [("#", "#"), ("(", "-LRB-"), ('"', "``")],
]
FILES = {
    "slash.txt": 'Add/VB 1/2/CD café_au_lait/NN\n#/# (/-LRB- "/``\n',
    "underscore.txt": 'Add_VB 1/2_CD café_au_lait_NN\n#_# (_-LRB- "_``\n',
    "tabs.tsv": 'Add\tVB\n1/2\tCD\ncafé_au_lait\tNN\n\n#\t#\n(\t-LRB-\n"\t``\n\n',
    "chunks.txt": 'Add VB O\n1/2 CD O\ncafé_au_lait NN O\n\n# # O\n( -LRB- O\n" `` O\n\n',
    "numbered.tsv": "1\tAdd\tVB\n2\t1/2\tCD\n3\tcafé_au_lait\tNN\n\n"
    '1\t#\t#\n2\t(\t-LRB-\n3\t"\t``\n',
    "headed.tsv": 'POS\tWord\nVB\tAdd\nCD\t1/2\nNN\tcafé_au_lait\n\n#\t#\n-LRB-\t(\n``\t"\n',
    "spreadsheet.tsv": 'Add\tVB\n1/2\tCD\ncafé_au_lait\tNN\n\t\n#\t#\n(\t-LRB-\n""""\t``\n',
    "quoted.tsv": '"word"\t"tag"\n"Add"\t"VB"\n"1/2"\t"CD"\n"café_au_lait"\t"NN"\n\n'
    '"#"\t"#"\n"("\t"-LRB-"\n""""\t"``"\n',
    "marked.vrt": '<s id="1">\nAdd\tVB\n<g/>\n1/2\tCD\ncafé_au_lait\tNN\n</s>\n'
    '<s>\n#\t#\n(\t-LRB-\n"\t``\n</s>\n',
    "trees.txt": "*x* a notice *x*\n( (S (NP (-NONE- *))\n  (VP (VB Add) (CD 1\\/2)\n"
    '  (NN\n    café_au_lait))))\n(X (# #) (-LRB- -LRB-) (`` "))\n',
    "lines.json": '{"tokens": [{"text": "Add", "tag": "VB"}, {"text": "1/2", "tag": "CD"}, '
    '{"text": "café_au_lait", "tag": "NN"}]}\n{"tokens": [{"text": "#", "tag": "#"}, '
    '{"text": "(", "tag": "-LRB-"}, {"text": "\\"", "tag": "``"}]}\n',
    "universal.txt": "".join(
        "# a comment\n"
        + "".join(
            f"{number}\t{word}\t_\tX\t{tag}\t_\t_\t_\t_\t_\n"
            for number, (word, tag) in enumerate(sentence, 1)
        )
        + "\n"
        for sentence in EXPECTED
    ),
}
UNTIDY = {
    "clean": lambda text: text,
    "mark": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "crcrlf": lambda text: text.replace("\n", "\r\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: "\n \n" + text.replace("\n\n", "\n \t\n\n") + "\n\n",
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "no last newline": lambda text: text.rstrip("\n"),
}


@pytest.mark.parametrize("change", UNTIDY)
@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_sentences(read, name, change):
    assert read(UNTIDY[change](FILES[name]), name) == EXPECTED


@pytest.mark.parametrize("name", FILES)
def test_compression_encoding_and_chunk_size_change_nothing(read, monkeypatch, name):
    monkeypatch.setattr(streams, "CHUNK_BYTES", 3)
    monkeypatch.setattr("tagger.formats.corpora.source.SAMPLE_LENGTH", 150)
    packed = gzip.compress(FILES[name].encode("utf-16"))
    assert read(packed, f"{name}.gz".upper(), encoding="utf-16") == EXPECTED


@pytest.mark.parametrize("name", ["slash.txt", "tabs.tsv", "universal.txt", "lines.json"])
def test_files_with_byte_order_marks_can_be_joined(read, name):
    assert read(("\ufeff" + FILES[name]) * 2) == EXPECTED * 2


@pytest.mark.parametrize("text", ["(/( a/DT )/)\n", "(_( a_DT )_)\n", "( (\na DT\n) )\n"])
def test_a_bracket_as_the_first_word_is_no_tree(read, text):
    assert read(text) == [[("(", "("), ("a", "DT"), (")", ")")]]


def test_numbers_with_nbest_columns_are_not_conllu(read):
    assert read("1\tCD\tCD\t-0.1000\tLS\t-3.0000\n") == [[("1", "CD")]]


def test_conll_2003_documents(read):
    corpus = read("-DOCSTART- -X- O\n\nGo VB O\n\nOn RP O\n\n-DOCSTART- -X- O\n\nStop VB O\n")
    assert corpus == [[("Go", "VB")], [("On", "RP")], [("Stop", "VB")]]
    assert corpus[0].document == corpus[1].document != corpus[2].document


@pytest.mark.parametrize(
    ("content", "line", "reason"),
    [
        ("a/DT b/NN\nc/DT dog e/VB\n", 2, "'dog' is not word/TAG"),
        ("a/DT b/NN\nc/\n", 2, "is not word/TAG"),
        ("a\tDT\nb\tNN\nNew York\nc\tVB\n", 3, "a word, a tab and a tag"),
        ("a\tDT\tO\n\tNN\tO\n", 2, "has no word"),
        ("a DT\nb NN\nNew York NNP\nc VB\n", 3, "2 columns"),
        ("(S (DT a))\n(S (NN b)\n(S (NN c))\n", 2, "never closed"),
        ("(S (DT a))\n(S (NN b)))\n", 2, "')' is out of place"),
        ("(S (DT a))\n(S (NN New York))\n", 2, "'New' is out of place"),
        ("(S " * 5000, 1, "deeper than the limit of 1000"),
        ('{"tokens": []}\n{"tokens": [}\n', 2, "not JSON"),
        ('{"tokens": [{"text": 1, "tag": "CD"}]}\n', 1, "should be like"),
        ('{"tokens": ' + "[" * 100_000, 1, "should be like"),
        ("\nThis is only prose.\nIt has no tags.\n", 2, "has no tags"),
        (b"a/DT\nb/NN\ncaf\xe9/NN\n", 3, "0xe9 is not valid utf-8. Name the file's encoding with"),
        ("a/DT\n".encode("utf-16-le"), 1, "--encoding"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_a_broken_file_is_refused_with_its_line(read, content, line, reason):
    with pytest.raises(InputError, match=rf"corpus\.txt, line {line}: .*{re.escape(reason)}"):
        read(content)


@pytest.mark.parametrize("content", [b"a/DT\n", gzip.compress(b"a/DT\n" * 99)[:-9]])
def test_a_damaged_archive_is_refused(read, content):
    with pytest.raises(InputError, match=r"corpus\.gz: cannot be read"):
        read(content, "corpus.gz")


@settings(max_examples=600)
@given(
    name=st.sampled_from(list(FILES)),
    edits=st.lists(
        st.tuples(
            st.integers(0, 250),
            st.integers(0, 12),
            st.text('\t\n\r ()/_#"-.019aZ{}[]<>\ufeff\u00a0', max_size=4),
        ),
        min_size=1,
        max_size=6,
    ),
)
def test_a_mangled_file_gives_words_and_tags_or_an_error_that_names_it(read, name, edits):
    text = FILES[name]
    for position, removed, inserted in edits:
        position %= len(text) + 1
        text = text[:position] + inserted + text[position + removed :]
    try:
        corpus = read(text, name)
    except InputError as error:
        assert name in str(error)
    else:
        assert all(sentence and all(map(all, sentence)) for sentence in corpus)


def test_the_penn_treebanks_pos_files(read):
    corpus = read(
        "\n======================================\n\n[ The/DT ferry/NN ]\n\n[ that/WDT ]\n"
        "sank/VBD|VBN ./. \n\n''/'' \n\n[ 1\\/2/CD ]\n\n======================================\n"
        "[ It/PRP ]\nleft/VBD \n\nGo/VB\n"
    )
    assert [" ".join(map("|".join, sentence)) for sentence in corpus] == [
        "The|DT ferry|NN that|WDT sank|VBD .|. ''|''",
        "1/2|CD",
        "It|PRP left|VBD",
        "Go|VB",
    ]


def test_ontonotes_stops_and_the_lines_of_trees(read):
    corpus = read("(TOP (S (VBP see)\n (NP (-NONE- *PRO*)) (. /.)))\n\n(TOP (SYM /) (. /?))\n")
    assert corpus == [[("see", "VBP"), (".", ".")], [("/", "SYM"), ("?", ".")]]
    assert [sentence.line for sentence in corpus] == [1, 4]
