"""Files with a token on each line, as tools and spreadsheets write them."""

import csv
import io

import pytest

from tagger import InputError

FERRY = [[("The", "DT"), ("ferry", "NN")]]
TWO = [*FERRY, [("Anna", "NNP"), ("sold", "VBD")]]
AWKWARD = [
    [("He", "PRP"), ("said", "VBD"), (",", ","), ('"', "``"), ("1,000", "CD"), ('"', "''")],
    [("Go", "VB")],
    [("#", "#"), ("5", "CD"), (";", ":"), ("word", "NN"), ("a/b", "NN"), (".", ".")],
]


def table(row, heading=None, blank=None):
    rows = [heading] if heading else []
    for number, sentence in enumerate(AWKWARD, 1):
        for position, (word, tag) in enumerate(sentence, 1):
            rows.append(row(number, position, word, tag))
        rows += [] if blank is None else [blank]
    return rows


TABLES = {
    "plain": table(lambda s, p, word, tag: [word, tag], blank=[]),
    "padded": table(lambda s, p, word, tag: [word, tag, ""], blank=["", "", ""]),
    "titled": [
        *(["My corpus", ""], ["", ""]),
        *table(lambda s, p, word, tag: [tag, word], ["POS-tag", "Token"], ["", ""]),
    ],
    "one name": table(lambda s, p, word, tag: [word, tag], ["Word", "Class"], []),
    "german": table(lambda s, p, word, tag: [word, tag], ["Wort", "Wortart"], []),
    "index": table(
        lambda s, p, word, tag: [9 * s + p, s, word, tag], ["", "sent_id", "word", "pos"]
    ),
    "row names": table(lambda s, p, word, tag: [9 * s + p, s, word, tag], ["sid", "token", "pos"]),
    "ids": table(lambda s, p, word, tag: [s, word, tag]),
    "numbers": table(lambda s, p, word, tag: [p, word, tag]),
    "both": table(lambda s, p, word, tag: [s, p, word, tag]),
    "first only": table(
        lambda s, p, word, tag: [f"Sentence: {s}" * (p == 1), word, tag, "O"],
        ["Sentence #", "Word", "POS", "Tag"],
    ),
}


def saved(rows, separator, quoting):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows(rows)
    return "\ufeff" + text.getvalue()


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC])
@pytest.mark.parametrize("separator", "\t,;")
@pytest.mark.parametrize("name", TABLES)
def test_every_table_as_spreadsheets_save_it(read, name, separator, quoting):
    assert read(saved(TABLES[name], separator, quoting)) == AWKWARD


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_other_formats_as_spreadsheets_save_them(read, quoting):
    lines = [[" ".join(map("/".join, sentence))] for sentence in AWKWARD]
    assert read(saved(lines, ",", quoting)) == AWKWARD
    rows = table(lambda s, p, word, tag: [p, word, word, "X", tag, *"_____"], blank=[""] * 10)
    assert read(saved([["# note = a, b", *[""] * 9], *rows], "\t", quoting)) == AWKWARD


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sentence_id\tword\ttag\n1\tThe\tDT\n1\tferry\tNN\n2\tAnna\tNNP\n2\tsold\tVBD\n", TWO),
        ("doc_id,sentence,word,tag\na,1,The,DT\na,1,ferry,NN\nb,1,Anna,NNP\nb,1,sold,VBD\n", TWO),
        ("Sentence #\tWord\tPOS\tTag\nSentence: 1\tAnna\tNNP\tB-per\n\tsold\tVBD\tO\n", TWO[1:]),
        ("Word\tPart of speech\r\nThe\tDT\r\nferry\tNN\r\n", FERRY),
        ("\tword\ttag\n0\tThe\tDT\n1\tferry\tNN\n", FERRY),
        ("sep=;\nword;tag\nThe;DT\nferry;NN\n", FERRY),
        ('word,tag,note\nThe,DT,"two\nlines"\nferry,NN,\n', FERRY),
        ('"word" "tag"\n"1" "The" "DT"\n"2" "ferry" "NN"\n', FERRY),
        ("word\ttag\nThe\tDT\nferry\tNN\nword\ttag\nAnna\tNNP\nsold\tVBD\n", TWO),
        ("The/DT\nferry/NN\n\nAnna/NNP\nsold/VBD\n", TWO),
        ("1\tHello\tUH\n\n1\tThe\tDT\n2\tferry\tNN\n", [[("Hello", "UH")], *FERRY]),
        ('word\ttag\r\nAnna\tNNP\r\n"1,000"\tCD\r\n', [[("Anna", "NNP"), ("1,000", "CD")]]),
        ("pos\tWord\tTAG\n1\tThe\tDT\n2\tferry\tNN\n", FERRY),
        ("word\tNN\nup\tRP\n", [[("word", "NN"), ("up", "RP")]]),
        ('"\tPUNCT\t"\n"so"\tADV\tso\n', [[('"', "PUNCT"), ('"so"', "ADV")]]),
        ("AT&amp;T\tNNP\n", [[("AT&amp;T", "NNP")]]),
    ],
    ids=range(16),
)
def test_layouts(read, text, expected):
    assert read(text) == expected


@pytest.mark.parametrize("ending", ["", "\n\n"])
def test_treetagger_ends_sentences_with_a_tag(read, ending):
    sentences = ["\"/`` Go/VV !/SENT \"/''", "\"/`` Why/WRB ?/SENT ?/SENT \"/''", "So/RB ./SENT"]
    expected = [[tuple(item.split("/")) for item in line.split()] for line in sentences]
    text = "".join(f"{word}\t{tag}\t{word}\n" for row in expected for word, tag in row)
    assert read(text + ending) == expected


