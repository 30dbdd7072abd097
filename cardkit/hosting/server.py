"""Voila, with the lobby at `/`."""

import io
import logging
import os
import re
import webbrowser
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import Thread
from typing import Any

import segno
from rich.console import Console
from tornado.ioloop import IOLoop, PeriodicCallback
from traitlets.config import Config
from voila.app import Voila
from voila.voila_identity_provider import VoilaIdentityProvider

from cardkit.core.errors import CardkitError
from cardkit.core.words import quoted
from cardkit.hosting.gate import Gate, Kernels, ServerState
from cardkit.hosting.network import LOOPBACK, free_port, lan_addresses, pages_that_fit
from cardkit.rooms.register import end_idle_lesson
from cardkit.rooms.store import Store, StoreFailed
from cardkit.rooms.visitor import HEADER
from cardkit.things import FOLDER_VARIABLE, data_folder
from cardkit.ui.notebooks import served, shipped, use_our_jupyter_files

EVERYWHERE = "0.0.0.0"
USUAL_PORT = 8866
TOKEN_LETTERS = 12
TIDY_SECONDS = 30
IDLE_SECONDS = 10  # after which a browser's spare connections are closed
# What a page needs of Voila's routes. The others list folders, serve files, or log people in.
NEEDED = r"/api/kernels/|/voila/(templates|static|labextensions|api/themes|api/shutdown)/"


class Tokens(VoilaIdentityProvider):  # type: ignore[misc]
    def get_token(self, handler: Any) -> str:
        """Children type it, so capitals and spaces do not matter."""
        return "".join((super().get_token(handler) or "").lower().split())


class Server(Voila):  # type: ignore[misc]
    def init_handlers(self) -> list[Any]:
        page = {
            "template_paths": self.template_paths,
            "config": self.config,
            "voila_configuration": self.voila_configuration,
        }
        return [
            ("/(?:teacher)?", Gate, {**page, "notebook_path": "lobby.ipynb"}),
            (f"/voila/render/({'|'.join(map(re.escape, served()))})", Gate, page),
            *(route for route in super().init_handlers() if re.match(NEEDED, route[0])),
        ]

    def listen(self) -> None:
        self.app.listen = partial(self.app.listen, idle_connection_timeout=IDLE_SECONDS)
        # On Windows, Ctrl+C is noticed only when something else happens.
        PeriodicCallback(lambda: None, 250).start()
        super().listen()

    @property
    def display_url(self) -> str:
        return f"http://{LOOPBACK}:{self.port}/"


def _public(url: str) -> str:
    if not re.fullmatch(r"https?://[\w.\-\[\]:]+/?", url):
        raise CardkitError(
            f"--url is an address with no path, like https://cards.example.org, not {quoted(url)}."
        )
    return url.rstrip("/") + "/"


def _log_request(handler: Any) -> None:
    """Tornado's own line would hold the token."""
    if handler.get_status() >= 500:
        logging.getLogger("cardkit").warning("%d %s", handler.get_status(), handler.request.path)


def settings(port: int, lan: bool, url: str | None, store: Store, token: str) -> Config:
    return Config({
        "Voila": {
            "ip": EVERYWHERE if lan else LOOPBACK,
            "port": port,
            "port_retries": 0,
            "open_browser": False,
            "log_level": "ERROR",
            "root_dir": str(shipped()),
            # Voila would run a voila.py that happened to be in the working folder.
            "config_file_paths": [],
            "token": token,
            "identity_provider_class": Tokens,
            "cookie_secret": store.key("cookies").encode(),
            "tornado_settings": {
                "log_function": _log_request,
                # With no token, other host names are refused, which stops DNS rebinding.
                "allow_remote_access": bool(token),
                "allow_origin": url.rstrip("/") if url else "",
            },
        },
        "VoilaConfiguration": {
            "template": "cardkit",
            "allow_template_override": "NO",
            "allow_theme_override": "NO",
            "http_header_envs": [HEADER],
            "multi_kernel_manager_class": Kernels,
            "file_allowlist": [],
            "show_tracebacks": not token,
            "extension_allowlist": [
                "@jupyter-widgets/jupyterlab-manager",
                "@voila-dashboards/widgets-manager8",
                "anywidget",
            ],
        },
        # For a tab that went without saying so. An open table pings, so it is never idle.
        "MappingKernelManager": {"cull_idle_timeout": 120, "cull_interval": 30},
        # A restarted kernel would have no table in it. The page reloads instead.
        "KernelRestarter": {"restart_limit": 0},
    })  # fmt: skip


