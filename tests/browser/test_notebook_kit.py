"""The widget among others, in JupyterLab and plain Voila, and the projector view."""

import nbformat
import pytest
from clicks import look, press, put_on_table
from nbclient import NotebookClient
from playwright.sync_api import expect

import cardkit

from .test_lab import lab

pytestmark = pytest.mark.slow
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
HD = {"viewport": {"width": 1280, "height": 720}}
BOXES = """import cardkit, ipywidgets as w
def table(**how): return cardkit.table(cardkit.new_game("cqns", seed=1), **how)
w.VBox([
    w.HBox([table(show=["board"]), w.Label("hi")]),
    w.HBox([w.VBox([table(show=["graph"])]), w.Label("hi")]),
    w.Tab([table()], titles=["one"], layout={"width": "360px"}),
    w.GridBox([table(), table()], layout={"grid_template_columns": "1fr 1fr"}),
])"""
SHOWN = [
    'import cardkit\ngame = cardkit.play_out(cardkit.new_game("cqns", seed=1))\ngame',
    "cardkit.draw_graph(game)",
    "cardkit.table(game)",
    'cardkit.puzzle("sets")',
    'cardkit.playtest("eins", games=30, progress=False, workers=1)',
]


def notebook(cells):
    return nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)], metadata=KERNEL)


def drive_the_dashboard(page, name):
    expect(page.locator(".ck-ending")).to_be_visible(timeout=90_000)
    chart = page.locator(".widget-output img")
    before = chart.get_attribute("src")
    page.locator(".widget-slider", has_text="Move").locator(".noUi-handle").press("Home")
    expect(page.locator(".ck-last")).to_have_text("The cards are dealt.")
    expect(chart).not_to_have_attribute("src", before)
    page.get_by_label("Small Board").check()
    expect(page.locator(".ck-ending")).to_be_visible()
    expect(page.get_by_text("Board radius")).to_be_visible()
    assert page.locator(".ck").bounding_box()["width"] > 400
    page.wait_for_timeout(1000)
    look(page, name)


def test_the_dashboard_boxes_and_an_untrusted_notebook(visit, tmp_path):
    folder, large = tmp_path / "work", {"viewport": {"width": 1400, "height": 1500}}
    folder.mkdir()
    nbformat.write(notebook([BOXES]), folder / "boxes.ipynb")
    nbformat.write(NotebookClient(notebook(SHOWN)).execute(), folder / "given.ipynb")
    with lab(folder, tmp_path) as server:
        page = visit(f"{server.url}/voila/render/dashboard.ipynb?token=test", ours=False, **large)
        drive_the_dashboard(page, "dashboard-voila")

        page = visit(f"{server.url}/voila/render/boxes.ipynb?token=test", ours=False, **large)
        expect(page.locator(".ck-page")).to_have_count(5)
        for table in page.locator(".ck").all():
            assert table.bounding_box()["width"] >= 320
        for label in page.locator(".widget-label", has_text="hi").all():
            assert label.evaluate("e => e.scrollWidth <= e.clientWidth + 1")
        look(page, "boxes")

        page = visit(f"{server.url}/lab/tree/given.ipynb?token=test&reset", ".jp-Cell", **large)
        for number in range(3):
            output = page.locator(".jp-Cell").nth(number).locator(".jp-OutputArea-output")
            expect(output.locator("img:visible")).to_have_count(1)
            assert not output.inner_text().strip()
        look(page, "untrusted")

        page = visit(f"{server.url}/lab/tree/dashboard.ipynb?token=test&reset", ".jp-Cell", **large)
        expect(page.get_by_text("| Idle")).to_be_visible(timeout=90_000)
        page.locator(".jp-CodeCell .cm-content:visible").click()
        page.keyboard.press("Control+Enter")
        drive_the_dashboard(page, "dashboard-lab")


def within_the_screen(page, selector):
    box = page.locator(selector).bounding_box()
    return box["y"] >= 0 and box["y"] + box["height"] <= 720


def test_the_projector_holds(server, visit):
    page = visit(f"{server.url}/?play=cqns", **HD)
    tall = {f"0,{y}": 2 + y % 2 for y in range(1, 11)}
    position = {"table": tall, "hands": [[1, 2, 4]] * 6, "decks": [[5]] * 6}
    put_on_table(page, cardkit.new_game("cqns", position=position), ["human", *["greedy"] * 5])
    press(page, "Projector view")
    press(page, "Reveal answers")
    press(page, "Hint")
    hint, hand = (page.locator(part).bounding_box() for part in (".ck-notice", ".ck-hand"))
    look(page, "projector-board")
    assert hint["y"] + hint["height"] <= hand["y"] + 1
    assert within_the_screen(page, ".ck-mine")
    expect(page.locator(".ck-axis")).to_have_count(3 + 13)
    press(page, "Graph")
    expect(page.locator(".ck-graph-key")).to_contain_text("Move 0.")
    assert within_the_screen(page, ".ck-drawing svg")
    look(page, "projector-graph")
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 4})
    for _ in range(4):
        page.reload()
        expect(page.locator("dialog[open] .ck-graph")).to_be_visible(timeout=60_000)
