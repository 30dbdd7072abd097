"""The notebooks run, and the tours hold the outputs that they give.

`python tests/test_notebooks.py` runs the tours again, and saves their outputs.
"""

import os
import re
import tempfile
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from cardkit.ui import notebooks

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))
TOURS = [path for path in NOTEBOOKS if not re.match("lesson|lobby|dashboard", path.stem)]
WIDGET = "application/vnd.jupyter.widget-view+json"
LARGEST = 250_000


def executed(path):
    notebook = nbformat.read(path, 4)
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_PATH", str(notebooks.PACKAGE / "hosting" / "jupyter"))
        patch.setenv("CARDKIT_DATA_DIR", folder)
        client = NotebookClient(
            notebook, resources={"metadata": {"path": folder}}, record_timing=False
        )
        client.execute()
    notebook.metadata.pop("widgets", None)
    return notebook


def to_keep(outputs):
    """What reads on a web page: a picture where there is one, and no progress bar or widget."""
    kept = []
    for output in outputs:
        data = output.get("data", {})
        if "image/png" in data:
            output["data"] = {kind: data[kind] for kind in ("image/png", "text/plain")}
        elif WIDGET in data and "%|" not in data["text/plain"]:
            output["data"] = {"text/plain": "(A widget. Run this cell to use it.)"}
        elif WIDGET in data or output.get("name") == "stderr":
            continue
        kept.append(output)
    return kept


def texts(notebook, outputs=lambda given: given):
    """Those of the cells that are only in the tour, since a page's own table is dealt anew."""
    return [
        [one.get("text") or one["data"]["text/plain"] for one in outputs(cell.outputs)]
        for cell in notebook.cells
        if cell.cell_type == "code" and cell.metadata.get("tags")
    ]


@pytest.mark.slow
@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_as_it_was_saved(path):
    notebook = executed(path)
    shown = [cell for cell in notebook.cells if "tour" not in cell.metadata.get("tags", [])]
    outputs = [output for cell in shown for output in cell.get("outputs", [])]
    assert any(WIDGET in output.get("data", {}) for output in outputs)
    assert not any(output.get("name") == "stderr" for output in outputs)
    if path in TOURS:
        assert len(shown) == 1
        assert texts(notebook, to_keep) == texts(nbformat.read(path, 4))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_only_a_tour_has_outputs_and_they_are_small_and_from_nowhere(path):
    cells = nbformat.read(path, 4).cells
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    assert any("image/png" in one.get("data", {}) for one in outputs) == (path in TOURS)
    assert path in TOURS or not outputs
    assert path.stat().st_size < LARGEST
    words = str([{**one, "data": one.get("data", {}).get("text/plain")} for one in outputs])
    assert not re.search(r"(^|[\s'\"(])(/\w+){2}|[A-Z]:\\\\|https?:| at 0x", words)


def test_the_dashboard_is_short():
    cells = nbformat.read(NOTEBOOKS[0].with_name("dashboard.ipynb"), 4).cells
    assert sum(len(c.source.splitlines()) for c in cells if c.cell_type == "code") < 40


if __name__ == "__main__":
    for tour in TOURS:
        fresh = executed(tour)
        fresh.metadata = nbformat.read(tour, 4).metadata
        for cell in fresh.cells:
            if cell.cell_type == "code":
                cell.outputs = to_keep(cell.outputs)
        nbformat.write(fresh, os.fspath(tour))
