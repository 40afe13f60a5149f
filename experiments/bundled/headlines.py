"""Headlines, cut from labelled sentences. They are where a noun and a verb most look alike.

"The court blocked a merger, which ..." gives "Court Blocks Merger".
"""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from experiments.bundled.augmenting import clause_end, without_articles
from experiments.bundled.sentences import Sentence, Word, as_documents
from tagger.morphology import Lemmatizer

# Chosen on the dev splits of EWT and GUM.
SHORTEST, LONGEST = 3, 11  # words
TITLE_CASE = 0.6  # of the headlines
SMALL_CAPITALS = 0.3  # of those in title case, the share that capitalise "of" and "to" too

_FINITE = ("VBD", "VBZ", "VBP")
_IN_SUBJECT = ("ADJ", "DET", "NOUN", "NUM", "PROPN")
_SMALL = ("ADP", "CCONJ", "DET", "PART", "SCONJ")
_SINGULAR, _PLURAL = ("NN", "NNP"), ("NNS", "NNPS")


def headlines(
    sentences: Sequence[Sentence], lemmatizer: Lemmatizer, generator: random.Random
) -> Iterator[Sentence]:
    present = _present_forms(sentences, lemmatizer)
    for sentence in sentences:
        for clause in _clauses(sentence):
            words = without_articles(clause)
            if SHORTEST <= len(words) <= LONGEST and all(word.xpos != "``" for word in words):
                for at in range(1, len(words)):
                    words[at] = present.get((words[at], words[at - 1].xpos), words[at])
                if all(word.xpos != "VBD" for word in words):
                    yield _capitalised(words, generator)


def _clauses(words: Sentence) -> Iterator[Sentence]:
    """Each stretch from a subject that is no pronoun, past its full verb, to a clause's end."""
    for at, verb in enumerate(words[1:], 1):
        is_finite = verb.upos == "VERB" and verb.xpos in _FINITE
        if is_finite and words[at - 1].xpos in _SINGULAR + _PLURAL:
            first = at - 1
            while first and words[first - 1].upos in _IN_SUBJECT:
                first -= 1
            # After a preposition, the noun next to the verb is seldom its subject.
            if not first or words[first - 1].upos not in ("ADP", "CCONJ"):
                yield words[first : clause_end(words, at)]


def _present_forms(
    sentences: Sequence[Sentence], lemmatizer: Lemmatizer
) -> dict[tuple[Word, str], Word]:
    """The present tense of each past one, by the tag of the noun before it."""
    counts = Counter(word for word in chain.from_iterable(sentences) if word.xpos in _FINITE)
    verbs = [
        verb for verb, _ in counts.most_common() if verb.upos == "VERB" and verb.text.islower()
    ]
    documents = as_documents([verb] for verb in verbs)
    lemmas = dict(zip(verbs, chain.from_iterable(map(lemmatizer.predict, documents)), strict=True))
    singulars = {lemmas[verb]: verb for verb in reversed(verbs) if verb.xpos == "VBZ"}
    forms: dict[tuple[Word, str], Word] = {}
    for verb, lemma in lemmas.items():
        if verb.xpos == "VBD" and lemma in singulars:
            forms |= {(verb, tag): singulars[lemma] for tag in _SINGULAR}
            forms |= {(verb, tag): Word(lemma, "VERB", "VBP") for tag in _PLURAL}
    return forms


def _capitalised(words: Sentence, generator: random.Random) -> Sentence:
    is_title = generator.random() < TITLE_CASE
    small = () if generator.random() < SMALL_CAPITALS else _SMALL
    return [
        word.spelt(word.text[0].upper() + word.text[1:])
        if at == 0 or (is_title and word.upos not in small)
        else word
        for at, word in enumerate(words)
    ]
