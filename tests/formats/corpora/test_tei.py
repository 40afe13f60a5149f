"""XML with `<w>` elements as a corpus."""

import pytest
from click.testing import CliRunner

import tagger
from tagger.cli import main


@pytest.fixture
def read(tmp_path):
    def read(text, name="a.xml", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tagger.read_corpus(tmp_path / name)

    return read


def words_of(corpus):
    return [" ".join(word for word, _ in sentence) for sentence in corpus]


def test_values_text_and_lines_are_read(read):
    (sentence,) = read(
        '<?xml version="1.0" encoding="ISO-8859-1"?>\n<text xml:id="n1"><p>\n'
        '<s><w lemma="café" pos="NOUN" msd="Number=Plur">Ca<hi>fés</hi></w> '
        '<w pos="VERB">close</w><pc pos="PUNCT">.</pc></s></p></text>',
        encoding="latin-1",
    )
    assert sentence == [("Cafés", "NOUN"), ("close", "VERB"), (".", "PUNCT")]
    assert sentence.morphology == {"feats": ["Number=Plur", "_", "_"], "lemma": ["café", "_", "_"]}
    assert (sentence.text, sentence.document, sentence.line) == ("Cafés close.", "n1", 3)


@pytest.mark.parametrize(
    "token",
    [
        '<w pos="ADP+DET" lemma="à+le" norm="à+les">aux</w>',
        '<w>aux<w norm="à" lemma="à" pos="ADP"/><w norm="les" lemma="le" pos="DET"/></w>',
    ],
)
def test_a_multiword_token_gives_its_words(read, token):
    (sentence,) = read(f'<s>{token} <w pos="NOUN" lemma="île" norm="îles">isles</w></s>', "a.txt")
    assert sentence == [("à", "ADP"), ("les", "DET"), ("isles", "NOUN")]
    assert sentence.morphology["lemma"] == ["à", "le", "île"]
    assert (sentence.text, len(sentence.multiwords)) == ("aux isles", 1)


def test_the_tags_of_parlamint_are_read(read):
    (sentence,) = read(
        '<s><w msd="UPosTag=VERB|Mood=Imp" join="right">Go</w>\n<pc msd="UPosTag=PUNCT">!</pc></s>'
    )
    assert sentence.tagsets == {"upos": ["VERB", "PUNCT"]} and sentence.text == "Go!"
    assert sentence.morphology["feats"] == ["Mood=Imp", "_"]


def test_without_s_a_stop_ends_a_sentence(read):
    words = "« Va ! » dit - il . Il part ! » Oui"
    tokens = "\n".join(f"<w pos='X'>{word}</w>" for word in words.split())
    corpus = read(f"<TEI><teiHeader>Title</teiHeader><p>{tokens}</p><p>Untagged</p></TEI>")
    assert words_of(corpus) == ["« Va ! » dit - il .", "Il part ! »", "Oui"]


def test_text_between_the_tokens_is_read_as_gaps(read):
    (sentence,) = read('<p><w pos="UH">Yes</w>, <w pos="VB">go</w></p>')
    assert sentence == [("Yes", "UH"), (",", "_"), ("go", "VB")]


def test_a_vertical_file_may_be_named_xml(read):
    assert read("<text>\n<s>\nGo\tVB\n</s>\n</text>\n") == [[("Go", "VB")]]


def test_xml_without_tokens_is_refused(read):
    with pytest.raises(tagger.InputError, match="--format xml"):
        read("<TEI><p>Go.</p></TEI>")


def test_our_own_output_reads_back_whole(read):
    text = "<lg><l>Geese flew. <hi>We sa</hi>w</l><l>them<note>Far off.</note> go.</l></lg>"

    def tagged(name):
        command = ["tag", "--input", "xml", "--tagset", "upos", "--format", name]
        return read(CliRunner().invoke(main, command, text).stdout, f"a.{name}")

    found, expected = tagged("xml"), tagged("conllu")
    assert words_of(found) == ["Geese flew .", "We saw them go .", "Far off ."]
    for ours, theirs in zip(found, expected, strict=True):
        assert [tag for _, tag in ours] == theirs.tagsets["upos"]
        assert ours.morphology == theirs.morphology
    model = tagger.train(list(found) * 20)
    assert model.tag_text("Geese flew.")[0][0].lemma == "goose"
