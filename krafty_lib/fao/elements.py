"""FAO's element codes: a direction's hundred plus a measure, so that 5910 is exports in tonnes."""

_IS_EXPORT = {59: True, 56: False}
_UNITS = {7: "No", 8: "An", 9: "1000 An", 10: "t", 16: "m3", 22: "1000 USD"}


def is_export(element_code: int) -> bool | None:
    """None for an element that is no trade."""
    return _IS_EXPORT.get(element_code // 100)


def unit_of(element_code: int) -> str | None:
    return _UNITS.get(element_code % 100)
