"""Who `cardkit serve` lets in, and what it will not give them."""

import json
import re
import sys

import pytest
from devices import Device
from servers import running, wait_until

from cardkit.rooms.visitor import HEADER, Visitor

pytestmark = pytest.mark.slow

# The real flag, with "every address" narrowed to loopback.
ON_LOOPBACK = (
    "from cardkit import cli; from cardkit.hosting import server; "
    "server.EVERYWHERE = '127.0.0.1'; server.lan_addresses = lambda: ['127.0.0.1']; cli.main()"
)


@pytest.fixture(scope="module")
def lan(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lan")
    flags = ["serve", "--lan", "--max-visitors", "2", "--data-dir", str(folder / "kept")]
    with running(flags, folder, code=ON_LOOPBACK) as server:
        yield server


def test_lan_prints_a_link_with_a_token_and_its_qr_code(lan):
    assert re.fullmatch(rf"{lan.url}/\?token=[a-z]{{12}}", lan.link) and "█" in lan.printed()
    white_on_black = "\x1b[38;5;231;48;5;16m"
    rows = [line for line in lan.printed().splitlines() if "█" in line]
    assert sys.platform == "win32" or all(row.startswith(white_on_black) for row in rows)
    assert (lan.folder / "kept" / "rooms.sqlite3").exists()


@pytest.mark.parametrize(
    "path", ["/", "/?token=wrong", "/teacher?key=x", "/voila/render/eins.ipynb"]
)
def test_no_page_and_no_kernel_without_the_token(lan, path):
    before = len(lan.kernels())
    status, page = Device().get(lan.url + path)
    assert status == 403 and "widget" not in page and len(lan.kernels()) == before


def test_what_visitors_can_and_cannot_do(lan):
    ana, bo, cy, teacher = Device(), Device(), Device(), Device()
    forged = {HEADER: json.dumps(Visitor("me", teacher=True))}
    status, page = ana.get(lan.link, headers=forged)
    assert status == 200 and ana.get(f"{lan.url}/teacher", headers=forged)[0] == 403
    (kernel,) = lan.kernels()
    assert not Visitor(*json.loads(kernel.environ()["HTTP_X_CARDKIT_VISITOR"])).teacher

    files = ("lobby.ipynb", "../kept/rooms.sqlite3", "%2e%2e/pyproject.toml")
    paths = [f"/voila/{route}/{file}" for route in ("files", "static") for file in files]
    paths += [
        "/voila/tree",
        "/api/contents",
        "/api/kernels",
        "/voila/render/lesson-5-designer.ipynb",
    ]
    assert {ana.get(lan.url + path)[0] for path in paths} <= {403, 404}

    mark = lan.folder / "code ran"
    ana.connect(lan.url, page)
    ana.send("execute_request", {"code": f"open({str(mark)!r}, 'w')", "silent": False})
    ana.send("kernel_info_request", {})
    wait_until(lambda: ana.receive()["parent_header"].get("msg_id", "").startswith("kernel_info"))
    ana.socket.close()
    assert not mark.exists()

    assert bo.get(lan.link.replace(lan.link[-12:], lan.link[-12:].upper()))[0] == 200
    status, page = cy.get(lan.link)
    assert status == 503 and "full" in page
    assert ana.get(lan.link)[0] == 200 and len(lan.kernels()) == 2
    assert ana.get(f"{lan.url}/api/kernels/{ana.kernel}")[0] == 410  # so it does not reload
    assert teacher.get(lan.teacher)[0] == 200
