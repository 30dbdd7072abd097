"""Install cardkit into .venv beside this file, and run it. Needs only Python 3.11 or later.

python start.py          play in a browser
python start.py --lan    let the phones on your network play too
python start.py lab      open the notebooks in JupyterLab; any other cardkit command works too
python start.py test     run the tests; further arguments go to pytest
"""

from __future__ import annotations  # so that an old Python gets as far as being told so

import hashlib
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
VENV = HERE / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "installed.txt"
ADVICE = {
    r"long.path|too long|WinError 206": "This folder's path is too long. Move the folder nearer "
    "to the top of the disk, such as C:\\cardkit, and run this again.",
    r"Errno 28|WinError 112": "The disk is full. Free 1 GB, and run this again.",
    r"Errno (13|30)\b|WinError 5\b": "This folder cannot be written to. Copy it to one of your "
    "own, and run this there.",
    r"Retrying|Connection|Proxy|SSL|timed out": "Check the network, and run this again.",
    r"No matching distribution|ResolutionImpossible": "A library has no ready-made build for this "
    "Python on this computer. Delete .venv, and run this with another version of Python.",
}


def step(*words: str | Path) -> None:
    """Run a step of the installation. If it fails, show why, and say what to do."""
    done = subprocess.run(
        words,
        cwd=HERE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    if done.returncode:
        known = (advice for sign, advice in ADVICE.items() if re.search(sign, done.stdout, re.I))
        sys.exit(f"{done.stdout}\nThe installation failed. {next(known, 'The cause is above.')}")


def fingerprint(editable: bool) -> str:
    """Changes whenever installing again would change something."""
    copied = [] if editable else [*HERE.glob("cardkit/**/*.*"), *HERE.glob("notebooks/**/*.*")]
    digest = hashlib.sha256(os.fsencode(HERE))
    for path in [HERE / "pyproject.toml", *sorted(copied)]:
        if path.is_file() and path.suffix != ".pyc" and not path.name.startswith("."):
            digest.update(os.fsencode(path) + path.read_bytes())
    return digest.hexdigest()


def install(editable: bool) -> None:
    """Skipped when nothing has changed, so that a later start is quick and needs no network.

    Only the tests get an editable install. It rests on a .pth file, which Python skips once iCloud
    has hidden it, and misreads on Windows if the folder's name has a letter such as ā.
    """
    works = PYTHON.exists() and any(VENV.glob("installed*.txt"))
    if works and STAMP.exists() and STAMP.read_bytes() == fingerprint(editable).encode():
        return
    print("Installing cardkit into .venv. The first time takes a few minutes.", flush=True)
    if not works:
        for stale in PYTHON.parent.glob("python*"):
            stale.unlink()
        # Unlike venv.create, the command links to the interpreter. A copy may not run.
        step(sys.executable, "-m", "venv", VENV)
    pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if editable:
        step(PYTHON, *pip, "--prefer-binary", "--editable", ".[test]")
    else:
        # A library's newest release may lack a wheel for this computer, and need a C compiler.
        step(PYTHON, *pip, "--only-binary", ":all:", ".")
    STAMP.write_bytes(fingerprint(editable).encode())


def main(words: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("cardkit needs Python 3.11 or later: https://www.python.org/downloads/")
    install(editable=words[:1] == ["test"])
    if words[:1] == ["test"]:
        # The browser tests often wait, so three workers keep two cores busy.
        pytest = [str(PYTHON), "-m", "pytest", "-n", "3", "--dist", "worksteal"]
        return subprocess.call([*pytest, *words[1:]], cwd=HERE)
    if not words or (words[0].startswith("--") and words[0] != "--help"):
        words = ["serve", *words]
    # With -P, the server runs the installed cardkit, as its kernels do, and not this folder's.
    command = subprocess.Popen([str(PYTHON), "-P", "-m", "cardkit", *words])
    signal.signal(signal.SIGTERM, lambda *_: command.terminate())
    while True:
        try:
            return command.wait()
        except KeyboardInterrupt:
            pass  # The server got Ctrl+C too, and needs a moment to stop its kernels.


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
