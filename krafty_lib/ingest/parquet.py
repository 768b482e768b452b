"""Reads Parquet files."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from pyarrow.parquet import ParquetFile

from krafty_lib.errors import KraftyError
from krafty_lib.ingest.archives import Advance, Member
from krafty_lib.ingest.headers import NoHeaderError
from krafty_lib.ingest.tables import FindHeader, OtherTable, Rows, Table

# Ten times FAO's.
MAX_ROWS = 500_000_000
_ROWS_PER_RUN = 500_000


def read_parquet(
    member: Member, find_header: FindHeader, advance: Advance
) -> Iterator[Rows | OtherTable]:
    try:
        with member.whole(advance) as contents:
            file = ParquetFile(contents)
            if file.metadata.num_rows > MAX_ROWS:
                raise KraftyError(f"{member.name} has over {MAX_ROWS:,} rows, the limit.")
            _, columns = find_header(member.name, [file.schema_arrow.names])
            table, n_rows = Table(member.name, member.stem, columns), 0
            for batch in file.iter_batches(_ROWS_PER_RUN):
                frame = pa.table({str(at): _cells(table, batch, at) for at in columns.parsed})
                yield Rows(table, np.arange(len(frame)) + n_rows + 1, frame)
                n_rows += len(frame)
    except NoHeaderError as refusal:
        yield OtherTable(member.name, refusal)
    except (pa.ArrowException, OSError) as error:
        cause = str(error).splitlines()[0]
        raise KraftyError(f"{member.name} is not a readable Parquet file ({cause}).") from error


def _cells(table: Table, batch: pa.RecordBatch, at: int) -> pa.Array:
    values, kind = batch.column(at), batch.column(at).type
    is_number = pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)
    if is_number and any(amount.at == at for amount in table.columns.amounts):
        return values.cast(pa.float64(), safe=False)
    if at not in table.columns.read and (pa.types.is_nested(kind) or "binary" in str(kind)):
        return pa.array(map(str, values.to_pylist()), pa.string())
    return values.cast(pa.string()).fill_null("")
