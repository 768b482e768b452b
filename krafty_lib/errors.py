"""The one kind of failure that users are meant to read."""


class KraftyError(Exception):
    """A mistake or mishap whose message names the cause; shown without a traceback."""


def is_interrupt(error: BaseException) -> bool:
    """Whether Ctrl-C or a `kill` is behind the error: libraries wrap them in their own."""
    cause = error.__cause__ or error.__context__
    return (
        isinstance(error, KeyboardInterrupt)
        or type(error).__name__ == "TerminationSignal"  # Prefect's, for SIGTERM
        or str(error) == "Query interrupted"  # DuckDB's, which names no cause
        or (cause is not None and is_interrupt(cause))
    )


def explain(error: BaseException) -> str:
    """Any failure as a sentence."""
    if is_interrupt(error):
        return "Interrupted."
    if isinstance(error, KraftyError):
        return str(error)
    return f"{type(error).__name__}: {error}"
