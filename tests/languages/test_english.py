"""Telling that text is not English, without false alarms."""

import re
import unicodedata

import pytest

from tagger.languages.english import is_plainly_not_english


@pytest.mark.parametrize(
    "text",
    [
        "Il parle du pays.",
        "Der Zug kommt heute nicht, und wir warten.",
        "El tren sale a las ocho de la mañana.",
        "Il treno non è ancora arrivato alla stazione.",
        "De trein naar het noorden is niet op tijd.",
        "Kereta itu berangkat dari stasiun pada pagi hari.",
        "Pociąg odjeżdża o ósmej rano.",
        unicodedata.normalize("NFD", "Vlak odjíždí ráno z hlavního nádraží."),
        "Поезд уходит утром.",
        "火车早上八点出发。",
        "ट्रेन सुबह आठ बजे निकलती है।",
    ],
)
def test_other_languages(text):
    assert is_plainly_not_english(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "12 345 :-) 🙂🙂🙂🙂",
        "Storm Forces Airlines to Cancel Flights",
        "pt c/o dyspnoea, hx COPD, rx salbutamol 2.5 mg neb q4h prn",
        "sudo apt-get install libxml2-dev; du -sh /var/log; ls -la; kubectl get pods",
        "Quercus robur, Fagus sylvatica, Betula pendula, Acer campestre",
        "José Álvarez, Zoë Müller, François de la Tour, Ludwig van Beethoven, Łukasz Żak",
        "Oscar de la Renta opens Rio de Janeiro store",
        "Los Angeles, Las Vegas, El Paso, Des Moines",
        "Preheat oven. Sauté onions, add purée, garnish, serve.",
        "Serve crème brûlée or café au lait after lunch.",
        "de facto standard, de jure rule, et cetera",
        "Let α, β, γ and δ be angles.",
        "α + β = γ + δ",
        "𝐍𝐞𝐰 𝐬𝐡𝐨𝐞𝐬 ｏｎ ｓａｌｅ",
        "The sign said 出口, which means exit.",
        "She wrote “je ne sais pas” on the form, and then they asked what it meant.",
    ],
)
def test_english_of_every_kind(text):
    assert not is_plainly_not_english(text)


@pytest.mark.parametrize(
    "name", ["en_gum", "af_afribooms", "cs_cltt", "de_gsd", "fr_sequoia", "th_tud", "tr_imst"]
)
def test_passages_of_treebanks(name, need_data):
    dev = (need_data(name) / f"{name}-ud-dev.conllu").read_text(encoding="utf-8")
    sentences = re.findall("^# text = (.*)", dev, re.MULTILINE)
    passages = [" ".join(sentences[at : at + 20]) for at in range(0, len(sentences) - 20, 20)]
    assert set(map(is_plainly_not_english, passages)) == {name != "en_gum"}
