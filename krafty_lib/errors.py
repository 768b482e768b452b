"""The one kind of failure that users are meant to read."""


class KraftyError(Exception):
    """A mistake or mishap whose message names the cause; shown without a traceback."""
