"""Noticing that a text is in a script that its model has never learned."""

import unicodedata
from collections import Counter
from collections.abc import Collection

from tagger.models import Tagger
from tagger.words.orthography import script_of

SAMPLE = 2000  # Only this many characters at the start of a text are examined.
_FEWEST_NEW_LETTERS = 4
_MOST_FAMILIAR = 1 / 3  # A text is in a new script if under this share of its letters is familiar.


def script_notice(model: Tagger, text: str) -> str | None:
    """What to tell a user whose text starts in a script that the model cannot read, if it does."""
    scripts = model.tokenizer.orthography.scripts or _scripts_of_older_model(model, text)
    script = new_script(text, scripts) if scripts else None
    return script and (
        f"This text does not look like the model's language: it is in the {script.title()} script, "
        "which the model has not learned. Name its language with --language CODE; "
        "`tagger languages` lists the codes."
    )


def new_script(text: str, familiar: Collection[str]) -> str | None:
    """The main script of the start of a text, if few of its letters are in the familiar ones."""
    words = unicodedata.normalize("NFKC", text[:SAMPLE]).split()
    # A letter that stands alone may be a symbol in a formula.
    letters = Counter("".join(word for word in words if sum(map(str.isalpha, word)) > 1))
    counts: Counter[str] = Counter()
    for letter in filter(str.isalpha, letters):
        counts[script_of(letter)] += letters[letter]
    new = Counter({script: count for script, count in counts.items() if script not in familiar})
    if new.total() < _FEWEST_NEW_LETTERS or new.total() <= (1 - _MOST_FAMILIAR) * counts.total():
        return None
    return new.most_common(1)[0][0]


def _scripts_of_older_model(model: Tagger, text: str) -> Collection[str]:
    """Find a model's scripts from its vocabulary, unless it knows over a tenth of these words."""
    words = [word for word in text[:SAMPLE].split() if word.isalpha()]
    vocabulary = getattr(model.scorer, "vocabulary", None)
    if vocabulary is None or 10 * sum(map(model.knows, words)) > len(words):
        return ()
    from tagger.words.alphabets import scripts_of

    return scripts_of(dict.fromkeys(vocabulary.words, 1))
