"""Seeded corpora, large and untidy enough that every pruning limit of a model matters.

One is English from a small grammar. The other is an invented language with elisions, clitics,
dotted ordinals, words with spaces, and sixty tags.
"""

import random
import re

WORDS = {
    "DT DET": "the the the the the a a this that some every no",
    "NN NOUN": "ferry harbour book can fish light watch plan train mill round back time well-being",
    "NNS NOUN": "ferries books flies lights watches plans trains mills rounds people",
    "NNP PROPN": "Anna Lisbon May Mark Will Barra O'Neil NATO Mr. R2",
    "NNPS PROPN": "Alps Andes Romans",
    "PRP PRON": "I you she it we they her",
    "PRP$ PRON": "my her its their",
    "JJ ADJ": "light round slow back well-known green fast",
    "JJR ADJ": "lighter slower more",
    "JJS ADJ": "lightest most",
    "RB ADV": "slowly back fast round well so",
    "RBR ADV": "more faster",
    "RB PART": "not n't",
    "RP ADP": "up off back round",
    "IN ADP": "in of to round like on that",
    "IN SCONJ": "that as if like",
    "TO PART": "to",
    "MD AUX": "can will may 'll",
    "VB VERB": "book fish light watch plan train like have round put",
    "VB AUX": "be have",
    "VBP VERB": "book fish watch plan like have put",
    "VBZ VERB": "books flies lights watches plans likes has",
    "VBZ AUX": "is has 's",
    "VBD VERB": "booked watched planned saw put had",
    "VBN VERB": "booked watched planned seen put",
    "VBG VERB": "booking fishing watching planning",
    "CD NUM": "one two 3 12 1,000 4.50 1987",
    "CC CCONJ": "and or but",
    "WDT PRON": "that which",
    "WRB ADV": "when how",
    "EX PRON": "there",
    "UH INTJ": "well oh please",
    "POS PART": "'s '",
    "$ SYM": "$",
    "`` PUNCT": "``",
    "'' PUNCT": "''",
    "-LRB- PUNCT": "(",
    "-RRB- PUNCT": ")",
    ", PUNCT": ",",
    ". PUNCT": ". . . ? !",
}
ENDINGS = {
    "NN": ["", "ment", "er", "ing"],
    "NNS": ["s", "ments", "ers"],
    "NNP": ["", "son", "a"],
    "JJ": ["", "ish", "ed", "-like"],
    "RB": ["ly"],
    "VB": ["", "ise"],
    "VBP": ["", "ise"],
    "VBZ": ["s", "ises"],
    "VBD": ["ed"],
    "VBN": ["ed"],
    "VBG": ["ing"],
}
GRAMMAR = {
    "S": [
        *("NP VP .", "NP VP .", "VB NP .", "UH , NP VP .", "`` NP VP , '' NP VBD ."),
        *("WRB MD NP VB ?", "EX VBZ NP PP .", "NP VP CC NP VP .", "NP VP IN NP VP ."),
    ],
    "NP": [
        *("DT NN", "DT NN", "DT JJ NN", "DT NN NN", "NNS", "PRP", "NNP", "NNP NNP", "DT NNPS"),
        *("PRP$ NN", "CD NNS", "$ CD", "NP POS NN", "DT JJR NNS", "DT JJS NN PP"),
        *("DT NN WDT VP", "NNP -LRB- NP -RRB-"),
    ],
    "VP": [
        *("VBZ NP", "VBD NP", "VBP NP PP", "MD VB NP", "MD RB VB", "VBZ VBG NP", "VBZ VBN PP"),
        *("VBD RP NP", "VBP TO VB NP", "VBD RBR", "VBZ RB JJ"),
    ],
    "PP": ["IN NP"],
    "?": ["."],
}
SLIPS = 0.01  # the share of words with a wrong tag


def stem(chance, vowels="aeiou"):
    syllables = chance.choice([1, 1, 2, 2, 3])
    return "".join(
        chance.choice("bdfgklmnprstvz") + chance.choice(vowels) for _ in range(syllables)
    )


def english(seed, count):
    """Sentences of (word, XPOS, UPOS)."""
    chance = random.Random(seed)
    labels = [tuple(label.split()) for label in WORDS]
    stems = [word for tag in ("NN NOUN", "JJ ADJ") for word in WORDS[tag].split()]

    def expand(symbol):
        if symbol in GRAMMAR:
            return [row for part in chance.choice(GRAMMAR[symbol]).split() for row in expand(part)]
        label = chance.choice([label for label in labels if label[0] == symbol])
        word = chance.choice(WORDS[" ".join(label)].split())
        if symbol in ENDINGS and chance.random() < 0.2:
            word = chance.choice([stem(chance), stem(chance) + "n", chance.choice(stems)])
            word += chance.choice(ENDINGS[symbol]) + "fulness" * (chance.random() < 0.05)
            word = word.capitalize() if symbol == "NNP" else word
        slips = chance.random() < (SLIPS if word != "the" else SLIPS / 4)
        return [(word, *(chance.choice(labels) if slips else label))]

    return [capitalised(expand("S")) for _ in range(count)]