def test_a_vertical_file_has_declarations_comments_entities_and_documents(read):
    corpus = read(
        '<?xml version="1.0"?>\n<!-- a\nlong note\n-->\n<text id="a">\n<s>\nAT&amp;T\tNP\n<g/>\n'
        '&lt;\tSYM\n</s>\n</text>\n<text id="b">\n<sentence>\n&copy\tNN\n</sentence><sentence>\n'
        "&#233;\tNN\n</sentence>\n</text>\n"
    )
    assert corpus == [[("AT&T", "NP"), ("<", "SYM")], [("&copy", "NN")], [("é", "NN")]]
    assert [(row.document, row.line) for row in corpus] == [("a", 7), ("b", 14), ("b", 16)]
    assert corpus[0].lines == [7, 9]


def test_a_column_with_the_heading_lemma_is_kept(read):
    (sentence,) = read("word\tlemma\tpos\nsold\tsell\tVBD\n")
    assert (sentence, sentence.morphology) == ([("sold", "VBD")], {"lemma": ["sell"]})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "Go\tVB\n.\t.\nStop\tVB\n.\t.\n",
            "line 2: nothing in this file marks where sentences end",
        ),
        ("ka\tN\nro\tV\n" * 600, "line 1200: nothing in this file marks"),
        ("word,tag\nThe,DT\n1,000,CD\nof,IN\n", "line 3: .* Put quotes round a word"),
        ("word,tag\nThe,DT\n,,,\nof,IN\n", "line 3: .* Put quotes round a word"),
        ('word,tag\nThe,DT\n",``\nof,IN\n', "line 3: this row is not CSV"),
        (
            "Mot\tClasse\tLemme\nLe\tDET\tle\n",
            r"line 1: .* a heading, .* begins 'Mot \| Classe.*--layout",
        ),
        (
            "The\tthe\tDT\nferry\tferry\tNN\nis\tbe\tVBZ\nlate\tlate\tJJ\n",
            "holds lemmas.*--layout form,lemma,tag",
        ),
    ],
    ids=range(7),
)
def test_what_would_be_a_guess_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def tabbed(rows):
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


@pytest.mark.parametrize(
    "heading",
    ["mot catégorie", "WORT STTS", "tok ptb", "x y", "0 1", "V1 V2", "单词 词性", "ITEM POS"],
)
def test_other_headings_are_no_tokens(read, heading):
    rows = table(lambda s, p, word, tag: [word, tag], blank=[])
    assert read(tabbed([heading.split(), *rows, *rows])) == AWKWARD * 2


@pytest.mark.parametrize("first", [("0", "1"), ("POS", "NN"), ("Penn", "NN"), ("The", "nn")])
def test_a_first_token_that_looks_like_a_heading_is_kept(read, first):
    sentence = [first, *[("Ann", "NN"), ("1", "1")] * 4]
    assert read(tabbed(sentence)) == [sentence]


@pytest.mark.parametrize(("name", "blank"), [("s{0}", None), ("s{0}", []), ("{0}.{1}", [])])
def test_a_column_of_ids_is_not_the_words(read, name, blank):
    rows = table(lambda s, p, word, tag: [name.format(s, p), word, tag], blank=blank)
    assert read(tabbed(rows)) == AWKWARD


def test_paragraphs_do_not_hide_the_sentences_in_them(read):
    paragraphs = "<p>\nGo\tVV\n.\tSENT\nStop\tVV\n.\tSENT\n</p>\n" * 9
    assert list(map(len, read(paragraphs))) == [2] * 18
    with pytest.raises(InputError, match="line 3: nothing in this file marks where sentences end"):
        read(paragraphs.replace("SENT", "."))


def test_markup_may_hold_tabs_and_line_breaks(read):
    text = '<!--a\nb\tc\n\n-->\n<text id="a"\tn="1"\n  year="2">\n<s>\nThe\tDT\nferry\tNN\n</s>\n'
    (sentence,) = corpus = read(text)
    assert corpus == FERRY and (sentence.document, sentence.line) == ("a", 8)


def test_the_ends_of_a_comment_are_words_if_they_have_tags(read):
    sentence = [("<!--", "SYM"), ("ferry", "NN"), ("-->", "SYM")]
    assert read(tabbed(sentence)) == [sentence]


def test_a_quote_as_r_escapes_it(read):
    text = '"word"\t"tag"\n"1"\t"\\""\t"``"\n"2"\t"Go"\t"VB"\n'
    assert read(text) == [[('"', "``"), ("Go", "VB")]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('The\tDT\n"a\tb"\tNN\n', "line 2: the quoted cell .* holds a tab"),
        ("The ferry\tDT NN\nAnna sold\tNNP VBD\n", "line 1: each row seems to be a whole sentence"),
        ("1\tThe/DT ferry/NN\n2\tAnna/NNP sold/VBD\n", "line 1: each row seems to be a whole"),
        ("Men/man/NNS ran/run/VBD far/far/RB ././.\n", "line 1: nearly every word holds a /"),
        ("Men_NNS_man ran_VBD_run far_RB_far ._._.\n", "line 1: nearly every word holds a _"),
        ("Go\tVB\n.\t.\n###\t###\n" * 3, "line 2: nothing in this file marks"),
    ],
)
def test_cells_that_are_not_one_word_and_one_tag_are_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
