"""Reads Parquet files."""

from collections.abc import Iterator

import polars as pl

from krafty_lib.errors import KraftyError
from krafty_lib.ingest.archives import Advance, Member
from krafty_lib.ingest.headers import NoHeaderError, find_header
from krafty_lib.ingest.options import ReadingOptions
from krafty_lib.ingest.tables import OtherTable, Rows, Table

# Ten times FAO's.
MAX_ROWS = 500_000_000
_ROWS_AT_ONCE = 500_000


def read_parquet(
    member: Member, options: ReadingOptions, advance: Advance
) -> Iterator[Rows | OtherTable]:
    try:
        scan = pl.scan_parquet(member.whole(advance), glob=False)
        schema = scan.collect_schema()
        _, columns = find_header(member.name, [schema.names()], options)
        table, types = Table(member.name, member.stem, columns), schema.dtypes()
        n_rows = scan.select(pl.len()).collect().item()
        if n_rows > MAX_ROWS:
            raise KraftyError(f"{member.name} has over {MAX_ROWS:,} rows, the limit.")
        numbers = {amount.at for amount in columns.amounts if types[amount.at].is_numeric()}

        def selected(at: int) -> pl.Expr:
            is_opaque = types[at].is_nested() or types[at] in (pl.Binary, pl.Duration)
            values = pl.nth(at).hash() if is_opaque and at not in columns.read else pl.nth(at)
            return values.cast(pl.Float64 if at in numbers else pl.String).alias(str(at))

        scan = scan.select(map(selected, columns.parsed))
        for start in range(0, n_rows, _ROWS_AT_ONCE):
            yield Rows(table, start + 1, scan.slice(start, _ROWS_AT_ONCE).collect())
    except NoHeaderError as refusal:
        yield OtherTable(member.name, refusal)
    except pl.exceptions.PolarsError as error:
        cause = str(error).splitlines()[0]
        raise KraftyError(f"{member.name} is not a readable Parquet file ({cause}).") from error
