import random
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

# Each case is the text, with ¦ wherever a sentence ends.
LISTS = [
    "Shopping list¦\n- milk ¦\n- eggs¦\nThen we went home.",
    "You need:¦\n* a pen",
    "* one that is long and\n  wraps round¦\n* two¦\n    + nested¦\n* three",
    "- We flew from Oslo to\nNew York¦\n- We drove home",
    "- first\nand still the first¦\n- second",
    "Skills¦\n\uf0b7 Welding¦\n\uf0b7 Driving",
    "Kit¦\no\trope¦\no\tmaps",
    "Pack these:¦\no Rope¦\no Maps",
    "•Welding¦\n•Driving",
    "• one¦ • two¦ • three",
    "– tea¦\r\n– coffee¦\r\n– water",
    "-Where is he?¦\n-Gone¦\n-Since when?",
    "✅ fast¦\n✅ cheap¦\n🚀 new",
    "→ first¦\n→ second",
    "- [ ] buy milk¦\n- [x] call Ann",
    "Steps¦\n1) open it¦\n2) shut it",
    "The tenant shall:¦\n(a) pay the rent;¦\n(b) keep the flat clean; and¦\n(c) leave in May.",
    "i. first point¦\nii. second point¦\niii. third point",
    "IV. Results¦\nV. Discussion",
    "A. Open the lid.¦\nB. Pour the water.",
    "1. Mix well¦\n   a. slowly¦\n2. Bake",
    "1. one¦\n1. two¦\n1. three",
    "99. Last but one.¦\n100. Last.",
    "a. Open it.¦ b. Shut it.",
    "**1.** Wash the rice.¦\n**2.** Boil it.",
    "[1] Li, A. Birds of Peru.¦\n[2] Roy, B. Fish of Chad.",
    "Ingredients:¦\n2 eggs¦\n1 cup flour¦\n½ tsp salt",
    "Bring pens, paper, etc.¦\n- then sit down¦\n- and wait",
]
HEADINGS = [
    "## Setup¦\nrun the script first",
    "some text¦\n# Next¦\nmore text",
    "Title¦\n\n## 2. Usage ##¦\nCall it.",
    "Title¦\n=====¦\ntext follows",
    "Tides and winds¦\n---¦\nThey turn.",
    "Introduction¦\nPatients were seen twice.",
    "CHAPTER ONE¦\nIt was a dark night.",
    "Chapter 1.¦\nIt was a dark night.",
    "Materials and methods¦\nWe recruited adults.",
    "It ended there.¦\nResults and Discussion¦\nSmith and Li found that nothing had changed.",
    "2.1 Study design¦\nParticipants were drawn at random from the register.",
    "**Warning**¦\nDo not open the case.",
    "Step 1. Open the box.¦\nStep 2. Take it out.",
    "Figure 2. Growth of the cells.",
    "Fig. 3. Growth of the cells.",
    "Summary:¦\nSales fell.",
    "§ 4. Definitions",
    "Dear Ann,¦\nThanks for the book.",
    "Ann Okafor¦\nAcme Tools¦\nLeeds",
]
RECORDS = [
    "From: Ann Li¦\nTo: Bob¦\nSubject: lunch today",
    "ANN: are you there¦\nBOB: yes¦\nANN: good",
    "ann: are you there¦\nbob: yes",
    "[10:32] ann: hi¦\n[10:33] bob: hello",
    "| name | age |¦\n|---|---|¦\n| Ann | 31 |",
    "1¦\n00:00:01,000 --> 00:00:03,000¦\nwhere are\nyou going?",
    "She wrote¦\n> it is late\n> and cold.¦\n> We left.¦\nso we did",
    "Run this:¦\n```sh¦\nmake all¦\n```¦\nand wait",
]
WRAPPED = [
    "We met\nJohn in Paris yesterday evening.",
    "The United\nStates Army won.",
    "She writes for\nThe Times on Sundays.",
    "The result was clear\n- nobody had come.",
    "The plan\n— which nobody liked\n— failed.",
    "The total came to\n12.¦ Nobody argued.",
    "It was founded in\n1987.¦ It closed in\n1988.¦ Nobody minded.",
    "It is shown in Fig.\n3.¦ The rest is not.",
    "It was written by Mr.\nJ. Smith of Leeds.",
    "We must (a) pay and\n(b) leave.",
    "It held where p\n> 0.05 in all.",
    "It rose from\n12 percent in\n1990 to 20.",
    "— Is it far? she asked.¦\n— No.",
    "Count the\n# of items.",
    "Police questioned\nMaria Lopez about the robbery on Friday.",
    "The woods were wide and dark and still,\nAnd we had far to go that night.",
    "It is easy for me to tell thee all\nWhat thou commandest, and right thou shouldst be obeyed.",
    "THE SOFTWARE IS PROVIDED WITHOUT WARRANTY OF ANY\nKIND, EXPRESS OR IMPLIED.",
    "He said that he and\nI would go.",
    "הילד הלך\nלבית הספר בבוקר עם אחותו הקטנה.",
]
TAGS = [
    "<h1>Birds</h1>¦<p>They fly.</p>",
    "<ul><li>milk</li>¦<li>eggs</li></ul>¦ after",
    "<p>\nOne.¦ Two.\n</p>¦\n<p>\nThree\n</p>",
    "It was bad.<br /><br />¦The plot was thin.",
    "Put a <div> round it, or a <p>.¦ Then stop.",
    "<li> milk¦ <li> eggs",
    "See ![A map](m.png) Here it is.",
    "It goes<br>on here.",
    "It was <b>bad.</b>¦ <i>We</i> left.",
    'See <a href="a.html" title="It. Is">Dr. Li</a> now.¦ Then go.',
    "It was signed.<sup>2</sup>¦ Both left.",
    "It ended.&nbsp;¦Then Mr.&nbsp;Li read Fig.&nbsp;3 again.",
    "&quot;Go.&quot;¦ He went.¦ &ldquo;Why?&rdquo; Ann asked.",
    "**It is late.**¦ _Go home._¦ [Read this](a.md).¦ Then stop.",
]


