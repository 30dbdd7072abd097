"""32 visitors, each with a real kernel, play whole games at 8 tables. Prints JSON.

A visitor loads the page and speaks to its kernel as a browser does. They are not browsers,
because in a classroom those run on other machines.
"""

import json
import re
import statistics
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil
from websocket import WebSocketException

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from devices import Device
from gatherings import TEACHER, logged
from servers import free_port, running, wait_until

import cardkit
from cardkit.rooms.room import Room
from cardkit.rooms.store import Store

TABLES = ["cqns", "eins", "absolute", "awesome"] * 2
SEATS = 4
THINK_SECONDS = 0.5  # far quicker than children
PING_SECONDS = 4
PATIENCE = 30


class Visitor(Device):
    def __init__(self, server, query=""):
        super().__init__()
        _, page = self.get(server.link + query)
        self.connect(server.url, page)
        self.widget = re.search(r'"model_id": "(\w+)"', page)[1]
        self.html, self.reached, self.drawn = "", {}, threading.Condition()
        threading.Thread(target=self.listen, daemon=True).start()
        self.do("resend")
        assert self.sees(lambda: self.html)
        threading.Thread(target=self.ping, daemon=True).start()

    def listen(self):
        with suppress(OSError, WebSocketException):
            while message := self.receive():
                if html := message["content"].get("data", {}).get("state", {}).get("_html"):
                    with self.drawn:
                        self.html = html
                        self.reached.setdefault(self.number("moves"), time.perf_counter())
                        self.drawn.notify_all()

    def ping(self):
        with suppress(OSError, WebSocketException):
            while True:
                self.do("ping")
                time.sleep(PING_SECONDS)

    def number(self, name):
        found = re.search(rf'data-{name}="(\d+)"', self.html)
        return int(found[1]) if found else -1

    def sees(self, condition):
        with self.drawn:
            return self.drawn.wait_for(condition, PATIENCE)

    def reaches(self, moves):
        return self.sees(lambda: moves in self.reached)

    def do(self, action, arg="", **form):
        tap = {"do": action, "arg": arg, "form": form, "revision": self.number("revision")}
        self.send(
            "comm_msg", {"comm_id": self.widget, "data": {"method": "custom", "content": tap}}
        )

    def until(self, text):
        assert self.sees(lambda: text in self.html), text


def sit_down(server, game):
    host = Visitor(server)
    host.do("host", game)
    host.until("room=")
    code = re.search(r"room=([A-Z]+)", host.html)[1]
    table = [host, *(Visitor(server, f"&room={code}") for _ in range(SEATS - 1))]
    for seat, visitor in enumerate(table):
        visitor.do("join", name=f"Pupil {seat + 1}")
        visitor.until("Leave the room")
    return code, table


def describe_stall(room, table, moves):
    """Enough to tell a refused move from one that was stored and not shown."""
    room.follow()
    print(f"{room.game.spec.title}: sent {moves}, stored {room.moment.moves}", file=sys.stderr)
    for seat, visitor in enumerate(table):
        refusal = re.findall(r"ck-refusal.{200}", visitor.html, re.S)
        print(seat, visitor.number("moves"), visitor.socket.connected, refusal, file=sys.stderr)


def play(folder, code, table):
    """The delays, the moves that were sent, and how many of them never reached everybody."""
    room, delays, sent = Room(Store(folder), code, TEACHER), [], []
    table[0].do("begin")
    for visitor in table:
        visitor.until("ck-felt")
    while not room.game.is_over:
        for visitor in table:
            if "carry_on" in visitor.html:
                visitor.do("carry_on")
        # Where several seats are waited for, they all tap at once.
        moves = {seat: str(cardkit.hint(room.game, seat=seat).move) for seat in room.game.to_move}
        time.sleep(THINK_SECONDS)
        start = time.perf_counter()
        for seat, move in moves.items():
            table[seat].do("move", move)
        sent += moves.values()
        for seat, visitor in enumerate(table):
            if not visitor.reaches(len(sent)):
                describe_stall(room, table, moves)
                return delays, sent, len(moves)
            if moves.keys() != {seat}:
                delays.append(visitor.reached[len(sent)] - start)
        room.follow()
    return delays, sent, 0 if sorted(logged(room)) == sorted(sent) else len(sent)


def megabytes(server):
    return sum(p.memory_full_info().pss for p in [server.process, *server.kernels()]) / 1e6


def in_use():
    """By the whole machine, with its operating system and this script."""
    memory = psutil.virtual_memory()
    return (memory.total - memory.available) / 1e6


def main(server, folder):
    with ThreadPoolExecutor(len(TABLES)) as pool:
        start, before, whole = time.perf_counter(), in_use(), 0
        seated = list(pool.map(lambda game: sit_down(server, game), TABLES))
        arrival, kernels, peak = time.perf_counter() - start, len(server.kernels()), 0
        games = [pool.submit(play, folder, *table) for table in seated]
        while not all(game.done() for game in games):
            time.sleep(3)
            peak, whole = max(peak, megabytes(server)), max(whole, in_use())
        delays, sent, lost = zip(*(game.result() for game in games), strict=True)
        visitors = [visitor for _, table in seated for visitor in table]
        list(pool.map(Visitor.close_tab, visitors))
    with suppress(AssertionError):
        wait_until(lambda: not server.kernels(), PATIENCE)
    delays = [1000 * delay for table in delays for delay in table]
    return {
        "visitors": kernels,
        "tables": len(TABLES),
        "cores": psutil.cpu_count(),
        "all_seated_s": round(arrival),
        "moves": sum(map(len, sent)),
        "median_ms": round(statistics.median(delays)),
        "p95_ms": round(statistics.quantiles(delays, n=20)[-1]),
        "max_ms": round(max(delays)),
        "total_mb": round(peak),
        "machine_mb": {"before the class": round(before), "at the peak": round(whole)},
        "lost_moves": sum(lost),
        "kernels_left": len(server.kernels()),
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        folder, port = Path(name), free_port()
        flags = ["serve", "--url", f"http://127.0.0.1:{port}", "--data-dir", name]
        with running(flags, folder, port) as server:
            print(json.dumps(main(server, folder), indent=2))
