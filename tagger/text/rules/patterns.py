"""The patterns of the tokens that are kept whole although they hold punctuation.

A pattern is matched against the text's character classes (tokens.py), where a token starts. The
first alternative wins. Any repeat that can be followed by a failure is bounded, so time is linear.
There is a group for words and one for symbols, and each is compiled only when a text needs it.
"""

import re
from functools import cache

_WORD = r"""
# A URL. Brackets count if they pair up; punctuation at the end belongs to the sentence.
  (?: [A-Za-z]{2,10}:// | (?i:www)\. | mailto: | doi: | 10\.\d{4,5}/
    | (?:[\w-]{1,40}+\.){1,4} (?:com|org|net|edu|gov|io|ly|be|co|uk|de|fr) / (?=\w) )
  (?: [-.,;:!?'*|]{0,8}+ (?: [\w/\#$%&+=@~] | \([\w.,%-]{0,64}+\) ) )++

# An e-mail address
| \w [\w.+%'-]{0,63}+ @ \w++ (?:[.-]\w++)*+

# A file or host name
| \w [\w\#.-]{0,63}? \.
  (?i: com|org|net|edu|gov|docx?|xlsx?|pptx?|pdf|txt|html?|jpe?g|gif|png|csv|zip )
  (?:\.[a-z]{2})? (?![^\W_])

# A name of three or more parts, as programs have: Microsoft.Extensions.Logging
| (?: (?:[A-Za-z]\w{2,40}+|[A-Z]{2}) \. ){2,8} (?:[A-Za-z]\w{2,40}+|[A-Z]{2}\b)

# A currency, a programming language, a disguised word, an emoticon
| (?:US|AU|NZ|HK|CA|[ACRS])\$ | [A-Za-z]\+\+(?!\+) | [CF]\#(?!\w)
| (?<!\*) [A-Za-z]{1,3}\*{1,4}[a-z]{1,5}\b | [oO]_[oO] (?![\w/\\])

# A telephone number, postal code or date with hyphens
| (?: (?:1-)? \d{3}[-/]\d{3}-\d{4} | (?:\d|\d{3})-(?!\d{2}00)\d{4} | \d{5}-\d{4}
    | \d{4}-\d\d-\d\d (?:T[\d:]{5,8}Z?)? | \d\d?-(?:\d\d?|[A-Z][a-z][a-z])-(?:\d\d){1,2} ) \b

# A decade
| \d{1,3}0's\b
"""

_SYMBOL = r"""
# A hashtag or user name
  \# [A-Za-z字][\w字]*+ | @ [A-Za-z_]\w*+ (?:\.[a-z]\w*+)*+

# An emoticon. A star after a word's colon closes emphasis: *Note:*
| (?: >?[:;=] ['o^-]? (?: \)++ | \(++ | [\]\[DPpOo/\\|] | (?<!\w.)\*(?!\*) )
    | </?3 | \^_*+\^ | (?<!_)-_{1,3}- )
  (?![\w/\\])

# A name such as .NET. After a word in capitals, the stop only has its space on the wrong side.
| (?<![^ \n¶(]) (?<![A-Z][ \n]) \.[A-Z]{2,}+\b

# An arrow or comparison
| <?(?:-{1,2}|={1,2})> | <-{1,2} | [<>]= | \+/-

# An entity that HTML does not have
| &[a-z]{2,6};
"""


def special_end(classes: str, start: int) -> int:
    """Return the end of the URL, emoticon or the like that starts here, or 0."""
    match = _pattern(classes[start].isalnum()).match(classes, start)
    return match.end() if match else 0


@cache
def _pattern(is_word: bool) -> re.Pattern[str]:
    return re.compile(_WORD if is_word else _SYMBOL, re.VERBOSE | re.ASCII)
