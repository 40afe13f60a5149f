"""The bundled model's lemmatizer: EWT and WordNet, with examples of the forms that EWT lacks."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise

import numpy as np

from experiments.bundled import packages
from tagger.document import Document
from tagger.morphology import Lemmatizer

COLUMNS = ("upos", "xpos", "feats", "lemma")
Row = tuple[str, ...]
"""A word's form, and then its value in each of the columns."""
Entry = tuple[str, str, str]
"""A form, its UPOS and its lemma."""

FEWEST_USES = 4  # A noun or verb of the model-labelled text is a lemma if it comes this often.
_PAST = "Mood=Ind|Number=Sing|Person=3|Tense=Past|VerbForm=Fin"

# The auxiliaries' older forms, and the stems that contractions such as `shan't` leave. They are
# no other word, so they hold with any tag.
_IRREGULAR = {
    "be": "wast wert beest",
    "have": "hath hast hadst",
    "do": "doth dost didst doest doeth",
    "say": "saith",
    "can": "canst",
    "could": "couldst",
    "may": "mayst mayest",
    "shall": "shalt sha",
    "should": "shouldst",
    "would": "wouldst",
    "let": "lem",
    "give": "gim",
}
_ANY_TAG = ("AUX", "VERB", "NOUN", "ADJ", "ADV", "ADP", "PRON", "INTJ")
_CONTRACTED = {"is": "'s", "has": "'s", "had": "'d", "would": "'d"}


def lemmatizer(treebank: Sequence[Document], labelled: Iterable[tuple[str, ...]]) -> Lemmatizer:
    """`labelled` has the form, UPOS and XPOS of each word of the model-labelled text."""
    sentences = list(chain.from_iterable(map(_sentences, treebank)))
    words = list(dict.fromkeys(chain.from_iterable(sentences)))
    listed = list(packages.wordnet_lexicon())
    made = [[row] for row in chain(_older_verbs(words), _plural_names(words), _bare_verbs(listed))]
    made += _contractions(sentences)
    rows = list(chain.from_iterable(made))
    forms, *columns = zip(*rows, strict=True)
    examples = Document(
        forms, np.cumsum([0, *map(len, made)]), columns=dict(zip(COLUMNS, columns, strict=True))
    )
    trained = Lemmatizer.train([*treebank, examples], _lexicon(listed, labelled), trusts_tags=True)
    assert trained
    return trained


def _lexicon(listed: list[Entry], labelled: Iterable[tuple[str, ...]]) -> Iterator[Entry]:
    common = [
        (form, tag, form)
        for (form, tag, fine), count in Counter(word[:3] for word in labelled).items()
        if fine in ("NN", "VB") and count >= FEWEST_USES and form.isalpha() and form.islower()
    ]
    yield from _with_plurals(listed + common)
    verbs = {form for form, tag, lemma in listed if tag == "VERB" and form == lemma}
    for verb in verbs:  # `singeing` keeps its e, to differ from `singing`.
        if verb.endswith("e") and verb[:-1] in verbs:
            yield f"{verb}ing", "VERB", verb
    yield from ((name, "PROPN", name) for name in packages.wordnet_names())
    for lemma, forms in _IRREGULAR.items():
        yield from ((form, tag, lemma) for form in forms.split() for tag in _ANY_TAG)
    yield from [("art", "AUX", "be"), ("wilt", "AUX", "will")]


def _with_plurals(entries: list[Entry]) -> Iterator[Entry]:
    """Yield the entries, with one lemma for each plural that is irregular or in doubt."""
    singulars = defaultdict(set)
    for form, tag, lemma in entries:
        if tag == "NOUN":
            singulars[form if form != lemma else _plural(lemma)].add(lemma)
        if tag != "NOUN" or form == lemma:
            yield form, tag, lemma
    # Where nouns share a plural, as `leaf` and `leave` do, it goes to the commonest. A plural such
    # as `selfies` is listed too, since it looks like that of a noun in -y.
    counts = packages.wordnet_noun_counts()
    for plural, lemmas in singulars.items():
        lemma = max(sorted(lemmas), key=counts.__getitem__)
        if len(lemmas) > 1 or plural != _plural(lemma) or lemma.endswith("ie"):
            yield plural, "NOUN", lemma


