"""CoNLL-U that is written from CoNLL-U."""

from pathlib import Path

import conllu as reference
import pytest

from tagger.document import Tagging
from tagger.formats._scan import scan_conllu
from tagger.formats.inputs.passages import Passage, Source, Tokenized
from tagger.formats.outputs.conllu import write
from tagger.formats.outputs.writing import Setting
from tagger.formats.streams import Piece
from tests.formats.corpora.test_conllu import treebank


def rewrite(text, columns, **fields):
    piece = Piece(text, "file")
    found = scan_conllu(piece)
    tagged = found.document.replace(columns=columns, **fields)
    passage = Passage(Source(Path("file")), piece)
    setting = Setting(list(columns), passage, Tokenized(found.document, conllu=found))
    return write(tagged, setting).decode()


@pytest.mark.parametrize("names", [["upos"], ["xpos"], ["xpos", "upos"]])
def test_rewriting_changes_only_the_tag_columns(names):
    tagsets = {name: [f"{name}{number}" for number in range(4)] for name in names}
    assert rewrite(treebank(), tagsets) == treebank(**tagsets)


@pytest.mark.parametrize(
    "untidy",
    [
        treebank().replace("\n", "\r\n"),
        treebank().replace("\n\n", "\n \n\n"),
        treebank().replace("\t_\n", "\t_ \t\n"),
        "\n" + treebank(),
        treebank().rstrip(),
    ],
    ids=range(5),
)
def test_rewriting_an_untidy_file_gives_the_clean_one(untidy):
    assert rewrite(untidy, {"xpos": [*"pdnv"]}) == treebank()


def test_rewriting_keeps_misc_and_replaces_old_probabilities():
    nbest = [[Tagging([*"pdn"], -0.5), Tagging([*"pdv"], -1.0)], [Tagging(["v"], -0.0)]]
    others = [(), (), (("v", 0.25), ("a|b", 0.125)), ()]
    tags, chances = {"xpos": [*"pdnv"]}, [1, 1, 0.625, 1]
    notes = {"probabilities": chances, "alternatives": others, "nbest": nbest}
    once = rewrite(treebank(), tags, **notes)
    first, second = reference.parse(once)
    assert first[-1]["misc"] == {
        "SpaceAfter": "No",
        "Probability": "0.6250",
        "Alternatives": r"v:0.2500 a\pb:0.1250",
    }
    assert first.metadata["nbest_2"] == "-1.0000 p d v"
    assert second.metadata["nbest_1"] == "0.0000 v"
    assert rewrite(once, tags, **notes) == once
    assert rewrite(once, tags) == treebank()


def test_rewriting_changes_the_columns_that_are_named():
    columns = {"lemma": ["new"] * 4, "xpos": [*"pdnv"], "feats": ["C=D"] * 4}
    words = reference.parse(rewrite(treebank(), columns))[0].filter(lemma="new")
    assert [(word["xpos"], word["feats"]) for word in words] == [(x, {"C": "D"}) for x in "pdn"]
