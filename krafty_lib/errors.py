"""The failures that users are meant to read."""

# Ctrl-C, and Prefect's exception for SIGTERM, as they are or as pydantic quotes them; and DuckDB's.
_INTERRUPT_ENDINGS = ("KeyboardInterrupt: ", "TerminationSignal: ", "Error: Query interrupted")


class KraftyError(Exception):
    """A mistake or mishap whose message names the cause; shown without a traceback."""


class RetryableError(KraftyError):
    """One that may pass by itself, such as an outage, so that trying again is worthwhile."""


def is_interrupt(error: BaseException) -> bool:
    """Whether Ctrl-C or a `kill` is behind the error: libraries wrap them in their own."""
    cause = error.__cause__ or error.__context__
    described = f"{type(error).__name__}: {error}"
    return described.endswith(_INTERRUPT_ENDINGS) or (cause is not None and is_interrupt(cause))


def explain(error: BaseException) -> str:
    """Any failure as a sentence."""
    if is_interrupt(error):
        return "Interrupted."
    if isinstance(error, KraftyError):
        return str(error)
    return f"{type(error).__name__}: {error}"
