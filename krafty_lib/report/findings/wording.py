"""Numbers and names in words, as the warehouse's macros in sql/words/ write them."""

from collections.abc import Iterable

from duckdb import DuckDBPyConnection

from krafty_lib.text.words import listed


class Wording:
    def __init__(self, con: DuckDBPyConnection) -> None:
        self._con = con

    def amount(self, value: float, unit: str) -> str:
        return self._call("quantity", float(value), unit)

    def percent(self, share: float) -> str:
        return self._call("percent", float(share))

    def movement(self, before: float, after: float, unit: str) -> str:
        return self._call("movement", float(before), float(after), unit)

    def share_movement(self, before: float, after: float) -> str:
        return self._call("share_movement", float(before), float(after))

    def growth(self, rate: float) -> str:
        return self._call("growth", float(rate))

    def countries(self, names: Iterable[str]) -> str:
        return listed(self._call("with_article", name) for name in names)

    def possessive(self, name: str) -> str:
        return self._call("possessive", name)

    def sentence(self, text: str) -> str:
        return self._call("sentence", text)

    def _call(self, macro: str, *arguments: object) -> str:
        places = ", ".join("?" * len(arguments))
        result = self._con.execute(f"select krafty_internal.{macro}({places})", arguments)
        return str(result.fetchall()[0][0])
