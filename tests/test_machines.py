"""What other people's computers do: few open files, odd adapters, odd folders, full disks."""

import importlib.util
import re
import socket
import sqlite3
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from devices import Device
from gatherings import gather, logged, play
from servers import running, wait_until
from taps import do, text

import cardkit
from cardkit.hosting import network
from cardkit.rooms import store

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
EINS = {"hands": [["+7S", "+7H", "+3H"], ["+2S", "+9C"]], "top": "+7D", "stock": ["+1C", "+2C"]}
posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such limit")


def with_open_files(soft, hard):
    limit = f"r.setrlimit(r.RLIMIT_NOFILE, ({soft}, {hard} or r.getrlimit(r.RLIMIT_NOFILE)[1]))"
    return f"import resource as r; {limit}; from cardkit import cli; cli.main()"


def arrive(server):
    device = Device()
    status, page = device.get(server.url)
    if status == 200:
        assert "widget-view" in page
        device.connect(server.url, page)
    return status, device


@posix
def test_a_low_limit_of_open_files_is_raised(tmp_path):
    with running(["serve"], tmp_path, code=with_open_files(64, None)) as server:
        with ThreadPoolExecutor(6) as pool:
            arrivals = list(pool.map(arrive, [server] * 6))
        assert [status for status, _ in arrivals] == [200] * 6
        assert "open at once" not in server.printed()


@posix
def test_a_limit_that_cannot_be_raised_is_said_and_kept_to(tmp_path):
    with running(["serve"], tmp_path, code=with_open_files(170, 170)) as server:
        assert "3 pages can be open at once, not 60" in server.printed()
        with ThreadPoolExecutor(6) as pool:
            arrivals = list(pool.map(arrive, [server] * 6))
        assert sorted(status for status, _ in arrivals) == [200] * 3 + [503] * 3


