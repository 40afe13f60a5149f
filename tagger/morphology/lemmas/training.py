"""Training a lemmatizer: collect a corpus's words and lemmas, and fit the weights that rank."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from tagger.columns import Memo, Table, column_of
from tagger.document import EMPTY, Document
from tagger.morphology.feats.inventory import tidy
from tagger.morphology.inputs import TagColumns, swapped
from tagger.morphology.lemmas.candidates import LemmaChooser
from tagger.morphology.lemmas.edits import Edits
from tagger.morphology.lemmas.homographs import Homograph, LabelledWord, cues_at, is_homograph
from tagger.morphology.lemmas.spelling import has_letters, is_address, normal_spelling
from tagger.morphology.lemmas.table import LemmaEntry
from tagger.progress import progress
from tagger.words.capitals import lower_case
from tagger.words.dictionary import Dictionary

# These were chosen on dev splits.
RATE = 0.12
DAMPING = 0.1
NEGLIGIBLE = 0.02  # Smaller gradients are skipped, which saves most of the time.
DROPOUT = 0.2
LABEL_NOISE = 0.2  # This share of entries swap labels, which teaches how far to trust tags.
MASKED_SHARE = 0.25  # This share is ranked without knowing which candidates are lemmas.
EPOCHS = 4
FEWEST_EDITED_SIGNS = 30
DICTIONARY_SAMPLE = 5000  # This many entries show whether a dictionary spells lemmas alike.
BYTES_PER_ENTRY, FEWEST_BYTES, MOST_BYTES = 32, 1 << 16, 1 << 22
SMALL_CORPUS = (
    8000  # With fewer entries than this, an edit is kept even if only one lemma needs it.
)
ENTRIES_PER_EDIT = 50_000  # With more, it must serve two lemmas, and one more for each so many.
ENTRIES_PER_CHANGE = 6000  # A change multiplies the candidates, so it must serve more still.


class GoldLemmas:
    """The words that have lemmas, with the count of each of their lemmas."""

    def __init__(self, documents: list[Document], columns: TagColumns, reads_feats: bool) -> None:
        self._documents, tidied = [], Memo(tidy)
        written: Counter[tuple[str, ...]] = Counter()
        for document in documents:
            read = columns.read(document, reads_feats)
            read[3] = read[3] and tidied.column(read[3])
            lists = [
                column.tolist() if column else [EMPTY] * len(document.forms) for column in read
            ]
            lists.append(_own_lemmas(document))
            written.update(zip(*lists, strict=True))
            self._documents.append((read, document.offsets, lists))
        self._words: dict[tuple[str, ...], LabelledWord] = {}
        self._lemmas: dict[LabelledWord, Counter[str]] = defaultdict(Counter)
        for row, count in written.items():
            word, tag, fine, feats, lemma = row
            if word and lemma.strip() not in ("", EMPTY):
                labelled = normal_spelling(word), tag, columns.fine_tag(tag, fine), feats
                self._words[row] = labelled
                self._lemmas[labelled][lemma] += count

    def entries(self) -> list[LemmaEntry]:
        """Return each labelled word with its most frequent lemma."""
        return [
            LemmaEntry(*word, max(lemmas, key=lemmas.__getitem__))
            for word, lemmas in self._lemmas.items()
        ]

    def homographs(self, earlier: dict[LabelledWord, Homograph]) -> dict[LabelledWord, Homograph]:
        """Return the words whose lemma depends on their neighbours, with any `earlier` ones."""
        uses: dict[LabelledWord, list[tuple[list[str], str]]] = {
            word: []
            for word, lemmas in self._lemmas.items()
            if word in earlier or (len(lemmas) > 1 and is_homograph(lemmas))
        }
        wanted = {row: uses[word] for row, word in self._words.items() if word in uses}
        for columns, offsets, lists in self._documents if wanted else ():
            for at, row in enumerate(zip(*lists, strict=True)):
                if row in wanted:
                    wanted[row].append((cues_at(columns, offsets, at), row[-1]))
        homographs = dict(earlier)
        for word, examples in uses.items():
            if word in earlier:
                homographs[word] = earlier[word].corrected(examples)
            else:
                homographs[word] = Homograph.of(self._lemmas[word].most_common(1)[0][0], examples)
        return {word: homograph for word, homograph in homographs.items() if homograph.rules}


def _own_lemmas(document: Document) -> list[str]:
    """Return the lemmas, without those that belong to a longer word.

    UD gives the first piece of a wrongly split word the lemma of the whole, and the rest none.
    Learning that would make `John` into `JohnSmith@example.org`.
    """
    words, lemmas = document.words, document.coded["lemma"].tolist().copy()
    for at in [at for at, lemma in enumerate(lemmas[1:]) if lemma == EMPTY]:
        if lemmas[at].lower().startswith((words[at] + words[at + 1]).lower()):
            lemmas[at] = EMPTY
    return lemmas


def lexicon_entries(lexicon: Iterable[tuple[str, str, str]]) -> list[LemmaEntry]:
    """Return entries of which only the word, the tag and the lemma are known."""
    return [
        LemmaEntry(normal_spelling(word), tag, "", "", lemma)
        for word, tag, lemma in sorted(set(map(tuple, lexicon)))
        if word and lemma.strip()
    ]


def corrections(
    entries: list[LemmaEntry], chooser: LemmaChooser, earlier: dict[str, str]
) -> dict[str, str]:
    """Return the lemmas that a chooser gets wrong, for forms that it lacks or had corrected."""
    found = {}
    for entry in entries:
        key = f"{entry.tag} {lower_case(entry.word)}"
        is_new = not chooser.knows(entry.word)
        if key in earlier or (is_new and chooser.lemma(*entry[:4], None) != entry.lemma):
            found[key] = entry.lemma
    return found


def has_real_lemmas(entries: list[LemmaEntry], dictionary: Dictionary | None) -> bool:
    """Return whether most edits of listed words give a lemma of the dictionary.

    They do not if the two have other spellings, as when only the treebank writes Arabic's vowels.
    """
    if not dictionary:
        return False
    edited = [
        entry
        for entry in entries[:DICTIONARY_SAMPLE]
        if lower_case(entry.word) != lower_case(entry.lemma)
    ]
    real = [
        dictionary.has_lemma(entry.lemma) for entry in edited if dictionary.has_form(entry.word)
    ]
    return 2 * sum(real) > len(real)


def keeps_signs(entries: list[LemmaEntry]) -> bool:
    """Return whether words without letters are their own lemmas, unlike EWT's `1,100`."""
    edited = [entry for entry in entries if entry.word != entry.lemma]
    return sum(not has_letters(entry.word) for entry in edited) < FEWEST_EDITED_SIGNS


