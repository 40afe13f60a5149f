"""Lemmas, FEATS, gaps and multiword tokens, in the formats other than CoNLL-U."""

import json

import pytest

import tagger
from tagger.sentences import documents_of

LEMMAS = ["the", "cat", "sleep"]
FEATS = ["_", "Number=Plur", "Tense=Past"]
ROWS = list(zip(["The", "cats", "slept"], ["DET", "NOUN", "VERB"], LEMMAS, FEATS, strict=True))


def lines(template):
    return "".join(template.format(*row) + "\n" for row in ROWS)


@pytest.mark.parametrize(
    "text",
    [
        "form\tlemma\tPOS\tmorph\n" + lines("{0}\t{2}\t{1}\t{3}"),
        "Features;UPOS;Word;Lemma\r\n" + lines("{3};{1};{0};{2}"),
        "word,msd,pos,lemma\n" + lines("{0},{3},{1},{2}"),
        "form,tag,upos,lemma,feats\n" + lines("{0},{1},{1},{2},{3}"),
        lines("{0}\t{1}\t{2}\t{3}"),
        "<!-- #vrt positional-attributes: word lemma feats upos -->\n<s>\n"
        + lines("{0}\t{2}\t{3}\t{1}"),
        json.dumps(
            {"tokens": [dict(zip(["text", "tag", "lemma", "feats"], r, strict=True)) for r in ROWS]}
        ),
    ],
    ids=range(7),
)
def test_every_column_is_read_and_learned(read, text):
    (sentence,) = corpus = read(text)
    assert sentence.tagsets == {"upos": ["DET", "NOUN", "VERB"]}
    assert sentence.morphology == {"feats": FEATS, "lemma": LEMMAS}
    assert corpus.summary().describe_columns() == "Columns: form, upos, feats, lemma"
    (tokens,) = tagger.train(corpus).annotate([["The", "cats", "slept"]])
    assert [(token.lemma, token.feats) for token in tokens] == [row[2:] for row in ROWS]


def test_treetaggers_third_column_is_lemmas_but_chunks_are_not(read):
    corpus = read("Cats\tNNS\tcat\nzorb\tVVP\t<unknown>\n2\tCD\t@card@\n.\tSENT\t.\n")
    assert corpus[0].morphology == {"lemma": ["cat", "_", "_", "."]}
    assert corpus.summary().describe_columns() == "Columns: form, xpos, lemma (2 gaps)"
    corpus = read("Cats NNS B-NP\nsleep VBP B-VP\n")
    assert corpus.summary().describe_columns() == "Columns: form, tag. Left out: column 3"


def test_plain_tags_beside_universal_ones_are_the_other_set(read):
    corpus = read("word,pos,upos,gloss\nCats,NNS,NOUN,pets\nsleep,VBP,VERB,\n")
    assert corpus[0].tagsets == {"xpos": ["NNS", "VBP"], "upos": ["NOUN", "VERB"]}
    assert corpus.summary().left_out == ("gloss",)


def test_any_cell_but_the_word_may_be_empty_or_cut_off(read):
    (sentence,) = read("form\tupos\tlemma\nThe\t\tthe\ncats\tNOUN\nslept\n.\tPUNCT\t.\n")
    assert sentence.tagsets == {"upos": ["_", "NOUN", "_", "PUNCT"]}
    assert sentence.morphology == {"lemma": ["the", "_", "_", "."]}


def test_tags_may_begin_far_into_a_file(read):
    blank, tagged = "1\tGo" + "\t_" * 8 + "\n\n", "1\tGo\tgo\tVERB" + "\t_" * 6 + "\n\n"
    corpus = read(blank * 9000 + tagged, "late.conllu")
    assert (corpus[0], corpus[-1]) == ([("Go", "_")], [("Go", "VERB")])
    assert corpus.summary().filled == {"upos": 1, "lemma": 1}


def test_a_corpus_may_have_lemmas_alone(read):
    (sentence,) = read("form,lemma\nkine,cow\n")
    assert (sentence, sentence.morphology) == ([("kine", "_")], {"lemma": ["cow"]})


def spans(corpus):
    (document,) = documents_of(corpus)
    pairs = zip(document.starts, document.ends, strict=True)
    return document, [document.text[start:end] for start, end in pairs]


@pytest.mark.parametrize(
    ("text", "article"),
    [
        ("Aux\tADP+DET\tà+le\nbois\tNOUN\tbois\n.\tPUNCT\t.\n", "le"),
        (
            "form,upos,lemma,misc\nAux,ADP+DET,à+le,Words=À+les\n"
            "bois,NOUN,bois,SpaceAfter=No\n.,PUNCT,.,\n",
            "les",
        ),
        (
            "id,form,upos,lemma\n1-2,Aux,,\n1,À,ADP,à\n2,les,DET,le\n3,bois,NOUN,bois\n4,.,PUNCT,.\n",
            "les",
        ),
        (
            '{"tokens":[{"text":"Aux","start":0,"end":3,"tag":"ADP+DET","lemma":"à+le",'
            '"words":["À","les"]},{"text":"bois","start":4,"end":8,"tag":"NOUN","lemma":"bois"},'
            '{"text":".","start":8,"end":9,"tag":"PUNCT","lemma":"."}]}',
            "les",
        ),
    ],
    ids=["lemmas", "misc", "range", "jsonl"],
)
def test_a_token_of_several_words(read, text, article):
    corpus = read(text)
    assert corpus == [[("À", "ADP"), (article, "DET"), ("bois", "NOUN"), (".", "PUNCT")]]
    document, written = spans(corpus)
    assert (document.text, written) == ("Aux bois. ", ["Aux", "Aux", "bois", "."])
    assert document.columns["lemma"] == ["à", "le", "bois", "."]


def test_a_correction_decides_how_many_words_a_token_has(read):
    text = "form,upos,lemma,misc\ndes,DET,un,Words=de+les\ndes,ADP+DET,de+le,\n"
    assert read(text) == [[("des", "DET"), ("de", "ADP"), ("les", "DET")]]


def test_a_plus_sign_in_a_tag_need_not_join_words(read):
    text = "학교에\tncn+jca\t학교+에\n+\tSYM\t+\nC++\tPROPN\tC++\n"
    assert [word for word, _ in read(text)[0]] == ["학교에", "+", "C++"]


def test_glue_in_a_vertical_file_gives_the_text(read):
    document, _ = spans(read("<s>\nWell\tUH\n<g/>\n,\t,\ngo\tVB\n</s>\n"))
    assert document.text == "Well, go "
