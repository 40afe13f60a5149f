"""Tell the words that say who spoke a quotation from those that begin the next sentence."""

from tagger.text.conventions import Conventions

LONGEST_NAME = 5  # tokens

# These can follow a verb that has no object.
_ADVERBS = ("again", "back", "out", "aloud")
_ENDS = ("", ".", ",", ";", ":", "--", "as", "when", "while", "before")


def names_speaker(words: list[str], conventions: Conventions) -> bool:
    """Whether these words, after a quotation, are a name and its verb: Ann asked, Li hissed.

    They are padded with empty strings where the paragraph ends.
    """
    verb = 0
    while verb < LONGEST_NAME and words[verb][:1].isupper():
        is_titled = len(words[verb]) == 1 or words[verb].lower() in conventions.titles
        verb += 2 if is_titled and words[verb + 1] == "." else 1
    if not verb or not words[verb].islower():
        return False
    if len(words[0]) > 1 and words[1] != "." and words[0].lower() in conventions.openers:
        return False  # "He said" starts a new sentence, or else it would have a small h.
    verb += words[verb].endswith("ly")
    if words[verb] in conventions.speech_verbs:
        return True
    # Any verb will do if it has no object, because then the quotation is its object.
    end = verb + 1 + (words[verb + 1].endswith("ly") or words[verb + 1] in _ADVERBS)
    return conventions.is_english and words[verb].endswith(("ed", "s")) and words[end] in _ENDS