def _plural(noun: str) -> str:
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return f"{noun[:-1]}ies"
    return f"{noun}es" if noun.endswith(("s", "x", "z", "ch", "sh")) else f"{noun}s"


def _sentences(document: Document) -> Iterator[list[Row]]:
    rows = list(zip(document.words, *(document.columns[name] for name in COLUMNS), strict=True))
    return (rows[first:stop] for first, stop in pairwise(document.offsets.tolist()))


def _older_verbs(words: list[Row]) -> Iterator[Row]:
    """Respell the regular verbs as in `knoweth`, `knowest` and `lov'd`."""
    pasts = {row[4]: row[0] for row in words if row[2] in ("VBD", "VBN") and row[0].endswith("ed")}
    for form, tag, fine, feats, lemma in words:
        # The past tense shows how the stem is spelled before a vowel, as in `stopped`.
        stem = pasts.get(lemma, f"{lemma.removesuffix('e')}ed")[:-2]
        if tag != "VERB" or not form.islower() or len(lemma) < 4 or "Typo" in feats:
            continue
        if fine == "VBZ":
            yield f"{stem}eth", tag, fine, feats, lemma
        elif fine == "VBP" and "Person=2" in feats:
            yield f"{stem}est", tag, fine, feats, lemma
        elif form == f"{stem}ed" and (fine == "VBN" or feats == _PAST) and stem[-1] not in "dti":
            yield f"{stem}'d", tag, fine, feats, lemma


def _bare_verbs(listed: list[Entry]) -> Iterator[Row]:
    """A verb such as `saw` or `found` is its own lemma where it is not tagged as a past form."""
    own = {form for form, tag, lemma in listed if tag == "VERB" and form == lemma}
    for verb in sorted(
        {form for form, tag, lemma in listed if tag == "VERB" and form != lemma} & own
    ):
        yield verb, "VERB", "VB", "VerbForm=Inf", verb
        yield verb, "VERB", "VBP", "Mood=Ind|Number=Sing|Person=1|Tense=Pres|VerbForm=Fin", verb


def _plural_names(words: list[Row]) -> Iterator[Row]:
    """Make plurals of some names, and names of some plurals, since EWT has few plural names."""
    plurals = [row for row in words if row[1:4] == ("NOUN", "NNS", "Number=Plur")]
    for name in sorted(packages.wordnet_names())[::30]:
        if not name.endswith("s"):
            yield _plural(name), "PROPN", "NNPS", "Number=Plur", name
    for form, _, _, feats, lemma in plurals[::3]:
        if form.islower() and form == f"{lemma}s":
            yield form.title(), "PROPN", "NNPS", feats, lemma.title()


def _contractions(sentences: list[list[Row]]) -> Iterator[list[Row]]:
    """Contract auxiliaries, so that their neighbours can show what `'s` and `'d` stand for.

    A tagger often takes such a `'d` for a modal, and the participle after `'s` for a past tense.
    So the examples of `have` also come with those errors.
    """
    for rows in sentences:
        for at, (form, *labels) in enumerate(rows):
            if not at or form not in _CONTRACTED or labels[0] != "AUX":
                continue
            before, short, after = rows[at - 1], _CONTRACTED[form], rows[at + 1 : at + 5]
            yield [before, (short, *labels), *after]
            if form == "had":
                yield [before, (short, "AUX", "MD", "VerbForm=Fin", "have"), *after]
            elif form == "has":
                yield [before, (short, *labels), *(_as_past(row, _PAST) for row in after)]
                yield [before, (short, *labels), *(_as_past(row, row[3]) for row in after)]
    # Only in `had better` does an infinitive follow, so it needs enough uses to outrank that cue.
    for subject in ("I", "you", "we", "they") * 10:
        yield [
            (subject, "PRON", "PRP", "_", "_"),
            ("'d", "AUX", "MD", "VerbForm=Fin", "have"),
            ("better", "ADV", "RBR", "Degree=Cmp", "_"),
            ("go", "VERB", "VB", "VerbForm=Inf", "go"),
        ]


def _as_past(row: Row, feats: str) -> Row:
    is_ambiguous = row[2] == "VBN" and row[0].endswith("ed")
    return (row[0], row[1], "VBD", feats, row[4]) if is_ambiguous else row
