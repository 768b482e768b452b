"""The defaults that the command line and the flows share."""

from pathlib import Path

DB = Path("krafty.duckdb")
REPORTS = Path("reports")
# Long enough for another program's statement to end, short enough that a person will wait.
WAIT_SECONDS = 30.0
