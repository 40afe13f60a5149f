import pytest
from click.testing import CliRunner

from tagger.cli import main


@pytest.fixture
def run(sample_model_file, tmp_path, monkeypatch):
    """Run `tagger tag`. Return standard output; or, for an expected failure, standard error.

    `run.stderr` is the standard error of the last run.
    """
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=None, status=0):
        command = ["tag", "-m", str(sample_model_file), *map(str, arguments)]
        result = CliRunner().invoke(main, command, stdin, catch_exceptions=False)
        run.stderr = result.stderr
        assert result.exit_code == status, result.stderr
        return result.stderr if status else result.stdout_bytes.decode()

    return run