def edits_of(entries: list[LemmaEntry], total: int) -> Edits:
    """Find the edits of some entries, for a table that has `total` entries."""
    examples = {(lower_case(entry.word), entry.tag, lower_case(entry.lemma)) for entry in entries}
    fewest = 1 if total < SMALL_CORPUS else 2 + total // ENTRIES_PER_EDIT
    return Edits.of(examples, fewest, fewest + 1 + len(entries) // ENTRIES_PER_CHANGE)


def weight_count(entries: list[LemmaEntry]) -> int:
    return min(max(BYTES_PER_ENTRY * len(entries), FEWEST_BYTES), MOST_BYTES)


def fit(
    entries: list[LemmaEntry], chooser: LemmaChooser, total: int, trusts_tags: bool = False
) -> None:
    """Train the chooser's weights in place, on some of the `total` entries of its table.

    The learning rate falls with each epoch. It is lower when the entries are few among those that
    the weights have already learned from.
    """
    weights, rate = chooser.model.weights, RATE * np.sqrt(len(entries) / total)
    entries = [entry for entry in entries if not is_address(entry.word)]
    weights.start_training(DAMPING, NEGLIGIBLE, DROPOUT)
    random = np.random.default_rng(0)
    groups = column_of([_kind(entry.word) for entry in entries], Table()).codes
    for epoch in progress(range(EPOCHS), "lemmas", " epochs"):
        weights.optimizer.rate = rate * (1 - epoch / EPOCHS)
        order = random.permutation(len(entries))
        lenders = swapped(groups, 0 if trusts_tags else LABEL_NOISE, random)[order].tolist()
        masked = (random.random(len(entries)) < MASKED_SHARE).tolist()
        shuffled = [entries[at] for at in order.tolist()]
        chooser.learn(shuffled, [entries[at][1:4] for at in lenders], masked)


def _kind(word: str) -> str:
    """Return a word's group for swapping labels: its last letter and its first letter's case."""
    return f"{word[-1]} {word[0].isupper()}"
