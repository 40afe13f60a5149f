"""More of what people type and edited prose lacks, made from sentences that already have labels."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from experiments.bundled.sentences import Sentence, Word

# Chosen on the dev splits of EWT and GUM. These are shares of sentences.
LOWER_CASE = 0.08
UPPER_CASE = 0.05
NO_ARTICLES = 0.01
NO_STOP = 0.04
EMOJI = 0.004
HANDLES = 0.01  # of those with a name
# These are shares of the hyphens with each tag that are written as dashes.
DASHES = {",": 0.25, ":": 0.25, "SYM": 0.3, "HYPH": 0.02}

RARE_READING = 0.2  # of a word's uses as an auxiliary
LONGEST_COMMAND = 10  # words

ARTICLES = {"a", "an", "the"}
CLAUSE_ENDS = {",", ".", ":", "''", "-RRB-"}
# EWT tags these as commas. The Penn Treebank, and so NLTK and spaCy, use ":".
PENN_COLONS = (";", "--")
_EMOJI = "😂😀😍😭🙏👍👎🎉🔥❤✨🤔🙂😊"
_CURRENCIES = "$$$$€£¥₹"
_MARKS = {"$", "-", *PENN_COLONS}
# Model-labelled formulas. Each is used alone, and in front of other sentences.
_INTERJECTIONS = "Hello Hi Hey Bye Goodbye Welcome Cheers Oops Wow Ouch Yay Yeah Nope Okay Hmm"
_GREETINGS = [
    *([Word(text, "INTJ", "UH")] for text in _INTERJECTIONS.split()),
    *(
        [Word("Good", "ADJ", "JJ"), Word(text, "NOUN", "NN")]
        for text in ("morning", "evening", "night", "luck")
    ),
    [Word("Thank", "VERB", "VBP"), Word("you", "PRON", "PRP")],
]


def retyped(sentence: Sentence, generator: random.Random) -> Sentence:
    """Sometimes change a sentence's articles, last stop or symbols, as a typist would."""
    words = [_mark(word, generator) if word.text in _MARKS else word for word in sentence]
    if generator.random() < HANDLES:
        _make_handle(words, generator)
    if generator.random() < NO_ARTICLES:
        words = [words[0], *without_articles(words[1:])]
    with_emoji = generator.random() < EMOJI
    careless = NO_STOP * (10 if with_emoji or words[0].text.islower() else 1)
    if len(words) > 2 and words[-1].xpos == "." and generator.random() < careless:
        del words[-1]
    if with_emoji:
        words.append(Word(generator.choice(_EMOJI), "SYM", "NFP"))
    return words


def with_other_cases(sentences: Iterable[Sentence], generator: random.Random) -> Iterator[Sentence]:
    """Each sentence, and after some of them a copy in lower case or in capitals."""
    for words in sentences:
        yield words
        if (draw := generator.random()) < LOWER_CASE + UPPER_CASE:
            style = str.lower if draw < LOWER_CASE else str.upper
            yield [word.spelt(style(word.text)) for word in words]


def without_articles(words: Sentence) -> Sentence:
    return [word for word in words if word.upos != "DET" or word.text.lower() not in ARTICLES]


def clause_end(words: Sentence, start: int) -> int:
    """The place of the first mark from `start` on that ends a clause, or else the length."""
    ends = (at for at in range(start, len(words)) if words[at].xpos in CLAUSE_ENDS)
    return next(ends, len(words))


def commands(sentences: Sequence[Sentence], generator: random.Random) -> Iterator[Sentence]:
    """Cut imperatives from infinitives: "We had to leave the room, so" gives "Leave the room."."""
    for words in sentences:
        for at, verb in enumerate(words[1:], 1):
            if verb.xpos == "VB" and verb.upos == "VERB" and words[at - 1].xpos in ("TO", "MD"):
                rest = words[at + 1 : clause_end(words, at)]
                if len(rest) < LONGEST_COMMAND and all(word.xpos != "``" for word in rest):
                    stop = Word(generator.choice("..!" if rest else "!"), "PUNCT", ".")
                    yield [verb.spelt(verb.text.capitalize()), *rest, stop]


def greetings(sentences: Sequence[Sentence], generator: random.Random) -> Iterator[Sentence]:
    for formula in _GREETINGS * 20:
        yield [*formula, Word(generator.choice(".!"), "PUNCT", ".")]
        yield [*formula, Word(",", "PUNCT", ","), *generator.choice(sentences)]


def with_rare_readings(sentences: Sequence[Sentence]) -> list[Sentence]:
    """The sentences in which a word that is usually an auxiliary is a noun, such as "will"."""
    counts = Counter(chain.from_iterable(sentences))
    readings: Counter[tuple[str, str]] = Counter()
    for word, count in counts.items():
        readings[word.text.lower(), word.upos] += count
    rare = {
        word
        for word in counts
        if word.upos == "NOUN"
        and readings[word.text.lower(), "NOUN"] < RARE_READING * readings[word.text.lower(), "AUX"]
    }
    return [sentence for sentence in sentences if not rare.isdisjoint(sentence)]


def _mark(word: Word, generator: random.Random) -> Word:
    """Vary a currency sign or a hyphen, and tag a semicolon or a dash as the Penn Treebank does."""
    if word.text == "$":
        return word.spelt(generator.choice(_CURRENCIES))
    if word.text == "-" and generator.random() < DASHES.get(word.xpos, 0):
        word = word.spelt("--")
    is_colon = word.text in PENN_COLONS and (word.upos, word.xpos) == ("PUNCT", ",")
    return word._replace(xpos=":") if is_colon else word


def _make_handle(words: Sentence, generator: random.Random) -> None:
    """Turn the first name, if there is one, into a handle or a hashtag."""
    for at, word in enumerate(words):
        if (word.upos, word.xpos) == ("PROPN", "NNP"):
            name = generator.choice([word.text, word.text.lower()])
            words[at] = word.spelt(generator.choice("@#") + name)
            return
