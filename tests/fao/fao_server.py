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

from krafty_lib.fao.service import BASE_URL, CATALOGUE_NAME, PRODUCTION, TRADE

WEB_PAGE = b"<!DOCTYPE html><html><body>Down for maintenance</body></html>"
_NOT_TRADE = {CATALOGUE_NAME, PRODUCTION.file_name}


@dataclass(frozen=True)
class Fault:
    """What goes wrong with one request for a file other than the catalogue or production."""

    status: int | None = None
    retry_after: int | None = None
    page: bool = False
    """A web page, sent with status 200."""
    drop_after: int | None = None
    stall_after: int | None = None
    trickles: bool = False
    is_silent: bool = False
    """Takes the request and never answers."""
    then: Callable[[], None] | None = None


@dataclass(frozen=True)
class Request:
    name: str
    headers: dict[str, str]
    status: int


class FaoServer:
    """`with FaoServer() as fao: fao.publish(zip_bytes)`, and set KRAFTY_FAO_URL to `fao.url`."""

    def __init__(self):
        self.files = {}
        self.faults = deque()
        self.requests = []
        self.n_bytes_sent = 0
        """Of files other than the catalogue and production."""
        self.validators = {"ETag", "Last-Modified"}
        self.honours_range = self.honours_if_range = self.honours_if_none_match = True
        self.framing = "length"
        """Or "chunked", or None, so that only the connection's end marks the file's."""
        self.posts = []
        self.post_status = 204
        self._datasets = {"RFM": {"FileLocation": BASE_URL + "Fertilizers_DetailedTradeMatrix.zip"}}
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

    def publish(self, bulk, day="2025-12-23", name=None, dataset=TRADE):
        """Make a release. Like FAO's, the catalogue gives an absolute address on FAO's host."""
        name = name or dataset.file_name
        self.put(name, bulk)
        self._datasets[dataset.code] = {
            "DateUpdate": f"{day}T00:00:00",
            "FileSize": f"{len(bulk) // 1024}KB",
            "FileLocation": BASE_URL + name,
        }
        listed = [{"DatasetCode": code, **entry} for code, entry in self._datasets.items()]
        self.put(CATALOGUE_NAME, json.dumps({"Datasets": {"Dataset": listed}}).encode())

    def put(self, name, body):
        """Serve a file. The same bytes keep their ETag and date."""
        if name not in self.files or self.files[name][0] != body:
            self._clock += 60
            etag = f'"{hashlib.sha256(body).hexdigest()[:32]}"'
            modified = formatdate(self._clock, usegmt=True)
            self.files[name] = body, {"ETag": etag, "Last-Modified": modified}

    def downloads(self, name=None):
        """Requests not answered by "unchanged": for `name`, or else for any file of trade."""
        names = {name} if name else {r.name for r in self.requests} - _NOT_TRADE
        return [r for r in self.requests if r.name in names and r.status != 304]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        fao = self.server.fao
        name = unquote(urlsplit(self.path).path).removeprefix("/production/")
        is_download = name not in _NOT_TRADE
        fault = fao.faults.popleft() if is_download and fao.faults else Fault()
        status, headers, body = self._answer(fao, name, fault)
        fao.requests.append(Request(name, dict(self.headers), status))
        if fault.then:
            fault.then()
        if fault.is_silent:
            fao.closing.wait()
            return

        self.send_response(status)
        framings = {
            "length": {"Content-Length": len(body)},
            "chunked": {"Transfer-Encoding": "chunked"},
        }
        for header, value in (headers | framings.get(fao.framing, {})).items():
            self.send_header(header, str(value))
        self.end_headers()
        sent = body[: fault.drop_after if fault.stall_after is None else fault.stall_after]
        fao.n_bytes_sent += len(sent) * is_download
        if fao.framing == "chunked":
            sent = b"%x\r\n%s\r\n" % (len(sent), sent) + b"0\r\n\r\n" * (sent == body)
        with suppress(ConnectionError):
            self._trickle(sent) if fault.trickles else self.wfile.write(sent)
        if fault.stall_after is not None:
            fao.closing.wait()

    def do_POST(self):
        """Stands in for a webhook too; `posts` has what it accepted."""
        fao = self.server.fao
        post = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if fao.post_status < 300:
            fao.posts.append(post)
        self.send_response(fao.post_status)
        self.end_headers()

    def _trickle(self, body):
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
        if name not in fao.files:
            return 403, {}, b"<?xml version='1.0'?><Error><Code>AccessDenied</Code></Error>"
        body, validators = fao.files[name]
        headers = {header: validators[header] for header in fao.validators}
        if fao.honours_if_none_match and self.headers["If-None-Match"] == validators["ETag"]:
            return 304, headers, b""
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
