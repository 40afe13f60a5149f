"""How many verbs of a French novel get another lemma than in its published annotation?

Run: python -m experiments.novel [FOLDER]

The novel is Alphonse Allais's FRA00401 from github.com/COST-ELTeC/ELTeC-fra at commit 83f0a43
(CC BY 4.0). The folder, by default `tei` in the data folder, has its plain TEI as `allais.xml` and
the version that ELTeC's tagger labelled as `allais-tagged.xml.gz`.
"""

import gzip
import sys
from collections import defaultdict
from pathlib import Path
from xml.etree import ElementTree

import corpora
import tagger
from corpora.registry import data_folder

_TEI = "{http://www.tei-c.org/ns/1.0}"
# The endings of the tenses that a novel has and that news lacks.
ENDINGS = ("a", "ai", "ais", "ait", "aient", "ant", "ez", "it", "ons", "rent", "ut", "x")


def verb_lemmas(folder: Path) -> dict[str, str]:
    """Return the lower-case forms with those endings that always are verbs with one lemma."""
    readings = defaultdict(set)
    root = ElementTree.fromstring(gzip.decompress((folder / "allais-tagged.xml.gz").read_bytes()))
    for word in root.iter(f"{_TEI}w"):
        readings["".join(word.itertext())].add((word.get("pos"), word.get("lemma", "")))
    return {
        form: lemma
        for form, [(tag, lemma), *others] in readings.items()
        if tag == "VERB" and not others and form.islower() and form.endswith(ENDINGS)
    }


def differing_share(model: tagger.Tagger, folder: Path) -> float:
    """Return the share of the tokens of those forms to which a model gives another lemma."""
    lemmas = verb_lemmas(folder)
    paragraphs = ElementTree.parse(folder / "allais.xml").iterfind(f"{_TEI}text//{_TEI}p")
    texts = model.tag_texts(" ".join("".join(each.itertext()).split()) for each in paragraphs)
    verbs = [token for text in texts for words in text for token in words if token.text in lemmas]
    return sum(verb.lemma != lemmas[verb.text] for verb in verbs) / len(verbs)


if __name__ == "__main__":
    novel = Path(sys.argv[1]) if len(sys.argv) > 1 else data_folder() / "tei"
    treebank = tagger.read_corpus(corpora.fetch("fr_sequoia"), split="train")
    for title, dictionary in ("Sequoia alone", None), ("With the dictionary", "fr"):
        trained = tagger.train(treebank, method="crf", dictionary=dictionary)
        print(f"{title}: {differing_share(trained, novel):.1%}")
