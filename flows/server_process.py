"""Runs `prefect server start` until standard input closes, as it does however krafty ends.

    python server_process.py LOCK_FILE PORT... -- OPTION...

It takes the first of the ports that is free, and prints it once the server answers; or else it
prints why the server didn't start. Prefect's own temporary server would outlive a `kill -9`.
"""

import fcntl
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

LOOPBACK = "127.0.0.1"
# A fresh install compiles Prefect and builds its database.
STARTUP_SECONDS = 300


def main(lock_file: Path, ports: list[int], options: list[str]) -> None:
    # A service manager signals every process at once, but krafty needs its server until last.
    # The server inherits this.
    signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
    # A server migrates its database as it starts. Two at once would both fail, and one cut short
    # could ruin it, so they take turns and are stopped only afterwards.
    with lock_file.open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            port = _first_free(ports)
            server = _start(port, options)
        except OSError as error:
            _tell(str(error))
            return
    _tell(str(port))
    threading.Thread(target=_kill_at_end_of_input, args=(server,), daemon=True).start()
    server.wait()


def _first_free(ports: list[int]) -> int:
    for port in ports:
        with suppress(OSError), socket.create_server((LOOPBACK, port)) as trial:
            return int(trial.getsockname()[1])
    raise OSError(f"port {ports[0]} is in use, or not allowed")


def _start(port: int, options: list[str]) -> "subprocess.Popen[bytes]":
    # -P keeps the user's own modules in the current folder from shadowing Prefect's.
    command = [sys.executable, "-P", "-m", "prefect", "server", "start"]
    command += ["--host", LOOPBACK, "--port", str(port), *options]
    with tempfile.TemporaryFile("a+", errors="replace") as log:
        server = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        deadline = time.monotonic() + STARTUP_SECONDS
        while server.poll() is None and time.monotonic() < deadline:
            with suppress(ConnectionError), socket.create_connection((LOOPBACK, port)):
                return server
            time.sleep(0.05)
        server.kill()
        log.seek(0)
        errors = [line.strip() for line in log if "Error" in line]
    raise OSError(errors[-1] if errors else "`prefect server start` shows why")


def _tell(line: str) -> None:
    with suppress(BrokenPipeError):  # krafty has ended meanwhile
        os.write(sys.stdout.fileno(), f"{line}\n".encode())


def _kill_at_end_of_input(server: "subprocess.Popen[bytes]") -> None:
    os.read(sys.stdin.fileno(), 1)
    server.kill()


if __name__ == "__main__":
    divider = sys.argv.index("--")
    main(Path(sys.argv[1]), [int(port) for port in sys.argv[2:divider]], sys.argv[divider + 1 :])
