"""The student: a CRF trained on EWT and on the teacher's labels, in several styles of typing."""

import random
from collections.abc import Iterable, Iterator
from pathlib import Path

import tagger
from experiments.bundled import labelling, texts
from tagger.text import normalize
from tagger.tokens import Corpus, Sentence

# Chosen on the dev splits of EWT and GUM.
EPOCHS = 4
GOLD_COPIES = 4
LOWER_CASE = 0.06
UPPER_CASE = 0.03
NO_STOP = 0.04

# EWT tags semicolons and dashes as commas. The Penn Treebank, and so NLTK and spaCy, use ":".
AS_PENN = {(";", "PUNCT ,"): "PUNCT :", ("--", "PUNCT ,"): "PUNCT :"}

NOTES = (
    "The licence of this model is CC BY-SA 4.0. Its gold data is the train split of the Universal "
    "Dependencies English Web Treebank, labelled by that treebank's annotators and contributors. "
    "All other text is model-labelled, by FacebookAI/roberta-base tuned on the same split. "
    "One convention was changed: semicolons and dashes are tagged ':', as in the Penn Treebank."
)


class Restyled:
    """A corpus in which some sentences are typed carelessly. Their tags stay the same."""

    def __init__(self, sentences: Iterable[labelling.Labelled], name: str, licence: str) -> None:
        self.sentences, self.name, self.licence = sentences, name, licence

    def __iter__(self) -> Iterator[Sentence]:
        generator = random.Random(self.name)
        for words, labels in self.sentences:
            labels = [AS_PENN.get(pair, pair[1]) for pair in zip(words, labels, strict=True)]
            draw = generator.random()
            if draw < LOWER_CASE:
                words = [word.lower() for word in words]
            elif draw < LOWER_CASE + UPPER_CASE:
                words = [word.upper() for word in words]
            careless = NO_STOP * (10 if draw < LOWER_CASE else 1)
            if len(words) > 2 and words[-1] in ".?!" and generator.random() < careless:
                words, labels = words[:-1], labels[:-1]
            upos, xpos = zip(*map(str.split, labels), strict=True)
            sentence = Sentence(zip(words, xpos, strict=True))
            sentence.tagsets = {"xpos": xpos, "upos": upos}
            yield sentence


def as_labelled(corpus: Corpus) -> list[labelling.Labelled]:
    """A treebank in the teacher's form."""
    return [
        (
            [normalize(word) for word, _ in sentence],
            [
                " ".join(tags)
                for tags in zip(sentence.tagsets["upos"], sentence.tagsets["xpos"], strict=True)
            ],
        )
        for sentence in corpus
    ]


def train(gold: Corpus, dev: Corpus, work: Path) -> tagger.Tagger:
    name = f"UD English EWT, train split ({GOLD_COPIES} copies)"
    corpora = [Restyled(as_labelled(gold) * GOLD_COPIES, name, "CC BY-SA 4.0")]
    corpora += [
        Restyled(
            labelling.labelled(source, work), f"{source.name} (model-labelled)", source.licence
        )
        for source in texts.SOURCES
    ]
    model = tagger.train(*corpora, method="crf", epochs=EPOCHS, dev=dev, report=_report)
    model.info["notes"] = NOTES
    return model


def _report(epoch: int, accuracy: float) -> None:
    print(f"student, epoch {epoch}: {accuracy:.2%} on dev", flush=True)
