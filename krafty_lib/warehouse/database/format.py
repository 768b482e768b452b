"""What a warehouse file says of itself. Every command reads this, so it imports little."""

from dataclasses import dataclass

from duckdb import CatalogException, DuckDBPyConnection

from krafty_lib.errors import KraftyError
from krafty_lib.warehouse.database.sql_files import sql_digest

# Raise this when a released table changes, and add the old version's files to sql/migrations/.
SCHEMA_VERSION = 3
# Where a public view or macro goes while a relation of the user's has its name.
SPARE_SCHEMA = "krafty_own"


@dataclass(frozen=True)
class StoredFormat:
    schema_version: int
    definitions_digest: str
    own_names: list[str]

    @property
    def is_current(self) -> bool:
        return self.definitions_digest == sql_digest()

    @property
    def has_given_way(self) -> bool:
        return any(name.startswith(f"{SPARE_SCHEMA}.") for name in self.own_names)

    def prefer_own_names(self, con: DuckDBPyConnection) -> None:
        """Make each public name mean krafty's relation on this connection."""
        if self.has_given_way:
            con.execute(f"set search_path = '{SPARE_SCHEMA},main'")


def stored_format(con: DuckDBPyConnection) -> StoredFormat | None:
    """None if krafty never wrote to the file."""
    try:
        (version, *rest), *_ = con.execute("from krafty_internal.format").fetchall()
    except CatalogException:
        return None
    if version > SCHEMA_VERSION:
        raise KraftyError(
            f"This warehouse has schema version {version}, from a newer krafty; this one reads up "
            f"to version {SCHEMA_VERSION}. Upgrade krafty to use it."
        )
    return StoredFormat(version, *rest)
