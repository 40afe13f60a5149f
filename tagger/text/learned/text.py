"""A text as a row of atoms, and the places in it that the judges are asked about."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tagger.document import Positions
from tagger.hashing import KeyTable
from tagger.storage.part import Part
from tagger.text.flags import BEGINS, CONTINUES
from tagger.text.learned.atoms import APART, JOINED, SENTENCE, TOKEN, TRAITS, Atoms
from tagger.text.learned.gold import Gold
from tagger.text.learned.judge import Flags, Places, Scores, runs
from tagger.text.learned.letters import keys_of
from tagger.text.learned.lexicon import Lexicon
from tagger.text.rules import MAX_SENTENCE_LENGTH, Cut

ROW = np.dtype([(name, np.uint32) for name in TRAITS])


class Leans(NamedTuple):
    """How far each kind of verdict is trusted, as log odds. Chosen on dev splits."""

    sentence: float = 2.0
    token: float = 2.0
    lexicon: float = 1.0
    """At a space, or in a script without them, where the rules know nothing."""


class Numbers:
    """A set of the values of one trait."""

    def __init__(self, numbers: ArrayLike = ()) -> None:
        self.numbers = np.asarray(numbers, np.uint32)
        self.table = KeyTable(self.numbers)

    def __len__(self) -> int:
        return len(self.numbers)

    def has(self, numbers: NDArray[np.uint32]) -> Flags:
        """Whether each of these is in the set."""
        found: Flags = self.table.find_all(numbers.astype(np.uint64)) >= 0
        return found

    @classmethod
    def of_keys(cls, *atoms: str) -> Self:
        """The `key` traits of these atoms."""
        return cls(keys_of(list(atoms)) >> 32)

    @classmethod
    def of_shapes(cls, shapes: str) -> Self:
        """The `shape` traits that these characters stand for."""
        return cls([ord(shape) for shape in shapes])

    @classmethod
    def load(cls, part: Part, name: str) -> Self:
        return cls(part.array(name, np.uint32, None))


_FINAL_SHAPES = Numbers.of_shapes('.!?…"»)')
_STOPS = Numbers.of_shapes(".!?")
_MARKS = Numbers.of_shapes(".!?,;:")


class Text:
    """Each array has an entry for each atom, which speaks of the place just before it."""

    def __init__(self, text: str, cut: Cut, unspaced: Numbers) -> None:
        """In the `unspaced` scripts, every letter is an atom."""
        rules = np.full(len(cut.spans), TOKEN, np.uint8)
        rules[cut.offsets[:-1]] = SENTENCE
        # Where the rules cut an over-long sentence depends on where they began to read.
        is_forced = np.diff(cut.spans[cut.offsets[:-1], 0]) >= MAX_SENTENCE_LENGTH
        forced = cut.offsets[1:-1][is_forced]
        rules[forced[cut.flags[forced] & BEGINS == 0]] = TOKEN

        self._atoms = Atoms(text, cut.spans, rules, cut.flags, unspaced.table)
        self._traits = self._atoms.traits
        self.rows = self._traits.view(ROW)[:, 0]
        self.spans = self._atoms.spans
        self.flags = self.rows["flags"].copy()
        self.flags[:1] |= BEGINS
        verdicts = self.rows["rule"].copy()
        self.sentences: Flags = verdicts == SENTENCE
        """Whether a sentence begins here, by the rules."""
        self.tokens: Flags = verdicts >= TOKEN
        self.free_sentences: Flags = self.tokens & (self.flags & (BEGINS | CONTINUES) == 0)
        """Whether the rules may be overruled."""
        self._leave_capitals()
        self.free_tokens: Flags = self.flags & (BEGINS | APART) == 0

    def rows_at(self, atoms: Positions) -> NDArray[np.void]:
        """The same as `rows[atoms]`, which NumPy copies a field at a time."""
        return self._traits[atoms].view(ROW)[:, 0]

    def look_up(self, lexicon: Lexicon, word_kinds: Numbers) -> None:
        """Leave free only the token boundaries of these kinds, and find the known words."""
        self.free_tokens &= word_kinds.has(self.rows["word_kind"])
        parted = self.tokens & ~self.free_tokens
        self._atoms.look_up(parted.view(np.uint8), lexicon.table, lexicon.entries)

    def end_at_stops(self) -> None:
        """Leave each sentence that has punctuation to the rules, and end it at its stop.

        This is for a treebank without punctuation, whose sentences end in any word.
        """
        shapes = self.rows["shape"]
        (firsts,) = self.sentences.nonzero()
        has_marks = np.logical_or.reduceat(_MARKS.has(shapes), firsts)
        inside = np.repeat(has_marks, np.diff(np.append(firsts, len(shapes))))
        is_spaced = self.free_sentences[1:] & (self.rows["space"][1:] > 0)
        is_stop = _STOPS.has(shapes[:-1]) & self.tokens[:-1] & (self.rows["space"][:-1] == 0)
        self.sentences[1:] |= is_spaced & is_stop & (shapes[1:] == ord("a"))
        self.free_sentences[1:] &= ~inside[:-1]

    def continue_at(self, places: Positions, attaches: bool) -> None:
        """Begin no sentence here after all. If it `attaches`, the stop goes to the word before."""
        self.sentences[places], self.rows["rule"][places] = False, TOKEN
        self.rows["sentence_kind"][places] ^= 1  # a kind of its own, judged only if it has faults
        if attaches:
            self.tokens[places - 1], self.rows["rule"][places - 1] = False, JOINED
            self.free_sentences[places - 1] = False

    def sentence_places(self, kinds: Numbers, trust: Leans) -> Places:
        """The places of these kinds where a sentence may begin."""
        (rows,) = np.nonzero(self.free_sentences & kinds.has(self.rows["sentence_kind"]))
        leans = np.where(self.sentences[rows, None], trust.sentence, -trust.sentence)
        return self._places(rows, self.flags & BEGINS > 0, np.arange(len(rows) + 1), leans)

    def word_places(self, sentences: Flags, trust: Leans) -> Places:
        """The places inside these sentences where a token may begin, in chains of neighbours.

        They lean toward joining a known word, and else toward cutting the rules' tokens apart,
        and the letters of a script without spaces.
        """
        (rows,) = np.nonzero(self.free_tokens & ~sentences)
        groups = runs(rows - np.arange(len(rows)))
        is_unspaced = self.rows["unspaced"][rows] & self.rows["unspaced"][rows - 1] > 0
        cuts = (self.tokens[rows] | is_unspaced) & (self.rows["across"][rows] == 0)
        lean = np.where(is_unspaced | (self.rows["space"][rows] > 0), trust.lexicon, trust.token)
        leans = np.zeros((len(rows), 2, 2))  # by a cut at the place before, and a cut here
        leans[:, :, 1] = np.where(cuts, lean, -lean)[:, None]
        # The place before a chain is not in question.
        settled = rows[groups[:-1]] - 1
        leans[groups[:-1], 1 - self.tokens[settled]] = -np.inf
        return self._places(rows, sentences, groups, leans.reshape(-1, 4))

    def limit_lengths(self, sentences: Flags) -> None:
        """Begin a sentence at the first token past the greatest length, as often as it takes."""
        starts = self.spans[:, 0]
        if not (starts[-1:] >= MAX_SENTENCE_LENGTH).any():
            return
        bounds = np.append(np.flatnonzero(sentences), len(starts))
        lengths = starts[bounds[1:] - 1] - starts[bounds[:-1]]
        for sentence in np.flatnonzero(lengths >= MAX_SENTENCE_LENGTH):
            first, limit = bounds[sentence : sentence + 2]
            tokens = first + np.flatnonzero(self.tokens[first:limit])
            token_starts = starts[tokens]
            while token_starts[-1] >= (reach := starts[first] + MAX_SENTENCE_LENGTH):
                first = tokens[np.searchsorted(token_starts, reach)]
                sentences[first] = True

    def _leave_capitals(self) -> None:
        """Leave whole sentences in capitals to the rules. A judge would take them for headings."""
        shapes = self.rows["shape"].copy()
        (firsts,) = self.sentences.nonzero()
        has_small = np.logical_or.reduceat(shapes == ord("a"), firsts)
        if has_small.all():
            return
        limits = np.append(firsts[1:], len(shapes))
        has_capitals = np.logical_or.reduceat(shapes == ord("B"), firsts)
        is_whole = _FINAL_SHAPES.has(shapes[limits - 1])
        inside = np.repeat(has_capitals & ~has_small & is_whole, limits - firsts)
        self.free_sentences[1:] &= ~(inside[1:] & inside[:-1])

    def _places(self, rows: Positions, begins: Flags, groups: Positions, leans: Scores) -> Places:
        """No place looks past the `begins` on either side of it."""
        bounds = np.append(np.flatnonzero(begins), len(begins))
        after = np.searchsorted(bounds, rows, "right")
        return Places(self._traits, rows, bounds[after - 1], bounds[after], groups, leans)


class Truth(NamedTuple):
    """At which of a text's atoms its treebank begins a token, and a sentence."""

    tokens: Flags
    sentences: Flags

    @classmethod
    def of(cls, text: Text, gold: Gold) -> Self:
        starts = text.spans[:, 0]
        sentences = np.isin(starts, gold.spans[gold.offsets[:-1], 0]) & text.tokens
        sentences[:1] = True
        return cls(np.isin(starts, gold.spans[:, 0]), sentences)