def test_on_windows_a_class_fits_its_512_sockets(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert 33 <= network.pages_that_fit(60) < 512 / 12 and network.pages_that_fit(5) == 5


def test_a_page_that_nobody_waits_for_leaves_no_kernel_and_an_idle_line_is_closed(tmp_path):
    with running(["serve"], tmp_path) as server:
        address = ("127.0.0.1", int(server.url.rpartition(":")[2]))
        with socket.create_connection(address, timeout=60) as idle:
            with socket.create_connection(address) as impatient:
                impatient.sendall(b"GET / HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
                wait_until(server.kernels)
            wait_until(lambda: not server.kernels())
            assert idle.recv(1) == b""


@pytest.mark.parametrize(
    "adapters",
    [
        {"VMware Network Adapter VMnet8": "192.168.10.7", "Wi-Fi": "192.168.20.5"},
        {"vEthernet (WSL)": "172.17.3.9", "Ethernet 2": "192.168.56.1", "WLAN": "192.168.178.20"},
        {"bridge100": "192.168.2.1", "utun3": "10.8.0.6", "en0": "203.0.113.9"},
        {"Ethernet 2": "192.168.56.1", "無線": "192.168.86.30"},
        {"docker0": "172.17.0.1", "enp3s0": "10.0.0.4", "wlp2s0": "192.168.1.4"},
    ],
)
def test_the_wifi_comes_before_other_adapters(adapters, monkeypatch):
    given = {n: [SimpleNamespace(family=socket.AF_INET, address=a)] for n, a in adapters.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: given)
    monkeypatch.setattr(
        psutil, "net_if_stats", lambda: dict.fromkeys(given, SimpleNamespace(isup=True))
    )
    assert network.lan_addresses()[0] == [*adapters.values()][-1]


def test_a_port_that_answers_is_skipped_though_it_could_be_bound(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as first:
        port = first.getsockname()[1]
        monkeypatch.setattr(socket, "create_server", lambda address: socket.socket())
        with pytest.raises(cardkit.CardkitError, match=f"Port {port} is in use"):
            network.free_port(port, 1)


def test_every_dependency_has_a_floor():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert [wanted for wanted in project["dependencies"] if ">=" not in wanted] == []


@pytest.mark.parametrize(
    ("platform", "oldest"),
    [
        ("x86_64-apple-darwin", "3.11"),
        ("aarch64-apple-darwin", "3.11"),
        ("x86_64-pc-windows-msvc", "3.11"),
        ("aarch64-pc-windows-msvc", "3.12"),  # PyYAML has no wheel for 3.11 there.
        ("x86_64-manylinux_2_28", "3.11"),
        ("aarch64-manylinux_2_28", "3.11"),
    ],
)
def test_the_usual_computers_install_from_wheels_alone(platform, oldest):
    for python in (oldest, "3.15"):
        resolve = [sys.executable, "-m", "uv", "pip", "compile", ROOT / "pyproject.toml"]
        flags = ["--python-platform", platform, "--python-version", python, "--only-binary=:all:"]
        done = subprocess.run([*resolve, *flags], capture_output=True, text=True)
        assert "voila==" in done.stdout, done.stderr


class TestStart:
    @pytest.fixture
    def start(self, tmp_path, monkeypatch):
        """start.py in a folder of its own. `ran` lists its steps, and `says` makes pip fail."""
        folder = tmp_path / "Kaiako Māori"
        (folder / "cardkit").mkdir(parents=True)
        for name in ("start.py", "pyproject.toml", "cardkit/cli.py"):
            (folder / name).write_bytes((ROOT / name).read_bytes())
        spec = importlib.util.spec_from_file_location("start", folder / "start.py")
        spec.loader.exec_module(start := importlib.util.module_from_spec(spec))
        start.ran, start.says, run = [], "", subprocess.run

        def offline(words, **settings):
            if "venv" in words:
                return run([*words, "--without-pip"], **settings)
            start.ran.append(words)
            return SimpleNamespace(returncode=bool(start.says), stdout=start.says)

        monkeypatch.setattr(subprocess, "run", offline)
        return start

    def test_users_get_a_plain_install_whenever_the_code_has_changed(self, start):
        start.install(editable=False)
        start.install(editable=False)
        assert start.PYTHON.is_symlink() == (sys.platform != "win32")
        (start.HERE / "cardkit/cli.py").write_text("newer")
        start.install(editable=False)
        start.install(editable=True)
        start.install(editable=False)
        assert ["--editable" in words for words in start.ran] == [False, False, True, False]
        assert ["--only-binary" in words for words in start.ran] == [True, True, False, True]

    @pytest.mark.parametrize(
        ("says", "advice"),
        [
            (
                "HINT: this system does not have Windows Long Path support enabled",
                "path is too long",
            ),
            ("[WinError 206] The filename or extension is too long", "path is too long"),
            ("[Errno 28] No space left on device", "disk is full"),
            ("Retrying after connection broken by 'NewConnectionError'", "Check the network"),
            ("ERROR: No matching distribution found for pyyaml", "another version of Python"),
            ("Something else", "The cause is above"),
        ],
    )
    def test_a_failure_names_its_own_cause(self, start, says, advice):
        start.says = says
        with pytest.raises(SystemExit, match=f"(?s){re.escape(says)}.*{advice}"):
            start.install(editable=False)


class TestStorage:
    @pytest.fixture(params=["locked", "full", "cannot be written"])
    def broken(self, request, data_folder, monkeypatch):
        """Gives a way to break a connection, and the words that the fault should be told in."""
        monkeypatch.setattr(store, "WAIT_SECONDS", 0.01)

        def damage(rooms):
            if request.param == "locked":
                other = sqlite3.connect(data_folder / store.FILE)
                other.execute("BEGIN IMMEDIATE")
                return other.close
            if request.param == "full":
                rooms.run("CREATE TEMP TABLE spare (filling)")
                rooms.run("PRAGMA temp.max_page_count=1")
                for table in ("moves", "presence"):
                    fill = "INSERT INTO spare VALUES (zeroblob(100000))"
                    rooms.run(
                        f"CREATE TEMP TRIGGER no_{table} BEFORE INSERT ON {table} BEGIN {fill}; END"
                    )
                return lambda: rooms.run("PRAGMA temp.max_page_count=100000")
            rooms.run("PRAGMA query_only=1")
            return lambda: rooms.run("PRAGMA query_only=0")

        return damage, request.param

    def test_a_room_shows_its_game_says_what_failed_and_plays_on_later(self, broken, monkeypatch):
        damage, cause = broken
        ana, bo = gather(cardkit.new_game("eins", position=EINS))
        play(ana, "play +7S")
        monkeypatch.setenv("HTTP_X_CARDKIT_VISITOR", '["device of Bo"]')
        table = cardkit.lobby()
        mend = damage(table._router.platform.rooms)
        for action in (("goto", f"room={bo.code}"), ("move", "play +2S")):
            do(table, *action)
            assert "Ana played +7♠" in text(table)
            assert re.search(f"That was not done.*{cause}.*games so far are safe", text(table))
        mend()
        do(table, "move", "play +2S")
        assert logged(ana) == ["play +7S", "play +2S"]

    def test_only_the_server_checkpoints_and_writes_reach_the_disk(self):
        rooms = store.Store()
        assert (rooms.value("PRAGMA wal_autocheckpoint"), rooms.value("PRAGMA fullfsync")) == (0, 1)

    def test_a_game_goes_on_where_it_cannot_be_saved(self, data_folder, monkeypatch):
        monkeypatch.setenv("VOILA_KERNEL_ID", "1")
        monkeypatch.setenv("HTTP_X_CARDKIT_VISITOR", '["device"]')
        data_folder.write_text("a file where the folder should be")
        table = cardkit.lobby()
        do(table, "host", "eins")
        assert "Cannot open the rooms" in text(table) and "--data-dir" in text(table)
        do(table, "start", "eins")
        assert "This is not being saved" in text(table) and "Your turn" in text(table)
        data_folder.unlink()
        do(table, "panel", "help")
        assert "not being saved" not in text(table) and list(data_folder.glob("things/*/*.thing"))
