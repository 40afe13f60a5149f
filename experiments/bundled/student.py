"""The student: a model trained on EWT and on the teacher's labels, in several styles of typing."""

import functools
import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import tagger
from experiments.bundled import augmenting, lemmas, packages
from experiments.bundled.clusters import clusters_of
from experiments.bundled.headlines import headlines
from experiments.bundled.sentences import Sentence, as_documents, sentences_of
from experiments.bundled.texts import TEXTS
from tagger.crf import training
from tagger.crf.parameters import Pruning
from tagger.crf.scorer import CRFOptions, CRFScorer
from tagger.document import Document
from tagger.morphology import FeaturePredictor
from tagger.text import Conventions, Tokenizer
from tagger.training_data import as_scored
from tagger.words.features import NAMES
from tagger.words.spelling import respell
from tagger.words.vocabulary import FeatureSettings, Vocabulary

# All chosen on the dev splits of EWT and GUM.
OPTIONS = CRFOptions(epochs=5)
GOLD_COPIES = 8
RARE_COPIES = 8
FEATS_WORDS = 2_400_000  # of the model-labelled text
FEATS_GOLD_COPIES = 4
OTHER_VERBS = 0.04  # the share of sentences that come again with other verbs
FEATS_BYTES = 1_500_000
SETTINGS = training.TrainingSettings(rate=0.25, damping=0.5, dropout=0.2, margin=4.0, batch=1000)
DESIGN = training.Design(
    templates=(
        *("word@-1", "word@+1", "group@-1", "group@+1"),
        *("group@-1 word@0", "word@0 group@+1"),
        *("word@-2", "group@-2", "suffix3@+1"),
        *("word@-1 word@0", "word@0 word@+1"),
        *("word@-1 group@0", "word@-1 cluster@0", "cluster@0 cluster@+1"),
        "group@-1 group@0 group@+1",
        "group@0 group@+1 group@+2",
        *("tag@-3 tag@-2 tag@-1", "tag@+1 tag@+2 tag@+3"),
        "word@verb-before group@0",
        "word@0 group@verb-after",
        "word@-1 group@0 group@verb-after",
        "word@auxiliary-before group@0",
        "word@before-adverbs group@0",
        "word@before-nominals tag@-1 group@0",
        "shape@-1 shape@0 shape@+1",
        "kinds@-1 word@0 kinds@+1",
        "kinds@sentence shape@-1 shape@0",
        "kinds@sentence caseless@0",
    ),
    # An en dash is normalized to a hyphen, but is tagged like the longer dash.
    features=FeatureSettings(features=len(NAMES), spellings={"–": "--"}),
    pruning=Pruning(margin=352, listed_margin=640, first_templates=9, lead=288),
    most_slots=14_800_000,
    lower_case_share=0.02,
)

NOTES = (
    "The licence of this model is CC BY-SA 4.0. Its gold data is the train split of the Universal "
    "Dependencies English Web Treebank, labelled by that treebank's annotators and contributors. "
    "All other text is model-labelled, by FacebookAI/roberta-base tuned on the same split. "
    "One convention was changed: semicolons and dashes are tagged ':', as in the Penn Treebank. "
    "The model-labelled text is from {sources}. "
    "Lemmas are learnt from the treebank, from the common nouns and verbs of that text, and from "
    "the lemma lists and irregular forms of WordNet, which has this notice: {wordnet}"
)


