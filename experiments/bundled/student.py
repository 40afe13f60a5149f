"""The student: a CRF trained on EWT and on the teacher's labels, in several styles of typing."""

import random
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import corpora
import tagger
from experiments.bundled import augmenting, labelling, texts
from tagger.sentences import Corpus, Sentence
from tagger.text import normalize

# Chosen on the dev splits of EWT and GUM.
EPOCHS = 3
GOLD_COPIES = 6
RARE_COPIES = 6

SHORTEST_QUOTATION = 6  # words; shorter sentences recur by chance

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
        for labelled in self.sentences:
            words, labels = augmenting.retyped(labelled, generator)
            labels = [AS_PENN.get(pair, pair[1]) for pair in zip(words, labels, strict=True)]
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
    parts = [Restyled(as_labelled(gold) * GOLD_COPIES, name, "CC BY-SA 4.0")]
    barred = _barred()
    everything: list[labelling.Labelled] = []
    for source in texts.SOURCES:
        sentences = [x for x in labelling.labelled(source, work) if _letters(x[0]) not in barred]
        parts.append(Restyled(sentences, f"{source.name} (model-labelled)", source.licence))
        everything += sentences
    generator = random.Random(0)
    extra = augmenting.with_rare_readings(everything) * RARE_COPIES
    extra += augmenting.commands(everything, generator)
    extra += augmenting.greetings(everything, generator)
    parts.append(Restyled(extra, "Repeats and cuts of those (model-labelled)", "as above"))
    model = tagger.train(*parts, method="crf", epochs=EPOCHS, dev=dev, report=_report)
    model.info["notes"] = NOTES
    return model


def _barred() -> set[str]:
    """Sentences of corpora that the model must not learn from. WordNet quotes Brown, for one."""
    corpora.fetch_all(["brown", "treebank", "en_ewt", "en_gum"])
    splits = [("en_ewt", "dev"), ("en_ewt", "test"), ("en_gum", "dev")]
    sources = [tagger.open_corpus("brown"), tagger.open_corpus("treebank")]
    sources += [tagger.open_corpus(corpora.locate(name), split=split) for name, split in splits]
    return {
        _letters(word for word, _ in sentence)
        for source in sources
        for sentence in source
        if len(sentence) >= SHORTEST_QUOTATION
    }


def _letters(words: Iterable[str]) -> str:
    return re.sub(r"\W", "", "".join(words).lower())


def _report(epoch: int, accuracy: float) -> None:
    print(f"student, epoch {epoch}: {accuracy:.2%} on dev", flush=True)
