"""The comment that marks a neural model's sentences, and what training makes of it."""

import pytest

import tagger
from tagger.sentences import documents_of

MARK = "# model_labelled = yes\n"


@pytest.fixture
def blocks(treebank_file):
    """The sample's sentences, as CoNLL-U."""
    text = treebank_file.read_text(encoding="utf-8")
    return [block + "\n\n" for block in text.strip().split("\n\n")]


@pytest.mark.parametrize("marked", [range(40), range(20, 40), range(0, 40, 3)])
def test_the_mark_stays_with_its_sentence(blocks, treebank, tmp_path, marked):
    path = tmp_path / "mixed.conllu"
    path.write_text("".join(MARK * (n in marked) + b for n, b in enumerate(blocks)), "utf-8")
    corpus = tagger.read_corpus(path)
    assert [n for n, sentence in enumerate(corpus) if sentence.is_model_labelled] == list(marked)
    assert corpus == treebank
    for name in "text", "morphology", "document", "multiwords":
        assert [getattr(one, name) for one in corpus] == [getattr(x, name) for x in treebank]
    counts = [len(one.offsets) - 1 for one in documents_of(corpus) if one.is_model_labelled]
    assert sum(counts) == len(marked)


def test_the_mark_can_be_turned_off(blocks, tmp_path):
    path = tmp_path / "corrected.conllu"
    path.write_text(MARK.replace("yes", "no") + blocks[0] + MARK + blocks[1], "utf-8")
    assert [one.is_model_labelled for one in tagger.read_corpus(path)] == [False, True]


def with_mistakes(block):
    """Give every word a wrong lemma, and join each full stop to the word before it."""
    rows = [line.split("\t") for line in block.splitlines() if line[:1].isdigit()]
    for row in rows:
        row[2] = row[2] if "-" in row[0] else "wrong"
    if len(rows) > 2 and rows[-1][1] == "." and "-" not in rows[-3][0]:
        rows[-2][1], rows[-2][9] = rows[-2][1] + ".", "_"
        rows.pop()
    return "".join("\t".join(row) + "\n" for row in rows) + "\n"


@pytest.fixture
def labelled(blocks, tmp_path):
    """`labelled(mark)` is three faulty copies of the sample, with that line on each sentence."""

    def read(mark):
        path = tmp_path / "labelled.conllu"
        path.write_text("".join(mark + with_mistakes(block) for block in blocks) * 3, "utf-8")
        return tagger.read_corpus(path)

    return read


def cuts_and_lemmas(model, corpus):
    text = " ".join(sentence.text for sentence in corpus)
    return [(token.text, token.lemma) for tokens in model.tag_text(text) for token in tokens]


def test_model_labelled_sentences_teach_tags_but_no_cuts_or_lemmas(treebank, labelled):
    alone = tagger.train(treebank)
    taught = tagger.train(treebank, labelled(MARK))
    assert cuts_and_lemmas(taught, treebank) == cuts_and_lemmas(alone, treebank)
    assert taught.tokenizer.saved().fields == alone.tokenizer.saved().fields
    joined = labelled(MARK)[0][-1][0]
    assert taught.knows(joined) and not alone.knows(joined)
    names = [corpus["name"] for corpus in taught.info["corpora"]]
    assert names == ["treebank.conllu", "labelled.conllu (model-labelled)"]

    misled = cuts_and_lemmas(tagger.train(treebank, labelled("")), treebank)
    assert "wrong" in {lemma for _, lemma in misled}


def test_alone_they_teach_every_part(labelled):
    [[token]] = tagger.train(labelled(MARK)).annotate([["the"]])
    assert token.lemma == "wrong"
