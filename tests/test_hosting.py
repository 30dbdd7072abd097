"""The notebooks, the command line, installing, and Binder."""

import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from servers import running

import cardkit
from cardkit.core.catalog import GAMES
from cardkit.ui import notebooks

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
fetch = build_opener(ProxyHandler({})).open


def python(*words, **settings):
    command = [sys.executable, *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, **settings)


def test_every_game_has_a_notebook():
    assert {"lobby", *GAMES} <= {path.stem for path in NOTEBOOKS}


def test_copying_notebooks_never_overwrites(tmp_path):
    (tmp_path / "eins.ipynb").write_text("mine")
    assert notebooks.copy_to(tmp_path) == ["eins.ipynb"]
    assert (tmp_path / "eins.ipynb").read_text() == "mine"
    assert (tmp_path / "cqns.ipynb").read_bytes() == (ROOT / "notebooks/cqns.ipynb").read_bytes()


def test_replay(tmp_path):
    position = {"hands": [["+7S"], ["-2H"]], "top": "+7D"}
    game = cardkit.new_game("eins", position=position, names=["Ana", "Bo"], reverse="never")
    game.play("play +7S")
    game.note("\x1b[2Jquick")
    game.save(tmp_path / "g.json")
    out = python("-m", "cardkit", "replay", tmp_path / "g.json").stdout
    for line in ("reverse = never", "1. Ana played +7S.", "quick", "Ana played every card"):
        assert line in out
    assert "\x1b" not in out
    failed = python("-m", "cardkit", "replay", tmp_path / "none.json")
    assert failed.returncode == 1 and failed.stderr.startswith("cardkit: Cannot read")


def test_a_port_in_use_is_said():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = python("-m", "cardkit", "serve", "--no-browser", "--port", port, timeout=90)
    assert result.returncode == 1 and f"Port {port} is in use" in result.stderr


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_outside_the_checkout(source, tmp_path):
    if source == "git" and not shutil.which("git"):
        pytest.skip("git is not installed")
    project, site, work = tmp_path / "project", tmp_path / "site", tmp_path / "work"
    shutil.copytree(ROOT, project, ignore=shutil.ignore_patterns(".*", "__pycache__"))
    offline = ["--no-deps", "--no-build-isolation", "--no-index", "--quiet"]
    if source == "wheel":
        python("-m", "pip", "wheel", *offline, "-w", tmp_path, project, check=True)
        target = next(tmp_path.glob("*.whl"))
    else:
        git = ["git", "-C", project, "-c", "user.name=test", "-c", "user.email=test@example.com"]
        for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "test"]):
            subprocess.run([*git, *step], check=True, capture_output=True)
        target = f"git+{project.as_uri()}"
    python("-m", "pip", "install", *offline, "--target", site, target, check=True)
    assert (site / "share/jupyter/voila/templates/cardkit/conf.json").exists()

    work.mkdir()
    env = {"PYTHONPATH": str(site)}
    code = "from cardkit.ui import notebooks; print(notebooks.shipped())"
    found = python("-c", code, cwd=work, env=os.environ | env).stdout.strip()
    assert Path(found) == site / "cardkit" / "notebooks"
    sample = next((ROOT / "tests/samples").glob("*.json"))
    assert (
        "  1. " in python("-m", "cardkit", "replay", sample, cwd=work, env=os.environ | env).stdout
    )
    with running(["serve"], work, **env) as server:
        assert b"application/vnd.jupyter.widget-view+json" in fetch(server.url).read()
        assert {c.laddr.ip for c in server.process.net_connections() if c.status == "LISTEN"} == {
            "127.0.0.1"
        }
        with pytest.raises(HTTPError, match="403"):
            fetch(Request(server.url, headers={"Host": "elsewhere.example"}))
    with running(["lab"], work, JUPYTER_TOKEN="test", **env) as server:
        assert b"lobby.ipynb" in fetch(f"{server.url}/api/contents?token=test").read()


@pytest.mark.skipif(sys.platform == "win32", reason="repo2docker does not run on Windows")
def test_the_binder_recipe_installs_the_package_after_copying_it():
    flags = ["--no-build", "--user-id", "1000", "--user-name", "jovyan"]
    result = python("-m", "repo2docker", *flags, ROOT, check=True)
    recipe = result.stdout + result.stderr
    assert "3.12" in recipe
    assert recipe.index("src/ ${REPO_DIR}") < recipe.index('-r "binder/requirements.txt"')
