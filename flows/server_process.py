"""A Prefect server on an inherited socket, which lives only while its standard input is open.

Prefect's own temporary server outlives a parent that is killed; a pipe closes however the parent
ends. Run as a script, with the socket's descriptor and `temporary` or `full`.
"""

import gc
import os
import socket
import sys
import threading


def main(descriptor: int, *, is_temporary: bool) -> None:
    migrating = threading.Lock()

    def exit_with_parent() -> None:
        sys.stdin.buffer.read()
        # A migration cut short could leave Prefect's database unusable.
        with migrating:
            os._exit(0)

    threading.Thread(target=exit_with_parent, daemon=True).start()

    # Starting up allocates a lot and frees nothing.
    gc.disable()
    import uvicorn
    from filelock import FileLock
    from prefect.server.api.server import create_app
    from prefect.settings import get_current_settings

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            # Two servers that migrate one new database at once would both fail.
            with FileLock(get_current_settings().home / "krafty-server.lock"), migrating:
                await super().startup(sockets)
            gc.freeze()
            gc.enable()

    app = create_app(ephemeral=is_temporary, final=True)
    config = uvicorn.Config(app, log_level="error", lifespan="on")
    Server(config).run([socket.socket(fileno=descriptor)])


if __name__ == "__main__":
    main(int(sys.argv[1]), is_temporary=sys.argv[2] == "temporary")
