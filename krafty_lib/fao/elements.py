"""FAO's element codes: a direction's hundred plus a measure, so that 5910 is exports in tonnes."""

# In tonnes. FAO calls three other elements "Production" too.
PRODUCTION = 5510

_DIRECTIONS = {59: "export", 56: "import"}
_UNITS = {7: "No", 8: "An", 9: "1000 An", 10: "t", 16: "m3", 22: "1000 USD"}


def direction_of(element_code: int) -> str | None:
    """None for an element that is no trade."""
    return _DIRECTIONS.get(element_code // 100)


def unit_of(element_code: int) -> str | None:
    return _UNITS.get(element_code % 100)
