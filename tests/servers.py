"""Running `cardkit serve` and `cardkit lab` on loopback, for tests and benchmarks."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

SCHOOL = "classroom.test"


@dataclass
class Server:
    url: str
    process: psutil.Process
    folder: Path
    path: str = "/"

    @property
    def lobby(self):
        return self.url + self.path

    def printed(self):
        def log():
            return (self.folder / "server.log").read_text(encoding="utf-8")

        wait_until(lambda: "Ctrl+C" in log())
        return log()

    @property
    def link(self):
        return re.search(r"(?:Players open|Play at): (\S+)", self.printed())[1]

    @property
    def teacher(self):
        return re.search(r"\S+/teacher\?key=\w+", self.printed())[0]

    def kernels(self):
        found = []
        for child in self.process.children(recursive=True):
            with suppress(psutil.Error):
                if "ipykernel_launcher" in child.cmdline():
                    found.append(child)
        return found


def chromium():
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    names += ("/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",)
    names += (r"C:\Program Files\Google\Chrome\Application\chrome.exe",)
    return os.environ.get("CARDKIT_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


def launch(playwright, quick=False):
    """A `quick` one needs less of the CPU, and so is not for benchmarks."""
    program, flags = chromium(), ["--disable-background-networking", "--disable-component-update"]
    if quick:
        flags.append("--js-flags=--liftoff-only")  # A test ends before optimising Pyodide pays.
        if "CARDKIT_CHROMIUM" not in os.environ:
            program = shutil.which("chromium-headless-shell") or program
    # Under any name but localhost, a browser withholds the APIs that need HTTPS.
    flags += [f"--host-resolver-rules=MAP {SCHOOL} 127.0.0.1", "--no-proxy-server"]
    return playwright.chromium.launch(executable_path=program, args=flags)


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


# Each worker has its own ports, below those that the system hands out. One of those could go to
# another test's kernel while a server is still starting.
FIRST_PORT = 12_000 + 200 * int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
PORTS = iter(range(FIRST_PORT, FIRST_PORT + 200))


def free_port():
    for port in PORTS:
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise OSError("This worker has used all of its ports.")


@contextmanager
def running(command, folder, port=None, code="", program=(), patience=60, **env):
    """With `code` or a `program`, that is run in place of the cardkit command."""
    start = program or [sys.executable, *(["-c", code] if code else ["-m", "cardkit"])]
    port = port or free_port()
    env["PYTHONUTF8"] = "1"
    for name in ("CARDKIT_DATA_DIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"):
        env.setdefault(name, str(folder / name.lower()))
    words = [*start, *command, "--no-browser", "--port", str(port)]
    with (folder / "server.log").open("w") as log:
        process = psutil.Popen(
            words,
            cwd=folder,
            env=os.environ | env,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )

    def listening():
        assert process.poll() is None, (folder / "server.log").read_text()
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    try:
        wait_until(listening, patience)
        yield Server(f"http://127.0.0.1:{port}", process, folder)
    finally:
        family = [process, *process.children(recursive=True)] if process.poll() is None else []
        with suppress(psutil.Error):
            process.terminate()
            process.wait(10)
        for member in family:
            with suppress(psutil.Error):
                member.kill()


@contextmanager
def binder(folder):
    """JupyterLab as Binder starts it: in a checkout, with a token, under a base URL."""
    shutil.copytree(Path(__file__).parents[1] / "notebooks", folder / "notebooks")
    flags = ["--ServerApp.base_url=/user/me/", "--ip=127.0.0.1", "--allow-root"]
    code = "from jupyterlab.labapp import main; main()"
    # An editable install holds the page template as it was when it was installed.
    ours = str(Path(__file__).parents[1] / "cardkit" / "hosting" / "jupyter")
    with running(flags, folder, code=code, JUPYTER_TOKEN="test", JUPYTER_PATH=ours) as server:
        server.path = "/user/me/voila/render/notebooks/lobby.ipynb?token=test"
        yield server