def garbled(seed, count):
    """A little English with its tags shuffled, so that common words gain far-fetched ones."""
    chance = random.Random(seed)
    return [
        [(word, *tags) for (word, *_), (_, *tags) in zip(rows, others, strict=True)]
        for rows in english(seed, min(count, 25))
        for others in [chance.sample(rows, len(rows))]
    ]


def foreign(seed, count):
    """Sentences of (word, XPOS, UPOS), in which words agree in case and number."""
    chance, fixed = random.Random(seed), random.Random(0)
    stems = [stem(fixed, "aéiøuа") for _ in range(300)]
    forms = [case + number for case in "ngdalvi" for number in "sp"]
    kinds = {"N": "NOUN", "A": "ADJ", "D": "DET", "V": "VERB"}
    endings = {
        kind + form: fixed.choice(["", "a", "ů", "em", "ch"]) for kind in kinds for form in forms
    }
    odd = [
        *(("l'", "L", "DET"), ("qu'", "C", "SCONJ"), ("-il", "P", "PRON"), ("3.", "O", "ADJ")),
        *(
            ("bzw.", "C", "CCONJ"),
            ("«", "Z", "PUNCT"),
            ("»", "Z", "PUNCT"),
            ("字典", "Nns", "NOUN"),
        ),
    ]

    def word(kind, form):
        root = stems[int(chance.paretovariate(0.4)) % (3 if kind == "D" else len(stems))]
        root += " " + chance.choice(stems[:4]) if kind == "N" and chance.random() < 0.3 else ""
        return root + endings[kind + form], kind + form, kinds[kind]

    def sentence():
        rows = []
        for phrase in chance.choices(["DN", "DAN", "N", "V", "NA"], k=chance.randint(2, 5)):
            form = chance.choice(forms)
            rows += [word(kind, form) for kind in phrase]
            rows += [chance.choice(odd)] * (chance.random() < 0.3)
        return [*capitalised(rows), (".", "Z", "PUNCT")]

    return [sentence() for _ in range(count)]


def capitalised(rows):
    (word, *tags), *rest = rows
    return [(word[0].upper() + word[1:], *tags), *rest]


def conllu(sentences):
    return "".join(
        "".join(
            f"{number}\t{word}\t_\t{upos}\t{xpos}\t_\t_\t_\t_\t_\n"
            for number, (word, xpos, upos) in enumerate(sentence, 1)
        )
        + "\n"
        for sentence in sentences
    )


def tokens_of(sentence):
    """Each token as it is written, with the space after it, and its words."""
    for row, following in zip(sentence, [*sentence[1:], ("",)], strict=True):
        space = "" if row[0] == "l'" or following[0] in ("-il", ".") else " "
        if row[0] == "qu'":
            yield "quil", space, [("que", "C", "SCONJ"), ("il", "P", "PRON")]
        else:
            yield row[0], space, [row]


def text_of(sentence):
    return "".join(form + space for form, space, _ in tokens_of(sentence))


def lemma_of(word, upos):
    """Irregular enough that a new word's candidates are close, so that every weight shows."""
    chance = random.Random(word)
    root = re.sub("(ů|em|ch)$", "", word) + "ti" * (upos == "VERB")
    lemma = chance.choice([root, root, word, root + "o", root[1:] or root])
    return chance.choice([lemma, lemma.capitalize()])


def full_conllu(sentences):
    """The invented language with its text, multiword tokens, lemmas and features."""
    lines = []
    for sentence in sentences:
        lines.append(f"# text = {text_of(sentence).strip()}")
        number = 0
        for form, space, words in tokens_of(sentence):
            note = "_" if space else "SpaceAfter=No"
            if len(words) > 1:
                lines.append("\t".join([f"{number + 1}-{number + 2}", form, *"_" * 7, note]))
                note = "_"
            for word, xpos, upos in words:
                number += 1
                feats = f"Case={xpos[1].upper()}|Number={xpos[2].upper()}" if xpos[1:] else "_"
                lemma = lemma_of(word.lower(), upos)
                lines.append("\t".join([str(number), word, lemma, upos, "_", feats, *"___", note]))
        lines.append("")
    return "\n".join([*lines, ""])


def unpunctuated(seed, count):
    """The invented language without marks or digits, and with the signs of Serbo-Croatian."""
    signs = [(word, "C", "CCONJ") for word in ("je", "da", "će", "đak")]
    return [
        [row for row in rows if row[1] not in ("Z", "O")] + [signs[number % len(signs)]]
        for number, rows in enumerate(foreign(seed, count))
    ]


def dictionary():
    """A table of the invented language's forms and lemmas, as a word list's file has them."""
    rows = {(word.lower(), upos) for rows in foreign(3, 4000) for word, _, upos in rows}
    lines = [f"{word}\t{lemma_of(word, upos)}\t{upos}\n" for word, upos in sorted(rows)]
    return "form\tlemma\tupos\n" + "".join(lines)
