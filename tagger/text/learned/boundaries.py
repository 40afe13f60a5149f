# mypy: disable-error-code="attr-defined, has-type, index, no-any-return, operator"
# mypy: disable-error-code="untyped-decorator, valid-type"
"""Kernel: decide where sentences and tokens begin, at the places where the rules are unreliable.

The sentences are decided first, and then the tokens inside each. Training runs these same
functions, with classifiers that record their examples. atoms.py defines an atom, a place, and a
place's kind and freedom. A *block* is a paragraph, a list item or a heading.
"""

import cython
from cython.cimports.libc.math import INFINITY
from cython.cimports.tagger.hashing import KeyTable
from cython.cimports.tagger.lattice.decoding import best_paths
from cython.cimports.tagger.lattice.transitions import Transitions
from cython.cimports.tagger.lattice.trellis import Candidates, Trellis, new_trellis
from cython.cimports.tagger.text.learned.atoms import ABBREVIATION, MEMORY, Atom, Atoms, Index
from cython.cimports.tagger.text.learned.classifier import Classifier

from tagger.text.rules import MAX_SENTENCE_LENGTH

LONGEST_SENTENCE = cython.declare(Index, MAX_SENTENCE_LENGTH)
_OUTCOMES = cython.declare(cython.int[4], [0, 1, 2, 3])


def decide_sentences(
    atoms: Atoms,
    classifier: Classifier,
    kinds: KeyTable,
    prior: cython.double,
    knows_marks: cython.bint,
) -> None:
    """Classify the free places of these kinds. `prior` is the log odds that the rules are right.

    Unless it `knows_marks`, the classifier was trained without punctuation and must not decide near
    any. There the rules decide, and a stop before a space and a small letter ends a sentence too.
    """
    first: Index = 0  # This is the block's first atom.
    limit: Index = 0
    sentence_start: Index = 0
    at: Index
    for at in range(atoms.count):
        atom: cython.pointer[Atom] = atoms.rows + at
        if at == limit:
            first, limit = at, atoms.next_start(at, False)
        if atom.sentence_is_free and not knows_marks and _is_near_mark(atoms, at, first, limit):
            is_stop: cython.bint = (atom - 1).shape in ".!?" and (atom - 1).is_token
            is_stop &= not atom.exceptions & ABBREVIATION
            atom.is_sentence |= is_stop and atom.space and atom.shape == "a"
        elif atom.sentence_is_free and kinds.find(atom.sentence_kind) >= 0:
            score: cython.double = prior if atom.is_sentence else -prior
            classifier.score(atom, at - first, limit - 1 - at, True, cython.address(score))
            atom.is_sentence = score > 0
        if atom.is_sentence or (atom.is_token and atom.start - sentence_start >= LONGEST_SENTENCE):
            atom.is_sentence, sentence_start = True, atom.start


@cython.cfunc
def _is_near_mark(atoms: Atoms, at: Index, first: Index, limit: Index) -> cython.bint:
    other: Index
    for other in range(max(first, at - MEMORY), min(limit, at + MEMORY)):
        if atoms.rows[other].shape in ".!?,;:" and atoms.rows[other].is_token:
            return True
    return False


def decide_tokens(
    atoms: Atoms,
    classifier: Classifier,
    transitions: Transitions,
    rule_prior: cython.double,
    counts_prior: cython.double,
) -> None:
    """Decode each run of free places as a linear-chain CRF, whose outcomes `ChainCRF` describes.

    The prior is to join a known word, and otherwise to cut where the rules do and between the
    letters of an unspaced script. `counts_prior` is its strength where the rules know nothing.
    """
    places: Index = 0
    chains: Index = 0
    at: Index
    for at in range(atoms.count):
        atom: cython.pointer[Atom] = atoms.rows + at
        atom.token_is_free &= not atom.is_sentence
        places += atom.token_is_free
        chains += atom.token_is_free and not (atom - 1).token_is_free
    if not places:
        return

    trellis: Trellis = new_trellis(4, chains, places, 4 * places)
    first: Index = 0  # This is the sentence's first atom.
    limit: Index = 0
    places = chains = 0
    for at in range(atoms.count):
        atom = atoms.rows + at
        if at == limit:
            first, limit = at, atoms.next_start(at, True)
        if not atom.token_is_free:
            continue
        before: cython.pointer[Atom] = atom - 1
        is_unspaced: cython.bint = atom.unspaced and before.unspaced
        strength: cython.double = counts_prior if is_unspaced or atom.space else rule_prior
        cuts: cython.bint = (atom.is_token or is_unspaced) and not atom.across
        scores: cython.p_double = trellis.scores + 4 * places
        scores[0] = scores[2] = 0
        scores[1] = scores[3] = strength if cuts else -strength
        if not before.token_is_free:  # A chain begins, and the place before it is settled.
            impossible: Index = 0 if before.is_token else 2
            scores[impossible] = scores[impossible + 1] = -INFINITY
            trellis.offsets[chains] = places
            chains += 1
        classifier.score(atom, at - first, limit - 1 - at, not before.token_is_free, scores)
        trellis.columns[places] = Candidates(4, cython.address(_OUTCOMES[0]), scores)
        places += 1
    trellis.offsets[chains] = places

    path: cython.p_int = trellis.states  # The columns share `_OUTCOMES`, so this room is spare.
    best_paths(transitions, trellis, 0, path, cython.NULL)
    for at in range(atoms.count):
        if atoms.rows[at].token_is_free:
            atoms.rows[at].is_token = path[0] % 2
            path += 1
