"""A loopback server that behaves as FAO's bulk service does, and misbehaves on request."""

import hashlib
import json
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

from krafty_lib.fao.service import BASE_URL, BULK_NAME, CATALOGUE_NAME

WEB_PAGE = b"<!DOCTYPE html><html><body>Down for maintenance</body></html>"


@dataclass(frozen=True)
class Fault:
    """What goes wrong with one GET of a file."""

    status: int | None = None
    retry_after: int | None = None
    page: bool = False
    """A web page, sent with status 200."""
    drop_after: int | None = None
    stall_after: int | None = None
    trickles: bool = False
    then: Callable[[], None] | None = None


@dataclass(frozen=True)
class Request:
    method: str
    name: str
    headers: dict[str, str]


class FaoServer:
    """`with FaoServer() as fao: fao.publish(zip_bytes)`, and set KRAFTY_FAO_URL to `fao.url`."""

    def __init__(self):
        self.files = {}
        self.faults = deque()
        self.requests = []
        self.n_bytes_sent = 0
        """Of files other than the catalogue."""
        self.validators = {"ETag", "Last-Modified"}
        self.honours_range = self.honours_if_range = self.honours_head = True
        self.framing = "length"
        """Or "chunked", or None, so that only the connection's end marks the file's."""
        self.posts = []
        self.closing = threading.Event()
        self._clock = 1_766_000_000
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.fao = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/production/"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()

    def publish(self, bulk, day="2025-12-23", name=BULK_NAME):
        """Make a release. Like FAO's, the catalogue gives an absolute address on FAO's host."""
        self.put(name, bulk)
        datasets = [
            {
                "DatasetCode": "RFM",
                "FileLocation": BASE_URL + "Fertilizers_DetailedTradeMatrix.zip",
            },
            {
                "DatasetCode": "TM",
                "DateUpdate": f"{day}T00:00:00",
                "FileSize": f"{len(bulk) // 1024}KB",
                "FileLocation": BASE_URL + name,
            },
        ]
        self.put(CATALOGUE_NAME, json.dumps({"Datasets": {"Dataset": datasets}}).encode())

    def put(self, name, body):
        """Serve a file. The same bytes keep their ETag and date."""
        if name not in self.files or self.files[name][0] != body:
            self._clock += 60
            etag = f'"{hashlib.sha256(body).hexdigest()[:32]}"'
            modified = formatdate(self._clock, usegmt=True)
            self.files[name] = body, {"ETag": etag, "Last-Modified": modified}

    def downloads(self):
        return [r for r in self.requests if r.method == "GET" and r.name != CATALOGUE_NAME]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        fao = self.server.fao
        name = unquote(urlsplit(self.path).path).removeprefix("/production/")
        fao.requests.append(Request(self.command, name, dict(self.headers)))
        is_download = self.command == "GET" and name != CATALOGUE_NAME
        fault = fao.faults.popleft() if is_download and fao.faults else Fault()
        status, headers, body = self._answer(fao, name, fault)
        if fault.then:
            fault.then()

        self.send_response(status)
        framings = {
            "length": {"Content-Length": len(body)},
            "chunked": {"Transfer-Encoding": "chunked"},
        }
        for header, value in (headers | framings.get(fao.framing, {})).items():
            self.send_header(header, str(value))
        self.end_headers()
        if self.command == "GET":
            sent = body[: fault.drop_after if fault.stall_after is None else fault.stall_after]
            fao.n_bytes_sent += len(sent) * is_download
            if fao.framing == "chunked":
                sent = b"%x\r\n%s\r\n" % (len(sent), sent) + b"0\r\n\r\n" * (sent == body)
            self._trickle(sent) if fault.trickles else self.wfile.write(sent)
        if fault.stall_after is not None:
            fao.closing.wait()

    do_HEAD = do_GET  # noqa: N815

    def do_POST(self):
        """Stands in for a webhook too."""
        self.server.fao.posts.append(
            json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        )
        self.send_response(204)
        self.end_headers()

    def _trickle(self, body):
        with suppress(ConnectionError):
            for byte in body:
                self.wfile.write(bytes([byte]))
                self.server.fao.closing.wait(0.01)

    def _answer(self, fao, name, fault):
        if fault.status:
            return (
                fault.status,
                {"Retry-After": fault.retry_after} if fault.retry_after else {},
                b"",
            )
        if fault.page:
            return 200, {"Content-Type": "text/html"}, WEB_PAGE
        if name not in fao.files or (self.command == "HEAD" and not fao.honours_head):
            return 403, {}, b"<?xml version='1.0'?><Error><Code>AccessDenied</Code></Error>"
        body, validators = fao.files[name]
        headers = {header: validators[header] for header in fao.validators}
        is_same = self.headers["If-Range"] in (None, *headers.values()) or not fao.honours_if_range
        if not (self.headers["Range"] and fao.honours_range and is_same):
            return 200, headers, body
        start = int(self.headers["Range"].removeprefix("bytes=").removesuffix("-"))
        if start >= len(body):
            return 416, {}, b""
        span = f"bytes {start}-{len(body) - 1}/{len(body)}"
        return 206, headers | {"Content-Range": span}, body[start:]

    def log_message(self, *_):
        pass
