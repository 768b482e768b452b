"""Runs krafty as users do, in processes of its own."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

KRAFTY = Path(sys.executable).with_name("krafty")
PATIENCE_SECONDS = 180


@contextmanager
def started(*arguments, cwd, program=KRAFTY, env=(), **options):
    """A running command; everything that it starts can be found by `left_behind(cwd)`."""
    passed_on = {"PREFECT_HOME"}
    if dict(env).get("PREFECT_API_URL", "none") == os.environ.get("PREFECT_API_URL"):
        passed_on.add("PREFECT_API_AUTH_STRING")
    inherited = {
        name: value
        for name, value in os.environ.items()
        if name in passed_on or not name.startswith("PREFECT_")
    }
    # A shell starts a background job with Ctrl-C ignored, and its children would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    process = subprocess.Popen(
        [program, *map(str, arguments)],
        cwd=cwd,
        env=inherited | {"STARTED_BY_TEST": str(cwd)} | dict(env),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        **options,
    )
    with process:
        try:
            yield process
        finally:
            process.kill()


def run(*arguments, **options):
    with started(*arguments, **options) as process:
        out, err = process.communicate(timeout=PATIENCE_SECONDS)
    return subprocess.CompletedProcess(arguments, process.returncode, out, err)


def left_behind(cwd):
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.environ().get("STARTED_BY_TEST") == str(cwd):
                found.append(process.cmdline())
    return found


def wait_until(condition, pause=0.02):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(pause)
    return result


def read_until(stream, text):
    seen = []
    for line in stream:
        if text in line:
            return line
        seen.append(line)
    raise AssertionError(f"{text!r} never came:\n{''.join(seen)}")


@contextmanager
def holding(db, statement="select 1", *, read_only):
    """Another process with the warehouse open, as a notebook has it; it answers lines of SQL."""
    script = (
        "import duckdb, sys\n"
        f"con = duckdb.connect({str(db)!r}, read_only={read_only})\n"
        "for line in sys.stdin: print(con.execute(line).fetchall(), flush=True)\n"
        "con.close()"
    )
    with started(
        "-c", script, program=sys.executable, cwd=db.parent, stdin=subprocess.PIPE
    ) as process:

        def ask(sql):
            print(sql, file=process.stdin, flush=True)
            return process.stdout.readline().strip() or process.stderr.read()

        process.ask, process.first_answer = ask, ask(statement)
        yield process