def train(treebank: Sequence[Document], texts: Mapping[str, list[Sentence]]) -> tagger.Tagger:
    """`texts` has the teacher's sentences for some of `TEXTS`."""
    # The model must meet an entity or a ligature as what it stands for, not as a rare word.
    plain = functools.cache(lambda word: word.spelt(respell(word.text)))
    gold = list(sentences_of(treebank))
    silver = [list(map(plain, words)) for words in chain.from_iterable(texts.values())]
    generator = random.Random(OPTIONS.seed)
    lemmatizer = lemmas.lemmatizer(treebank, chain.from_iterable(silver))
    made = [*augmenting.commands(silver, generator), *augmenting.greetings(silver, generator)]
    made += headlines(silver, lemmatizer, generator)
    repeats = gold * (GOLD_COPIES - 1) + augmenting.with_rare_readings(silver) * RARE_COPIES

    corpora = [_described("UD English EWT, train split", "CC BY-SA 4.0", gold)]
    for name, sentences in texts.items():
        [first, *others] = TEXTS[name].sources
        title = f"{first.title} and {len(others)} other sources" if others else first.title
        licence = "see below" if others else first.licence
        corpora.append(_described(f"{title} (model-labelled)", licence, sentences))
    corpora.append(
        _described("Commands and headlines cut from those (model-labelled)", "as above", made)
    )
    credits = ", ".join(source.credit() for name in texts for source in TEXTS[name].sources)
    notes = NOTES.format(sources=credits, wordnet=packages.wordnet_licence())
    conventions = Conventions.learn(Counter(word.text for words in gold + silver for word in words))
    return tagger.Tagger(
        {"method": "crf", "options": OPTIONS._asdict(), "corpora": corpora, "notes": notes},
        Tokenizer(conventions._replace(recases=False)),  # it learns from text in capitals
        _scorer(gold + silver + made, repeats, generator),
        _feature_predictor(treebank, gold, silver, generator),
        lemmatizer,
    )


def _scorer(
    sentences: list[Sentence], repeats: list[Sentence], generator: random.Random
) -> CRFScorer:
    sentences = _typed(sentences, generator)
    documents = map(as_scored, as_documents(sentences + _typed(repeats, generator)))
    examples, labels = training.NumberedCorpus.read(documents, None, DESIGN.features, None)
    # Repeats are not counted. A word that is rare in EWT must look rare, as such words will.
    offsets = examples.offsets[: len(sentences) + 1]
    counted = examples._replace(
        types=examples.types[: offsets[-1]], gold=examples.gold[: offsets[-1]], offsets=offsets
    )
    design = DESIGN._replace(clusters=clusters_of(counted, labels))
    crf = training.untrained(counted.word_counts(), labels, design)
    for _ in training.fit(crf, examples, SETTINGS, OPTIONS.epochs, OPTIONS.seed):
        pass
    known = crf.vocabulary  # whose spellings would only add a megabyte to the file
    vocabulary = Vocabulary.of(known.keys, known.classes, (), known.settings, known.attributes)
    return CRFScorer(labels, vocabulary, crf.parameters, OPTIONS)


def _feature_predictor(
    treebank: Sequence[Document],
    gold: list[Sentence],
    silver: list[Sentence],
    generator: random.Random,
) -> FeaturePredictor:
    share = FEATS_WORDS / max(sum(map(len, silver)), 1)
    sample = gold + [words for words in silver if generator.random() < share]
    typed = _typed(sample + _with_other_verbs(sample, generator), generator)
    # The treebank also comes as it is, since its lemmas show the predictor the stems.
    documents = [*list(treebank) * FEATS_GOLD_COPIES, *as_documents(typed)]
    predictor = FeaturePredictor.train(documents, max_bytes=FEATS_BYTES)
    assert predictor
    # Tagging prunes more than training did, which costs 0.06 points and saves 40% of the time.
    return replace(
        predictor, context=predictor.context._replace(beam=4, lead=2.5, sure=0.95, passes=1)
    )


def _with_other_verbs(sentences: list[Sentence], generator: random.Random) -> list[Sentence]:
    """Copy some sentences, with random forms for their verbs, and with the labels as they were.

    FEATS must follow a tag that a user gives, as in `saw/VBP`, even against the word's habit.
    """
    verbs = [word.text for word in chain.from_iterable(sentences) if word.upos == "VERB"]
    return [
        [word.spelt(generator.choice(verbs)) if word.upos == "VERB" else word for word in words]
        for words in sentences
        if generator.random() < OTHER_VERBS
    ]


def _typed(sentences: list[Sentence], generator: random.Random) -> list[Sentence]:
    cased = augmenting.with_other_cases(sentences, generator)
    return [augmenting.retyped(sentence, generator) for sentence in cased]


def _described(name: str, licence: str, sentences: list[Sentence]) -> dict[str, Any]:
    sizes = {"sentences": len(sentences), "tokens": sum(map(len, sentences))}
    return {"name": name, **sizes, "licence": licence}