@pytest.mark.parametrize("case", LISTS + HEADINGS + RECORDS + WRAPPED + TAGS)
def test_lines_and_tags(informed, sentences_of, case):
    assert sentences_of(informed, case.replace("¦", "")) == [s.strip() for s in case.split("¦")]


FRAGMENTS = [
    *"the The A b Mr Fed 5 2.3 iv cannot n't runnin' ﬁ ² 大学 http://a.b infor- mation".split(),  # noqa: SIM905
    *"<b> </b> <p> </p> <br> [ ](a.b) &amp; &nbsp; &#39; &shy; &#0; &#10; ``` -----".split(),  # noqa: SIM905
    *".!?,:—\"'()*_#>|•-§\xad\r",
    *[" ", " ", " ", " ", ". ", "\n", "\n", "\n", "\n- ", "\n1. ", "\n2. ", "-\n"],
]
texts = st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join)


def visible(text):
    return [letter for letter in text if unicodedata.category(letter) not in ("Cc", "Cf", "Zs")]


@given(texts, texts)
def test_nothing_is_lost_and_no_rule_crosses_a_blank_line(informed, sentences_of, one, other):
    words = informed.split(one).words
    assert visible("".join(words)) == visible(one)
    assert all(word == word.strip() for word in words)
    apart = sentences_of(informed, one) + sentences_of(informed, other)
    assert sentences_of(informed, f"{one}\n\n{other}") == apart


@pytest.mark.parametrize("cases", [LISTS, HEADINGS + WRAPPED, RECORDS + TAGS])
def test_lines_without_a_blank_one_stream_as_the_whole_splits(informed, sentences_of, cases):
    lines = [case.replace("¦", "").replace("\n\n", "\n") for case in cases]
    text = "\n".join(random.Random(0).choices(lines, k=16_000))
    pieces = list(informed.pieces([text]))
    assert len(pieces) > 1
    streamed = [sentence for piece in pieces for sentence in sentences_of(informed, piece)]
    assert streamed == sentences_of(informed, text)
