from experiments.commands_page import PAGE, page


def test_the_reference_of_the_commands_is_up_to_date():
    remedy = "Run python -m experiments.commands_page."
    assert PAGE.read_text(encoding="utf-8") == page(), remedy


def test_it_has_each_option_with_its_help():
    assert "| `--field NAME` | The column or key that holds each record's text. |" in page()
