"""How much of the neural method's lead a CRF gains from text that the neural model labelled.

A tenth of the documents of EWT train are the treebank, and the rest is raw text. Scores are on the
gold tokens of EWT dev. A stopped run resumes from what is in out/neural.

Run: python -m experiments.neural.teaching
"""

import subprocess
import sys
from itertools import groupby
from operator import attrgetter

import tagger
from experiments.accuracy import publish_table
from experiments.neural.accuracy import FOLDER, read_split, trained
from tagger.sentences import Sentence

SHARE = 10


def running_text(sentences: list[Sentence]) -> str:
    """Join sentences as they were written, with a blank line between paragraphs."""
    return "".join(
        ("\n\n" if one.starts_paragraph else " ") + (one.text or "") for one in sentences
    )


def main() -> None:
    by_document = groupby(read_split("en_ewt", "train"), attrgetter("document"))
    documents = [list(sentences) for _, sentences in by_document]
    gold = [sentence for document in documents[::SHARE] for sentence in document]
    del documents[::SHARE]
    models = {
        "CRF": trained("untaught", gold, method="crf"),
        "Neural teacher": trained("teacher", gold, method="neural"),
    }

    raw, labelled = FOLDER / "raw.txt", FOLDER / "labelled.conllu"
    if not labelled.exists():
        raw.write_text("\n\n".join(map(running_text, documents)), encoding="utf-8")
        command = ["tagger", "tag", raw, "-m", FOLDER / "teacher.tagger", "-o", labelled]
        subprocess.run([sys.executable, "-m", *map(str, command)], check=True)
    models["Taught CRF"] = trained("taught", gold, tagger.read_corpus(labelled), method="crf")

    dev, scores = read_split("en_ewt", "dev"), {}
    for name, model in models.items():
        upos, xpos = (tagger.evaluate(model, dev, tagset=tagset) for tagset in ("upos", "xpos"))
        assert upos.feats and upos.lemmas
        scores[name] = [upos.accuracy, xpos.accuracy, upos.feats.accuracy, upos.lemmas.accuracy]
    gaps = zip(*scores.values(), strict=True)
    scores["Gap closed"] = [(taught - alone) / (teacher - alone) for alone, teacher, taught in gaps]
    rows = [[name, *(f"{100 * share:.2f}" for share in row)] for name, row in scores.items()]
    publish_table(FOLDER / "teaching.md", ["EWT dev, %", "UPOS", "XPOS", "FEATS", "Lemmas"], rows)


if __name__ == "__main__":
    main()
