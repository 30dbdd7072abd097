import nbformat
import pytest
from clicks import take_turn
from playwright.sync_api import expect
from servers import running, wait_until

pytestmark = pytest.mark.slow
CELLS = [
    'import cardkit\ngame = cardkit.new_game("cqns", seed=1)\n'
    'cardkit.table(game, "human", open_hands=True)',
    'print("moves:", len(game.history))\ngame.play(game.legal_moves()[0])',
    'cardkit.lesson(1).ask("sum")',
    'cardkit.lesson(3).ask("story")',
]


def lab(folder, tmp_path):
    # Left to itself, JupyterLab's server would look for news and updates.
    (tmp_path / "config").mkdir()
    (tmp_path / "config" / "jupyter_lab_config.py").write_text(
        'c.LabApp.news_url = None\nc.LabApp.extension_manager = "readonly"\n'
        'c.LabApp.check_for_updates_class = "jupyterlab.NeverCheckForUpdate"'
    )
    env = {"JUPYTER_TOKEN": "test", "JUPYTER_CONFIG_DIR": str(tmp_path / "config")}
    return running(["lab", str(folder)], tmp_path, **env)


def test_moves_in_jupyterlab(visit, tmp_path):
    folder = tmp_path / "work"
    folder.mkdir()
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    cells = [nbformat.v4.new_code_cell(source) for source in CELLS]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), folder / "mine.ipynb")
    with lab(folder, tmp_path) as server:
        url = f"{server.url}/lab/tree/mine.ipynb?token=test"
        page = visit(url, ready=".jp-Cell", viewport={"width": 1500, "height": 1300})
        expect(page.get_by_text("| Idle")).to_be_visible(timeout=90_000)

        def run(cell):
            page.locator(".jp-Cell .cm-content").nth(cell).click()
            page.keyboard.press("Control+Enter")

        run(0)
        assert take_turn(page) and take_turn(page)
        expect(page.locator(".ck-graph svg")).to_be_visible()
        page.set_viewport_size({"width": 1440, "height": 900})
        height = "s => document.querySelector(s).offsetHeight"
        wait_until(lambda: page.evaluate(height, ".ck") <= page.evaluate(height, ".jp-Notebook"), 9)
        page.set_viewport_size({"width": 1500, "height": 1300})
        run(1)
        expect(page.get_by_text("moves: 2")).to_be_visible()
        expect(page.locator(".ck-slider")).to_have_text("3 / 3")
        run(2)
        page.get_by_label("Your answer").click()
        page.keyboard.type("minus 3\n")
        expect(page.locator(".ck-exercise").first).to_contain_text("Right!")
        run(3)
        page.locator("textarea[name=words]").click()
        page.keyboard.type("One line\nand another")
        expect(page.locator("textarea[name=words]")).to_have_value("One line\nand another")
        page.locator(".jp-Cell .cm-content").nth(2).click()
        page.keyboard.press("ControlOrMeta+s")
        expect(page.locator(".jp-mod-dirty")).to_have_count(0)
        page.reload()
        expect(page.locator(".ck-slider")).to_have_text("3 / 3", timeout=90_000)
        assert take_turn(page)
        page.keyboard.press("Shift+Enter")  # This runs the table's cell again, and so deals anew.
        expect(page.locator(".ck-slider")).to_have_text("0 / 0")

        app = visit(f"{server.url}/voila/render/eins.ipynb?token=test")
        assert take_turn(app) and app.locator(".ck").count() == 1
    assert (folder / "eins.ipynb").exists()
