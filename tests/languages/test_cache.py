"""First and later uses of a language, against a server on the loopback interface."""

import json
import re
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from click.testing import CliRunner

import tagger
from tagger.cli import main
from tagger.languages import cache
from tagger.languages.catalogue import Treebank, blob_id, treebanks

FILES = [f"xx_toy-ud-{split}.conllu" for split in ("train-a", "train-b", "dev", "test")]
WORDS = ["The", "ferry", "leaves", "."]


@pytest.fixture
def copy(tmp_path, samples):
    """The sample corpus, cut up as a treebank with two training files."""
    folder = tmp_path / "served/UD_Toy-Toy/abc"
    folder.mkdir(parents=True)
    sentences = (samples / "sample.conllu").read_text(encoding="utf-8").strip().split("\n\n")
    parts = sentences[:20], sentences[20:30], sentences[30:36], sentences[36:]
    for name, part in zip(FILES, parts, strict=True):
        (folder / name).write_bytes("".join(f"{sentence}\n\n" for sentence in part).encode())
    return folder


@pytest.fixture(autouse=True)
def toy(copy, tmp_path, monkeypatch):
    files = {name: blob_id((copy / name).read_bytes()) for name in FILES}
    toy = Treebank("xx_toy", "UD_Toy-Toy", "abc", "CC BY-NC-SA 4.0", 300, True, files)
    monkeypatch.setitem(treebanks(), toy.name, toy)
    monkeypatch.setenv("TAGGER_CACHE", str(tmp_path / "cache"))
    return toy


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch):
    """It lists what was `asked` for, and breaks off each reply if it `is_flaky`."""

    class Handler(SimpleHTTPRequestHandler):
        def __init__(self, *arguments):
            super().__init__(*arguments, directory=tmp_path / "served")

        def copyfile(self, source, target):
            server.asked.append(self.path.rpartition("/")[2])
            target.write(source.read(100 if server.is_flaky else -1))

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.is_flaky = [], False
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("TAGGER_UD_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        yield server
        server.shutdown()


def stop(server):
    server.shutdown()
    server.server_close()


def kept(toy):
    return {path.name for path in cache.model_path(toy).parent.iterdir()} - {"lock"}


def run(*arguments, **options):
    return CliRunner().invoke(main, list(map(str, arguments)), **options)


def test_blob_ids_are_gits():
    assert blob_id(b"") == "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"


def test_first_use_trains_the_crf_on_every_training_file(server, copy, caplog):
    model = tagger.load(language="xx")
    assert server.asked == FILES[:3]
    assert "UD_Toy-Toy, under the licence CC BY-NC-SA 4.0 (no commercial" in caplog.messages[0]
    assert model.method == "crf"
    assert [(c["name"], c["licence"], c["sentences"]) for c in model.info["corpora"]] == [
        (f"{FILES[0]} at commit abc", "CC BY-NC-SA 4.0", 20),
        (f"{FILES[1]} at commit abc", "CC BY-NC-SA 4.0", 10),
    ]
    assert model.predict([WORDS]) == [["DT", "NN", "VBZ", "."]]


def test_later_uses_are_offline_and_silent(server, caplog):
    first = tagger.load(language="xx")
    stop(server)
    caplog.clear()
    assert tagger.load(language="XX_toy").to_bytes() == first.to_bytes()
    assert not caplog.messages


def test_a_treebank_needs_no_dev_file(toy, server):
    del toy.files[FILES[2]]
    assert tagger.load(language="xx").knows("ferry")
    assert server.asked == FILES[:2]


def test_a_wrong_checksum_keeps_only_the_good_files(toy, copy, server):
    right = (copy / FILES[1]).read_bytes()
    (copy / FILES[1]).write_bytes(right.replace(b"NN", b"VB"))
    with pytest.raises(tagger.CorpusNotFoundError, match=r"train-b\.conllu has the wrong checksum"):
        tagger.load(language="xx")
    assert kept(toy) == {FILES[0]}
    (copy / FILES[1]).write_bytes(right)
    tagger.load(language="xx")
    assert server.asked.count(FILES[0]) == 1


@pytest.mark.parametrize("trouble", ["no server", "broken reply", "no file"])
def test_a_failed_download_shows_the_way_without_one(toy, copy, server, trouble):
    if trouble == "no server":
        stop(server)
    elif trouble == "no file":
        (copy / FILES[0]).unlink()
    server.is_flaky = True
    result = run("languages", "get", "xx")
    assert result.exit_code == 1
    assert "`tagger languages get xx --from FOLDER`" in result.stderr
    assert not kept(toy)


def test_after_an_interrupted_training_nothing_is_fetched_again(toy, server, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(cache, "_train", interrupt)
        assert run("languages", "get", "xx").exit_code == 130
    assert kept(toy) == set(FILES[:3])
    stop(server)
    assert tagger.load(language="xx").knows("ferry")


def test_first_uses_at_once_share_the_work(server, caplog):
    with ThreadPoolExecutor(3) as pool:
        models = list(pool.map(lambda code: tagger.load(language=code), ["xx"] * 3))
    assert len({model.to_bytes() for model in models}) == 1
    assert server.asked == FILES[:3]
    assert sum(message.startswith("Training") for message in caplog.messages) == 1


@pytest.mark.parametrize("damage", ["cut short", "one byte"])
def test_damaged_files_are_made_again(toy, server, damage):
    whole = tagger.load(language="xx").to_bytes()
    path = cache.model_path(toy)
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 0xFF
    path.write_bytes(data[:500] if damage == "cut short" else data)
    path.with_name(FILES[0]).write_text("")
    assert tagger.load(language="xx").to_bytes() == whole
    assert server.asked[3:] == FILES[:1]


def test_a_new_version_or_commit_does_not_get_the_old_model(toy, copy, server, monkeypatch):
    tagger.load(language="xx")
    monkeypatch.setattr(cache, "__version__", "99")
    tagger.load(language="xx")
    assert sum(name.endswith(".tagger") for name in kept(toy)) == 2
    assert len(server.asked) == 3
    shutil.copytree(copy, copy.with_name("def"))
    monkeypatch.setitem(treebanks(), toy.name, toy._replace(commit="def"))
    assert "commit def" in tagger.load(language="xx").info["corpora"][0]["name"]


def test_a_model_from_before_dictionaries_is_not_used(toy, sample_model):
    sample_model.save(cache.model_path(toy).with_name("0.2.0-format2.tagger"))
    assert tagger.load(language="xx").method == "crf"


def test_each_method_has_its_own_model(toy, server):
    assert run("languages", "get", "xx", "--method", "hmm").stdout.strip().endswith(".tagger")
    [entry] = [one for one in json.loads(run("languages", "--json").stdout) if one["code"] == "xx"]
    assert (entry["cached"], entry["methods"]) == (False, ["hmm"])
    assert tagger.load(language="xx").method == "crf"
    assert tagger.load(language="xx", method="hmm").method == "hmm"
    assert server.asked == FILES[:3]
    assert cache.treebank_of("en", "hmm").name == "en_ewt"


@pytest.mark.parametrize("choice", [{"method": "crf"}, {"language": "xx", "method": "../crf"}])
def test_a_method_must_exist_and_have_a_language(server, choice):
    with pytest.raises(tagger.InputError, match="method"):
        tagger.load(**choice)
    assert not server.asked


def test_a_language_uses_its_dictionary_unasked_and_says_so(toy, monkeypatch, caplog):
    monkeypatch.setitem(treebanks(), "id_toy", toy._replace(name="id_toy", default=False))
    assert tagger.load(language="id_toy").dictionary.has_form("membaca")
    assert "simplemma's Toy dictionary, under ODbL" in caplog.messages[1]
    assert re.search(r"simplemma \S+ \(id\) +ODbL", run("info", "--language", "id_toy").stdout)


def test_training_continues_from_a_languages_model(sample_corpus):
    model = tagger.train(sample_corpus[36:], init="xx")
    assert model.method == "crf" and model.info["corpora"][0]["name"].startswith(FILES[0])


def test_a_copy_from_windows_gives_the_same_model(toy, copy, server, tmp_path, monkeypatch):
    downloaded = tagger.load(language="xx").to_bytes()
    stop(server)
    monkeypatch.setenv("TAGGER_CACHE", str(tmp_path / "other"))
    for path in copy.iterdir():
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    result = run("languages", "get", "xx", "--from", copy)
    assert result.stdout == f"{cache.model_path(toy)}\n"
    assert tagger.load(language="xx").to_bytes() == downloaded


def test_another_treebank_or_release_is_not_taken_for_the_pinned_one(toy, copy, tmp_path):
    assert "needs a copy of UD_Toy-Toy" in run("languages", "get", "xx", "--from", tmp_path).stderr
    shutil.copy(copy / FILES[3], copy / FILES[0])
    assert f"tagger train {copy}" in run("languages", "get", "xx", "--from", copy).stderr
    assert not kept(toy)


def test_a_copy_of_another_listed_treebank_names_its_code(toy, copy):
    assert "give the code xx" in run("languages", "get", "fr", "--from", copy).stderr


def test_a_code_in_the_place_of_a_model_names_the_option():
    with pytest.raises(tagger.ModelError, match="--language fr"):
        tagger.load("fr")


def test_a_cache_that_cannot_be_written_names_the_setting(copy, monkeypatch):
    monkeypatch.setenv("TAGGER_CACHE", str(copy / FILES[0]))
    with pytest.raises(tagger.InputError, match="Set TAGGER_CACHE"):
        tagger.load(language="xx")


def test_the_list_shows_licences_and_what_is_cached():
    tagger.load(language="xx")
    entries = {entry["code"]: entry for entry in json.loads(run("languages", "--json").stdout)}
    assert [code for code, entry in entries.items() if entry["cached"]] == ["en", "xx"]
    assert (entries["fr"]["treebank"], entries["fr_sequoia"]["licence"]) == ("fr_gsd", "LGPL-LR")
    assert "xx Toy xx_toy CC BY-NC-SA 4.0 cached 300" in " ".join(run("languages").stdout.split())


def test_each_command_takes_a_language_as_it_takes_its_model(toy, copy):
    tagger.load(language="xx")
    for arguments in (["tag"], ["evaluate", copy, "--json"], ["explain", "Go."]):
        by_code, by_path = (
            run(*arguments, *choice, input="Il parle du pays.")
            for choice in (["--language", "xx"], ["-m", cache.model_path(toy)])
        )
        assert (by_code.exit_code, by_code.output) == (0, by_path.output)
    assert FILES[0] in run("info", "--language", "xx").stdout


def test_english_is_the_bundled_model(server):
    assert tagger.load(language="en") is tagger.load()
    assert run("languages", "get", "en").exit_code == 0
    assert not server.asked


def test_a_model_and_a_language_contradict_each_other(sample_model_file):
    with pytest.raises(tagger.InputError, match="Give one"):
        tagger.load(sample_model_file, language="xx")


def test_the_notice_is_on_standard_error_before_any_download():
    command = [sys.executable, "-m", "tagger", "languages", "get", "cy"]
    result = subprocess.run(command, capture_output=True, text=True)
    notice, dictionary, fetching, error = result.stderr.splitlines()
    assert "UD_Welsh-CCG, under the licence CC BY-SA 4.0" in notice
    assert "Welsh dictionary, under ODbL" in dictionary
    assert fetching.startswith("Downloading http://127.0.0.1")
    assert "404" in error and not result.stdout


def test_a_cached_model_needs_no_library_for_downloading(sample_model):
    sample_model.save(cache.model_path(treebanks()["cy_ccg"]))
    program = "import sys, tagger; tagger.load(language='cy'); print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"simplemma", "requests", "filelock", "tqdm"} & set(imported)
