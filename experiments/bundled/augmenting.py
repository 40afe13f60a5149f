"""More of what people type and edited prose lacks, made from sentences that already have labels."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence

from experiments.bundled.labelling import Labelled

# Chosen on the dev splits of EWT and GUM. These are shares of sentences.
LOWER_CASE = 0.06
UPPER_CASE = 0.03
NO_STOP = 0.04
EMOJI = 0.004
HANDLES = 0.01  # of those with a name

RARE_READING = 0.05  # of a word's occurrences
LONGEST_COMMAND = 10  # words

_EMOJI = "😂😀😍😭🙏👍👎🎉🔥❤✨🤔🙂😊"
_CURRENCIES = "$$$$€£¥₹"
_CLAUSE_ENDS = {",", ".", ":", "''", "-RRB-"}
# Model-labelled formulas. Each is used alone, and in front of other sentences.
_GREETINGS = [
    *(
        [(word, "INTJ UH")]
        for word in ("Hello", "Hi", "Hey", "Bye", "Goodbye", "Welcome", "Cheers")
    ),
    *(
        [(word, "INTJ UH")]
        for word in ("Oops", "Wow", "Ouch", "Yay", "Yeah", "Nope", "Okay", "Hmm")
    ),
    *([("Good", "ADJ JJ"), (word, "NOUN NN")] for word in ("morning", "evening", "night", "luck")),
    [("Thank", "VERB VBP"), ("you", "PRON PRP")],
]


def retyped(sentence: Labelled, generator: random.Random) -> Labelled:
    """Sometimes change a sentence's case, last stop or symbols, as a careless typist would."""
    words, labels = map(list, sentence)
    if "$" in words:
        words[words.index("$")] = generator.choice(_CURRENCIES)
    if "PROPN NNP" in labels and generator.random() < HANDLES:
        at = labels.index("PROPN NNP")
        words[at] = generator.choice("@#") + generator.choice([words[at], words[at].lower()])
    draw = generator.random()
    if draw < LOWER_CASE:
        words = [word.lower() for word in words]
    elif draw < LOWER_CASE + UPPER_CASE:
        words = [word.upper() for word in words]
    with_emoji = generator.random() < EMOJI
    careless = NO_STOP * (10 if draw < LOWER_CASE or with_emoji else 1)
    if len(words) > 2 and words[-1] in ".?!" and generator.random() < careless:
        del words[-1], labels[-1]
    if with_emoji:
        words.append(generator.choice(_EMOJI))
        labels.append("SYM NFP")
    return words, labels


def commands(sentences: Sequence[Labelled], generator: random.Random) -> Iterator[Labelled]:
    """Cut imperatives from infinitives: "We had to leave the room, so" gives "Leave the room."."""
    for words, labels in sentences:
        tags = [label.split()[1] for label in labels]
        for verb in range(1, len(words)):
            if labels[verb] != "VERB VB" or tags[verb - 1] not in ("TO", "MD"):
                continue
            stop = next(
                (at for at in range(verb, len(tags)) if tags[at] in _CLAUSE_ENDS), len(tags)
            )
            if stop - verb <= LONGEST_COMMAND and "``" not in tags[verb:stop]:
                mark = generator.choice("..!" if stop - verb > 1 else "!")
                clause = [words[verb].capitalize(), *words[verb + 1 : stop], mark]
                yield clause, [*labels[verb:stop], "PUNCT ."]


def greetings(sentences: Sequence[Labelled], generator: random.Random) -> Iterator[Labelled]:
    for formula in _GREETINGS * 20:
        words, labels = map(list, zip(*formula, strict=True))
        yield [*words, generator.choice(".!")], [*labels, "PUNCT ."]
        rest, rest_labels = generator.choice(sentences)
        yield [*words, ",", *rest], [*labels, "PUNCT ,", *rest_labels]


def with_rare_readings(sentences: Sequence[Labelled]) -> list[Labelled]:
    """The sentences in which a word is a noun, verb or adjective, though it seldom is."""

    def readings(sentence: Labelled) -> list[tuple[str, str]]:
        return [(word.lower(), label.split()[0]) for word, label in zip(*sentence, strict=True)]

    counts = Counter(reading for sentence in sentences for reading in readings(sentence))
    totals: Counter[str] = Counter()
    for (word, _), count in counts.items():
        totals[word] += count
    rare = {
        (word, kind)
        for (word, kind), count in counts.items()
        if kind in ("NOUN", "VERB", "ADJ") and 3 <= count < RARE_READING * totals[word]
    }
    return [sentence for sentence in sentences if not rare.isdisjoint(readings(sentence))]
