"""The publish stage: the draft gets its row in `runs`, and takes the warehouse's place."""

from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from importlib.metadata import version

from krafty_lib.pipeline.check import Checked
from krafty_lib.warehouse.database.sql_files import read_sql
from krafty_lib.warehouse.publishing.swap import Edit


@dataclass(frozen=True)
class Run:
    """What one command did, as `runs` records it."""

    run_id: int
    command: str
    is_new_source: bool = False
    n_items: int = 0
    n_fitted: int = 0
    n_failed: int = 0
    flow_run_id: str | None = None


def publish(edit: Edit, run: Run, checked: Checked) -> Run:
    checked.raise_for_breaches()
    now = datetime.now(UTC).replace(tzinfo=None, microsecond=0)
    stamp = {"published_at": now, "version": version("krafty")}
    edit.con.execute(read_sql("runs/record_run"), asdict(run) | stamp)
    edit.publish()
    return run
