"""Tables with columns of IDs and missing values, as data frames and `tagger tag` export them."""

import pytest

from tagger import InputError

SENTENCES = [
    [("The", "DT"), ("ferry", "NN"), ("left", "VBD")],
    [("Anna", "NNP"), ("sold", "VBD"), ("fish", "NN")],
    [("We", "PRP"), ("swam", "VBD"), ("home", "RB")],
    [("Gulls", "NNS"), ("cried", "VBD"), ("twice", "RB")],
]
PLACES = [("a", 1), ("b", 1), ("b", 2), ("c", 1)]  # each sentence's text, and its number there


def table(heading, row):
    lines = [heading] if heading else []
    for (text, number), sentence in zip(PLACES, SENTENCES, strict=True):
        for position, (word, tag) in enumerate(sentence, 1):
            at = len(lines)
            lines.append(row.format(t=text, s=number, p=position, w=word, g=tag, i=at, l=at // 4))
    return "\n".join(lines).replace(" ", "\t") + "\n"


@pytest.mark.parametrize(
    ("heading", "row"),
    [
        ("sentence token text pos", "{t}{s} {p} {w} {g}"),
        ("word token pos", "{p} {w} {g}"),
        ("text sentence w pos", "{t}01 {s} {w} {g}"),
        ("text sentence w pos", "{t} {s} {w} {g}"),
        ("text_id sentence_id word pos", "{t} {s} {w} {g}"),
        ("text_id sentence_id word pos", "{t} {s}.0 {w} {g}"),
        ("Place  Token \ntext_id sentence_id word pos", "{t} {s} {w} {g}"),
        ("sentence_id word pos tweet_id", "{s} {w} {g} {t}"),
        ("sentence token_id word pos", "{s} {p} {w} {g}"),
        ("row essay sentence word pos", "{i} {t} {s} {w} {g}"),
        ("line sentence word pos", "{l} {t}{s}7 {w} {g}"),
        ("", "{t}1 {s} {w} {g}"),
        ("", "{t}1 {s} {p} {w} {g}"),
        ("id pos word sentence_id sentence form tag", "{t} top win 7 {s} {w} {g}"),
        ("id xpos sentence tag form", "{t} top {s} {g} {w}"),
        (" id sentence form xpos", "{i} {t} {s} {w} {g}"),
        ("doc_id sentence_id token upos xpos", "{t} {s} {w} {g} NA"),
    ],
)
def test_columns_of_ids(read, heading, row):
    assert read(table(heading, row)) == SENTENCES


def test_words_may_be_numbers(read):
    assert read("word,tag,note\n6,L,odd\n2,F,even\n") == [[("6", "L"), ("2", "F")]]


def test_words_that_are_numbered_in_each_line_of_verse(read):
    text = "sentence,no,word,pos\n7,1,Sail,VB\n7,2,on,RP\n7,1,and,CC\n7,2,on,RP\n"
    assert list(map(len, read(text))) == [4]


@pytest.mark.parametrize("missing", ["NA", "_", ""])
def test_a_range_is_no_word(read, missing):
    text = (
        f"sentence_id,token_id,token,upos\n1,1-2,Au,{missing}\n1,1,À,ADP\n1,2,le,DET\n1,3,bac,X\n"
    )
    assert read(text) == [[("À", "ADP"), ("le", "DET"), ("bac", "X")]]


@pytest.mark.parametrize("missing", ["NA", "<NA>", "NaN", "nan", "#N/A", "", "_"])
def test_a_missing_value_is_a_gap(read, missing):
    corpus = read("word,tag\n" + "The,DT\nferry,NN\n\n" * 3000 + f"A,{missing}\nboat,NN\n")
    assert corpus[-1] == [("A", "_"), ("boat", "NN")]


def test_na_may_be_a_tag(read):
    assert read("ka/NA ro/V ./P\nmi/NA su/NA\n")[1] == [("mi", "NA"), ("su", "NA")]


def test_a_sentence_with_na_even_on_its_stop_is_untagged(read):
    corpus = read("ka/NA ro/V ./P\nmi/NA su/NA ./NA\nmi/NA ./P\n")
    assert [[tag for _, tag in one] for one in corpus] == [["NA", "V", "P"], ["_"] * 3, ["NA", "P"]]


def test_a_word_that_looks_like_a_missing_value_keeps_its_lemma(read):
    (sentence,) = read("form,upos,lemma\nNA,PROPN,NA\nnans,NOUN,nan\nran,VERB,NA\n")
    assert sentence.morphology["lemma"] == ["NA", "nan", "_"]


def test_documents_of_one_sentence_need_no_other_mark(read):
    corpus = read("file,word,pos\na,Hello,UH\na,.,.\nb,Go,VB\nb,.,.\n")
    assert corpus == [[("Hello", "UH"), (".", ".")], [("Go", "VB"), (".", ".")]]
    assert [sentence.document for sentence in corpus] == ["a", "b"]


@pytest.mark.parametrize("heading", ["Sentence #,Word,POS", "sentence,form,pos"])
def test_a_tag_without_a_word_is_refused(read, heading):
    with pytest.raises(InputError, match=r"line 3: this row has no word. Fill it in"):
        read(f"{heading}\n1,The,DT\n,,NN\n")


def test_lemmas_before_the_tags_need_a_heading(read):
    text = "The\tthe\tDT\ngeese\tgoose\tNNS\nflew\tfly\tVBD\nhome\thome\tRB\n"
    with pytest.raises(InputError, match=r"line 1: .* holds lemmas, not tags.*--layout"):
        read(text)
    assert [tag for _, tag in read(f"word\tlemma\ttag\n{text}")[0]] == ["DT", "NNS", "VBD", "RB"]


@pytest.mark.parametrize(
    "text",
    [
        "sentence,form,upos\n1,Gulls,NOUN\n,,\n1,cry,VERB\n\n1,out,ADV\n2,Go,VERB\n",
        "note,sentence,form,upos\n,1,Gulls,NOUN\n,1,cry,VERB\nodd,1,out,ADV\n,2,Go,VERB\n,2,on,ADV\n",
        "chunk,upos,form,sentence\nO,NOUN,Gulls,1\nO,VERB,cry,1\nB,ADV,out,1\nB,VERB,Go,2\n",
    ],
    ids=["empty rows", "a column of notes", "another order"],
)
def test_what_a_person_does_in_a_spreadsheet_cuts_no_sentence(read, text):
    assert [word for word, _ in read(text)[0]] == ["Gulls", "cry", "out"]
