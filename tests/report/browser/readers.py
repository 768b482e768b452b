"""A reader at a real browser: Chromium through Playwright, or Firefox through WebDriver BiDi.

Playwright needs a Firefox of its own, so the system's is driven by the standard protocol.
"""

import base64
import json
import re
import shutil
import subprocess
import time
from contextlib import contextmanager, suppress

from playwright.sync_api import Error as PlaywrightError
from playwright.sync_api import sync_playwright
from websockets.sync.client import connect

PATIENCE_SECONDS = 60
_KEYS = {"Enter": "\ue007", "ArrowDown": "\ue015", "Escape": "\ue00c", "Tab": "\ue004"}


class FirefoxError(Exception):
    pass


def until(found):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := found()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result


class Reader:
    """What a test does with a page. `errors` and `requests` are those since `open`."""

    def __init__(self, downloads):
        self.downloads, self.errors, self.requests = downloads, [], []

    def open(self, path, address="", width=1280):
        self.go("about:blank")
        self.errors.clear()
        self.requests.clear()
        self.resize(width)
        self.go(f"{path.as_uri()}#{address}")
        self.wait_for("body[aria-busy=false]")

    def wait_for(self, selector):
        def is_there():
            # A page that is being left can't answer.
            with suppress(PlaywrightError, FirefoxError):
                return self.errors or self.count(selector)

        until(is_there)
        assert not self.errors

    def each(self, selector, expression):
        """An expression in `node`, for every element that fits."""
        nodes = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.evaluate(f"{nodes}.map((node) => {expression})")

    def count(self, selector):
        return len(self.each(selector, "1"))

    def texts(self, selector):
        shown = self.each(selector, "node.innerText ?? node.textContent")
        return [" ".join(text.split()) for text in shown]

    def text(self, selector="body"):
        return " ".join(self.texts(selector))

    def address(self):
        return self.evaluate("Object.fromEntries(new URLSearchParams(location.hash.slice(1)))")

    def spot(self, selector):
        """The middle of the first such element, once it is in view."""
        return self.evaluate(f"""(() => {{
            const node = document.querySelector({json.dumps(selector)});
            node.scrollIntoView({{ block: "center" }});
            const {{ x, y, width, height }} = node.getBoundingClientRect();
            return [Math.round(x + width / 2), Math.round(y + height / 2)];
        }})()""")

    def click(self, selector):
        self.point(*self.spot(selector), "click")

    def tooltip(self, selector, gesture="hover"):
        self.point(*self.spot(selector), gesture)
        self.wait_for("#tooltip:not([hidden])")
        return self.text("#tooltip")

    def select(self, selector, value):
        change = "node.dispatchEvent(new Event('change'))"
        self.each(selector, f"(node.value = {json.dumps(str(value))}, {change})")

    def look_up(self, name):
        self.click("#search")
        self.type(name)
        self.press("Enter")

    def back(self):
        left = self.evaluate("location.href")
        self.evaluate("history.back() ?? null")
        until(lambda: self.evaluate("location.href") != left)

    def save(self, selector):
        """The file that a click on this button downloads."""
        for path in self.downloads.iterdir():
            path.unlink()
        return self.download(selector)


class Chromium(Reader):
    def __init__(self, page, downloads):
        super().__init__(downloads)
        self.page = page
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("request", lambda request: self.requests.append(request.url))
        self.go, self.reload, self.evaluate = page.goto, page.reload, page.evaluate
        self.type, self.press = page.keyboard.type, page.keyboard.press

    def resize(self, width):
        self.page.set_viewport_size({"width": width, "height": 900})

    def point(self, x, y, gesture):
        mouse, finger = self.page.mouse, self.page.touchscreen
        {"click": mouse.click, "hover": mouse.move, "tap": finger.tap}[gesture](x, y)

    def download(self, selector):
        with self.page.expect_download() as started:
            self.click(selector)
        path = self.downloads / started.value.suggested_filename
        started.value.save_as(path)
        return path

    def pdf(self):
        return self.page.pdf(format="A4")


class Firefox(Reader):
    def __init__(self, socket, downloads):
        super().__init__(downloads)
        self.socket = socket
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded", "network.beforeRequestSent"])
        self.tab = {"context": self.send("browsingContext.create", type="tab")["context"]}

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv(PATIENCE_SECONDS)))["type"] == "event":
            event = reply["params"]
            if event.get("type") == "javascript":
                self.errors.append(event["text"])
            elif "request" in event:
                self.requests.append(event["request"]["url"])
        if reply["type"] != "success":
            raise FirefoxError(reply)
        return reply["result"]

    def go(self, url):
        self.send("browsingContext.navigate", url=url, wait="complete", **self.tab)

    def reload(self):
        self.send("browsingContext.reload", wait="complete", **self.tab)

    def resize(self, width):
        self.send(
            "browsingContext.setViewport", viewport={"width": width, "height": 900}, **self.tab
        )

    def evaluate(self, expression):
        code = f"JSON.stringify({expression})"
        outcome = self.send("script.evaluate", expression=code, target=self.tab, awaitPromise=False)
        assert outcome["type"] == "success", outcome["exceptionDetails"]["text"]
        return json.loads(outcome["result"]["value"])

    def point(self, x, y, gesture):
        steps = [{"type": "pointerMove", "x": x, "y": y}]
        if gesture != "hover":
            steps += [{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
        kind = "touch" if gesture == "tap" else "mouse"
        self._act(type="pointer", id=kind, parameters={"pointerType": kind}, actions=steps)

    def type(self, text):
        steps = [{"type": step, "value": key} for key in text for step in ("keyDown", "keyUp")]
        self._act(type="key", id="keys", actions=steps)

    def press(self, key):
        self.type(_KEYS[key])

    def download(self, selector):
        self.click(selector)

        def finished():
            paths = list(self.downloads.iterdir())
            is_whole = len(paths) == 1 and paths[0].suffix != ".part" and paths[0].stat().st_size
            return is_whole and paths[0]

        return until(finished)

    def pdf(self):
        printed = self.send("browsingContext.print", page={"width": 21, "height": 29.7}, **self.tab)
        return base64.b64decode(printed["data"])

    def _act(self, **source):
        self.send("input.performActions", actions=[source], **self.tab)


@contextmanager
def chromium(folder):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield Chromium(browser.new_page(has_touch=True), folder)
        browser.close()


def firefox_program():
    return shutil.which("firefox-esr") or shutil.which("firefox")


@contextmanager
def firefox(folder):
    profile, downloads, log = folder / "profile", folder / "downloads", folder / "log"
    profile.mkdir()
    downloads.mkdir()
    settings = {
        "browser.download.folderList": 2,
        "browser.download.dir": str(downloads),
        "browser.download.viewableInternally.enabledTypes": "",
    }
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in settings.items())
    (profile / "user.js").write_text("".join(lines))
    command = [firefox_program(), "--headless", "--remote-debugging-port=0", "--profile", profile]
    with (
        log.open("w") as output,
        subprocess.Popen(command, stdout=output, stderr=output) as process,
    ):
        try:
            address = until(lambda: re.search(r"ws://\S+(?=\s)", log.read_text()))[0]
            with connect(f"{address}/session", max_size=None, proxy=None) as socket:
                yield Firefox(socket, downloads)
        finally:
            process.terminate()
