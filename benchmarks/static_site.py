"""Times the static site in Chromium, on loopback with an empty cache. Prints JSON.

It builds the site first, unless it is given the folder of one.
"""

import gzip
import json
import statistics
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import cardkit

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from clicks import button, follow_the_hint, take_turn
from servers import launch
from sites import PREFIX, build, hosted
from table import GAMES, clicks_timed

VISITS = 5
# When the frame that first shows a table has been painted.
TABLE_SHOWN = """new MutationObserver((_, observer) => {
  if (!document.querySelector(".ck-steps")) return;
  observer.disconnect();
  requestAnimationFrame(() => setTimeout(() => performance.mark("table")));
}).observe(document, { subtree: true, childList: true });"""
TIMES = "Object.fromEntries(performance.getEntries().map((e) => [e.name, e.startTime / 1000]))"


def gzipped(folder, paths):
    files = [folder / (path.removeprefix(PREFIX) or "index.html") for path in paths]
    return sum(len(gzip.compress(file.read_bytes(), 6)) for file in files) / 1e6


def measure(browser, host, name):
    visits = []
    for visit in range(VISITS):
        context = browser.new_context(viewport={"width": 1366, "height": 768})
        page = context.new_page()
        page.add_init_script(TABLE_SHOWN)
        host.asked.clear()
        page.goto(host.url)
        button(page, f"Play {cardkit.new_game(name).spec.title}").click()
        page.wait_for_function("performance.getEntriesByName('table').length", polling=200)
        at = page.evaluate(TIMES)
        (take_turn if name in ("eins", "cqns") else follow_the_hint)(page)
        fetched = [path for path in host.asked if not path.endswith(host.lacks)]
        visits.append(
            {
                "lobby_s": at["first-contentful-paint"],
                "pyodide_s": at["pyodide"],
                "playable_after_pyodide_s": at["table"] - at["pyodide"],
                "gzipped_mb": gzipped(host.folder, fetched),
            }
        )
        if visit == VISITS - 1:
            clicks = clicks_timed(page, name)
        context.close()
    return {
        key: round(statistics.median(one[key] for one in visits), 2) for key in visits[0]
    } | clicks


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder = Path(sys.argv[1] if sys.argv[1:] else scratch)
        if not sys.argv[1:]:
            build(folder).check_returncode()
        with hosted(folder) as host:
            # The offline copy is fetched in the background, and no move may wait for it.
            host.lacks, browser = ("offline.js",), launch(playwright)
            for name in sys.argv[2:] or GAMES:
                print(json.dumps({name: measure(browser, host, name)}), flush=True)
        everything = (folder / "cardkit-site.txt").read_text(encoding="utf-8").splitlines()
        print(json.dumps({"whole_site_gzipped_mb": round(gzipped(folder, everything), 2)}))
