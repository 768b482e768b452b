"""One command's change to a warehouse: what it did, and its row in `runs`."""

from datetime import UTC, datetime
from functools import cached_property
from importlib.metadata import version

from krafty_lib.errors import KraftyError
from krafty_lib.warehouse.swap import Edit

_MOST_FAILURES_LISTED = 10


class Run:
    def __init__(self, edit: Edit, command: str, flow_run_id: str | None = None) -> None:
        self.edit, self._command, self._flow_run_id = edit, command, flow_run_id
        self.is_new_source = False
        self.n_items = self.n_fitted = self.n_resumed = 0
        self.failures: dict[str, str] = {}

    @cached_property
    def id(self) -> int:
        """The row is written on first use, which must come after any load."""
        (run_id,), *_ = self.edit.con.execute(
            """
            insert into runs
            select (select coalesce(max(run_id), 0) + 1 from runs), ?, ?,
                source, checksum, release_date, ?, false, 0, 0, 0, ?
            from krafty_internal.current_source
            returning run_id
            """,
            [self._command, _now(), version("krafty"), self._flow_run_id],
        ).fetchall()
        return int(run_id)

    @property
    def has_done_work(self) -> bool:
        return bool(self.is_new_source or self.n_items or self.failures)

    def publish_if_changed(self) -> None:
        if not (self.has_done_work or self.edit.is_upgrade):
            return
        self.edit.con.execute(
            """
            update runs
            set published_at = ?, is_new_source = ?, n_items = ?, n_fitted = ?, n_failed = ?
            where run_id = ?
            """,
            [_now(), self.is_new_source, self.n_items, self.n_fitted, len(self.failures), self.id],
        )
        self.edit.publish()

    def raise_for_failures(self) -> None:
        if self.failures:
            listed = list(self.failures.items())[:_MOST_FAILURES_LISTED]
            raise KraftyError(
                f"{len(self.failures)} of the items failed; they are marked stale in `analyses`, "
                "and the rest was published."
                + "".join(f"\n  {item}: {reason}" for item, reason in listed)
            )


def _now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None, microsecond=0)
