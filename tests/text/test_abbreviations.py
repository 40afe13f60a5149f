import pytest

# Each case is the text, with ¦ wherever a sentence ends.
UNLISTED = [
    "We grew Lactococcus lactis subsp. cremoris and Vibrio sp. in broth.",
    "It was dried over anhyd. sodium sulfate and washed with dil. acid and aq. ammonia.",
    "Use a 5 gal. bucket and 2 tblsp. of salt.",
    "Flat to let, 2 bdrm. with lge. garden, nr. the station.",
    "The mtg. is off.",
    "It was late.¦ we went home.¦ nobody minded.¦ food was cold.",
    "i love my dog.¦ she is old.¦ thanks.¦ see you",
    "Read Rom. 8:28 and Gal. 3:28 and 1 Cor. 13:4 today.",
    "By Thm. 2.1 and Prop. 4 the claim follows from Eqn. (3) at once.",
    "Tab. 3 shows it, as Sch. 2 does.",
    "Ann Li (b. 1920, d. 1999) lived at Blk. 5 for years.",
    "I spoke to Tom.¦ 20 people heard it.",
    "We flew to Rome.¦ 300 people met us.",
    "We sat in the park.¦ 5 of us left.",
    "Cllr. Okafor met Pfc. Ryan and Ald. Burke.",
    "I met Zed.¦ He left.",
    "We flew to Ulm.¦ Berlin was closed.",
    "He works at Uber.¦ 5 people quit.",
    "I met Raj.¦ Okafor left.",
    "She lives in Oslo.¦ 40 friends came.",
    "We saw Kyiv.¦ Lviv.¦ Odesa.¦ 3 cities in all.",
    "Take Rte. 3 north.",
]
CITATIONS = [
    "See Roe v. Doe, 12 F.3d 45, 47 (9th Cir. 1999).¦ It failed.",
    "It is in 99 S. Ct. 123 and Cal. Civ. Code § 1714.¦ We agree.",
    "It falls under 42 U.S.C. § 1983 and Fed. R. Evid. 403.¦ Id. at 5.",
    "It is in 80 Harv. L. Rev. 1165 and 85 Fed. Reg. 100 too.",
    "It appeared in J. Biol. Chem. 270, 12 and Proc. Natl. Acad. Sci. USA 95, 1.",
    "Pub. L. No. 111-148 and N.Y. Gen. Bus. Law § 349 apply.",
    "I met Tom.¦ Dr. Li came.",
    "I met Tom.¦ J. Smith came.",
    "We saw Paris.¦ Fig. 3 shows it.",
    "Ask Tom.¦ Yes.¦ Go.",
    "It is common.1,2¦ It is mild.[3, 4]¦ It passes.(5)¦ It recurs.†¦ So it goes.[a]¦ Yes.",
    "It was “fine.”12¦ Nobody knew.[citation needed]¦ It fell.¹,²¦ Then it rose.[^1]¦ Good.",
    "Li et al.12 found it (see below).3¦ It is in Fig.3 and No.5 Mill Lane.",
    "It rose by 3.5 Kelvin.",
]
LETTERS = [
    "We chose plan B.¦ Smith did not.",
    "It ran at 12 V.¦ Current was low.",
    "It was kept at 4 °C. for a day, then at 9 °C.¦ 20 cells grew.",
    'So did I.¦ Bye.¦ We took "plan B."¦ Okafor left.',
    "It was 70 °F.¦ Li went out.",
    "They fought in World War I.¦ Many died.",
    "It was ruled by Charles V.¦ This ended.",
    "James A. White met Robert E. Swift of the U.S. Cavalry.",
    "We met John F. Baker, J. Stone and Michael J. Fox in 1999 J. Li said.",
    "It was sold by Acme Inc.¦ Buyers were glad.",
    "The U.S. Government said that E. coli is common.",
    "It took 5 ms.¦ Subjects rested.",
    "It was warm, e. g. in June.",
]
INSERTED = [
    "It was (who knew?) Ann's idea.",
    "He came (I saw him. It was late) and left.",
    "He left.¦ (It was late.¦ It rained.)¦ We stayed.",
    "We sell pens, etc.¦ (They are cheap.)¦ Come in.",
    "It was—can you believe it?—Tom who won.",
    "She paid—would you credit it?—nothing at all.",
    "She paid—would you ever in your life credit it!—Tom nothing.",
    "Use Microsoft.Extensions.Logging for that.",
    "Call System.Console or System.IO.File.Open here.¦ It works.",
    "It was – oh no! – Monday again.",
    '"Stop!" Mrs. Li wheezed.¦ "No!" Tom sighed wearily, sitting down.¦ "Why?" Ann demands.',
    '"Run!"¦ Tom opened the door.',
    'She asked, "Why?"¦ Tom shrugged.',
    '"Why me?" Anna fumed as she left.',
    '"Run!"¦ The dog barked.',
    "It opens on 3. June and shuts on the 21st. of July.",
    "It was a guess.¦Buyers asked why?¦nobody knew System.Xml at all.",
    "She came 3rd.¦ Nobody minded.",
]


@pytest.mark.parametrize("case", UNLISTED + CITATIONS + LETTERS + INSERTED)
def test_stops(informed, sentences_of, case):
    assert sentences_of(informed, case.replace("¦", "")) == [s.strip() for s in case.split("¦")]


def test_an_unlisted_abbreviation_keeps_its_stop(informed, cut):
    text = "Add conc. acid in Rm. 4"
    assert cut(informed.split(text)) == text


@pytest.mark.parametrize(
    ("entry", "text"),
    [
        ("Brother.", "Ask Brother. Okafor now"),
        ("brother", "Ask Brother. Okafor now"),
        ("B.Tech.", "Her B.Tech. Degree came"),
        ("lib. arts.", "Her lib. Arts. Degree came"),
        ("mice.", "Those mice. Investors were glad"),
    ],
)
def test_a_users_own_abbreviation(informed, cut, entry, text):
    assert "|" in cut(informed.split(text))
    assert cut(informed.with_abbreviations([entry]).split(text)) == text


def test_a_users_own_abbreviation_can_still_end_a_sentence(informed, cut):
    rules = informed.with_abbreviations(["Abt.", ""])
    assert cut(rules.split("Ask the Abt. They know")) == "Ask the Abt . | They know"
