"""Each lesson's slowest cell and its memory, on one CPU as on Binder. Prints JSON. Needs Linux."""

import json
import os
import tempfile
import time

import nbformat
import psutil
from nbclient import NotebookClient

from cardkit.ui import notebooks


def measure(path):
    marks, peak = [], [0]

    def done(**_):
        marks[-1] = time.perf_counter() - marks[-1]
        peak.append(sum(p.memory_info().rss for p in psutil.Process().children(recursive=True)))

    with tempfile.TemporaryDirectory() as folder:
        NotebookClient(
            nbformat.read(path, 4),
            resources={"metadata": {"path": folder}},
            on_cell_execute=lambda **_: marks.append(time.perf_counter()),
            on_cell_executed=done,
        ).execute()
    return {"slowest_cell_s": round(max(marks), 1), "memory_mb": round(max(peak) / 1e6)}


if __name__ == "__main__":
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    notebooks.use_our_jupyter_files()
    lessons = sorted(notebooks.shipped().glob("lesson-*.ipynb"))
    print(json.dumps({path.stem: measure(path) for path in lessons}, indent=2))
