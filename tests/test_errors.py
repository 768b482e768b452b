import pytest

from krafty_lib.errors import KraftyError, explain


def caused_by(cause):
    error = RuntimeError("in a library")
    error.__context__ = cause
    return error


@pytest.mark.parametrize(
    ("error", "sentence"),
    [
        (KraftyError("No such item."), "No such item."),
        (caused_by(ValueError()), "RuntimeError: in a library"),
        (KeyboardInterrupt(), "Interrupted."),
        (RuntimeError("Query interrupted"), "Interrupted."),
        (ValueError("Error calling function `f`: KeyboardInterrupt: "), "Interrupted."),
        (caused_by(caused_by(KeyboardInterrupt())), "Interrupted."),
    ],
)
def test_any_failure_is_a_sentence(error, sentence):
    assert explain(error) == sentence
