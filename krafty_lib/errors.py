"""The one kind of failure that users are meant to read."""


class KraftyError(Exception):
    """A mistake or mishap whose message names the cause; shown without a traceback."""


def is_interrupt(error: BaseException) -> bool:
    # DuckDB turns a Ctrl-C during a query into a RuntimeError.
    return not isinstance(error, Exception) or str(error) == "Query interrupted"


def explain(error: BaseException) -> str:
    """Any failure as a sentence."""
    if is_interrupt(error):
        return "Interrupted."
    if isinstance(error, KraftyError):
        return str(error)
    return f"{type(error).__name__}: {error}"
