"""Install cardkit into .venv beside this file, and run it. Needs only Python 3.11 or later.

python start.py          play in a browser
python start.py --lan    let the phones on your network play too
python start.py lab      open the notebooks in JupyterLab; any other cardkit command works too
python start.py test     run the tests; further arguments go to pytest
"""

import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
VENV = HERE / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    """Skipped when nothing has changed, so that a later start is quick and needs no network."""
    stamp = VENV / f"installed{extras}.txt"
    recipe = str(HERE) + (HERE / "pyproject.toml").read_text(encoding="utf-8")
    if stamp.exists() and stamp.read_text(encoding="utf-8") == recipe:
        return
    print("Installing cardkit into .venv. The first time takes a few minutes.", flush=True)
    if not any(VENV.glob("installed*.txt")):
        venv.create(VENV, with_pip=True)
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", f".{extras}"], cwd=HERE):
        sys.exit("The installation failed. Check the network, and run this again.")
    stamp.write_text(recipe, encoding="utf-8")


def main(words: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("cardkit needs Python 3.11 or later: https://www.python.org/downloads/")
    if words[:1] == ["test"]:
        install("[test]")
        # The browser tests often wait, so three workers keep two cores busy.
        pytest = [str(PYTHON), "-m", "pytest", "-n", "3", "--dist", "worksteal"]
        return subprocess.call([*pytest, *words[1:]], cwd=HERE)
    install("")
    if not words or (words[0].startswith("--") and words[0] != "--help"):
        words = ["serve", *words]
    command = subprocess.Popen([str(PYTHON), "-m", "cardkit", *words])
    signal.signal(signal.SIGTERM, lambda *_: command.terminate())
    while True:
        try:
            return command.wait()
        except KeyboardInterrupt:
            pass  # The server got Ctrl+C too, and needs a moment to stop its kernels.


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
