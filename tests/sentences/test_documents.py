"""`documents_of`: what training and evaluation see of a corpus."""

import pickle

import pytest

import tagger
from tagger.document import Mark
from tagger.sentences import building, documents_of

TREEBANK = """\
# newdoc id = a
# text = Il  parle du pays.
1 Il il PRON p Person=3 _ _ _ _
2 parle parler VERB v _ _ _ _ _
3-4 du _ _ _ _ _ _ _ _
3 de de ADP a _ _ _ _ _
4 le le DET d _ _ _ _ _
5 pays pays NOUN n _ _ _ _ SpaceAfter=No
6 . . PUNCT . _ _ _ _ SpaceAfter=No

1-2 Don't _ _ _ _ _ _ _ SpaceAfter=No
1 Do do AUX v _ _ _ _ _
2 n't not PART r _ _ _ _ _
3 ! ! PUNCT . _ _ _ _ _

# newpar
# text = what the words do not spell
1 10~000 _ NUM n _ _ _ _ _
"""


@pytest.fixture
def path(tmp_path):
    lines = [line if "#" in line else line.replace(" ", "\t") for line in TREEBANK.split("\n")]
    (tmp_path / "a.conllu").write_text("\n".join(lines).replace("~", " ") + "\n")
    return tmp_path / "a.conllu"


def spans(document):
    return [document.text[a:b] for a, b in zip(document.starts, document.ends, strict=True)]


@pytest.mark.parametrize(
    "read",
    [
        tagger.open_corpus,
        tagger.read_corpus,
        lambda path: [pickle.loads(pickle.dumps(one)) for one in tagger.open_corpus(path)],
    ],
)
def test_a_treebank_gives_all_that_it_records(path, read):
    (document,) = documents_of(read(path))
    assert document.text == "Il  parle du pays.Don't!\n\n10 000 "
    assert spans(document) == ["Il", "parle", "du", "du", "pays", ".", "Do", "n't", "!", "10 000"]
    assert document.ranges.tolist() == [[2, 4], [6, 8]]
    marks = [Mark(0, "document", "a"), Mark(0, "paragraph"), Mark(9, "paragraph")]
    assert document.marks == [Mark(0, "file", str(path)), *marks]
    assert list(document.columns) == ["xpos", "upos", "feats", "lemma"]
    assert document.columns["lemma"][1::6] == ["parler", "not"]


def test_sentences_know_their_place_and_may_be_reordered(path):
    first, second, _ = corpus = tagger.read_corpus(path)
    assert (first.file, first.lines, second.line) == (str(path), [3, 4, 6, 7, 8, 9], 12)
    assert str(corpus.summary()) == "1 file, 3 sentences, 10 tokens, 7 XPOS tags and 9 UPOS tags"
    (document,) = documents_of([second, first])
    assert document.text == "Don't!\n\nIl  parle du pays."
    assert document.ranges.tolist() == [[0, 2], [5, 7]]


def test_edits_are_what_is_used(path):
    sentence = tagger.read_corpus(path)[0]
    sentence[1] = ("parle", "FIXED")
    sentence[4] = ("Paris", "n")
    sentence.insert(2, ("bien", "r"))
    del sentence[0]
    (document,) = documents_of([sentence])
    assert document.text == "parle bien du Paris."
    assert document.ranges.tolist() == [[2, 4]]
    assert document.columns["xpos"] == ["FIXED", "r", "a", "d", "n", "."]
    assert document.columns["upos"] == ["VERB", "_", "ADP", "DET", "NOUN", "PUNCT"]
    assert document.columns["lemma"] == ["parler", "_", "de", "le", "_", "."]


def test_a_token_that_lost_a_word_is_no_longer_one(path):
    sentence = tagger.read_corpus(path)[0]
    del sentence[3]
    (document,) = documents_of([sentence])
    assert (document.text, len(document.ranges)) == ("Il parle de pays.", 0)


def test_plain_pairs_come_in_pieces_without_empty_sentences(monkeypatch):
    monkeypatch.setattr(building, "BATCH_WORDS", 2)
    first, second = documents_of([[("a", "A")], [], [["b", "B"]], (("c", "C"),)])
    assert (first.offsets.tolist(), first.columns) == ([0, 1, 2], {"tag": ["A", "B"]})
    assert (second.words, second.text) == (["c"], None)


@pytest.mark.parametrize("wrong", ["corpus.txt", [["ab"]], [[("a", 1)]], [[("a", "B", "c")]], [3]])
def test_anything_else_is_refused(wrong):
    with pytest.raises(tagger.InputError, match=r"expected .* \(word, tag\)"):
        list(documents_of(wrong))