def serve(
    port: int | None,
    open_browser: bool,
    lan: bool,
    url: str | None,
    data_dir: Path | None,
    visitors: int,
    new_keys: bool,
) -> None:
    """Run until interrupted. With no port, take the first free one from 8866."""
    url = url and _public(url)
    addresses = lan_addresses() if lan and not url else []
    if lan and not (url or addresses):
        raise CardkitError("This computer is on no network. Join the Wi-Fi, and try again.")
    port = free_port(port, USUAL_PORT)
    folder = (data_dir or data_folder()).expanduser().resolve()
    if folder.is_relative_to(shipped().resolve()):
        raise CardkitError("The data cannot go among the notebooks that are served.")
    os.environ[FOLDER_VARIABLE] = str(folder)
    store = Store()
    if new_keys:
        store.run("DELETE FROM keys")
    _tidy(store)
    token = store.key("token", TOKEN_LETTERS) if lan or url else ""
    shared = ServerState(store.key("teacher"), token, pages_that_fit(visitors))
    use_our_jupyter_files()
    # Warnings would push the link and its QR code off the screen.
    logging.getLogger("tornado").setLevel(logging.ERROR)
    server = Server(config=settings(port, lan, url, store, token))
    server.initialize([])
    server.tornado_settings["shared"] = shared

    def announce() -> None:
        links = [url] if url else [f"http://{address}:{server.port}/" for address in addresses]
        links = [f"{link}?token={token}" for link in links]
        shared.link = next(iter(links), "")
        own = url if url and not lan else server.display_url
        if shared.most_visitors < visitors:
            print(
                f"This computer limits open connections, so {shared.most_visitors} pages can be "
                f"open at once, not {visitors}."
            )
        _print_links(links or [own], bool(token), f"{own}teacher?key={shared.teacher_key}")
        tidy = partial(IOLoop.current().run_in_executor, None, _tidy, store)
        PeriodicCallback(tidy, 1000 * TIDY_SECONDS).start()
        if open_browser:
            first = f"{server.display_url}{'teacher' if lan else ''}?key={shared.teacher_key}"
            Thread(target=webbrowser.open, args=(first,), daemon=True).start()

    IOLoop.current().add_callback(announce)
    server.start()


def _tidy(store: Store) -> None:
    with suppress(StoreFailed):  # The pages say so, and the next try may work.
        end_idle_lesson(store)
        store.scrub()


def _print_qr_code(link: str) -> None:
    code = io.StringIO()
    segno.make_qr(link).terminal(code, compact=True)
    # Its blocks are the light squares, so they must be white on black under any theme.
    console = Console(
        force_terminal=True,
        color_system="auto" if os.name == "nt" else "256",
        no_color=False,
        highlight=False,
    )
    console.print(code.getvalue(), style="color(231) on color(16)", end="", soft_wrap=True)


def _print_links(links: list[str], shared: bool, teacher: str) -> None:
    print(f"\nThe teacher's page (keep this link to yourself): {teacher}")
    if shared:
        _print_qr_code(links[0])
    print(f"{'Players open' if shared else 'Play at'}: {links[0]}")
    for other in links[1:]:
        print(
            f"If they cannot reach that, start again with: --lan --url {other.partition('/?')[0]}"
        )
    print("Press Ctrl+C to stop. Games are saved as they go.", flush=True)
