"""How playtests of four-player random Eins grow with games and workers. Prints JSON.

Each run has a process of its own. Peak memory needs Linux or macOS.
"""

import json
import subprocess
import sys

RUN = """
import json, resource, sys, time, cardkit
cardkit.playtest("eins", games=2)
start = time.perf_counter()
cardkit.playtest("eins", 4, {games}, bots="random", seed=1, workers={workers})
unit = 1e6 if sys.platform == "darwin" else 1e3
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit
print(json.dumps({{"seconds": round(time.perf_counter() - start, 1), "peak_mb": round(peak)}}))
"""

if __name__ == "__main__":
    results = {}
    for games, workers in [(20_000, 1), (200_000, 1), (200_000, 2), (1_000_000, 2)]:
        code = RUN.format(games=games, workers=workers)
        found = subprocess.check_output([sys.executable, "-c", code])
        results[f"{games} games, {workers} workers"] = json.loads(found)
    print(json.dumps(results, indent=2))
