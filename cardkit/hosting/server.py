"""Voila, with the lobby at `/`."""

import socket
from typing import Any

from traitlets.config import Config
from voila.app import Voila
from voila.tornado.handler import TornadoVoilaHandler

from cardkit.core.errors import CardkitError
from cardkit.hosting.notebooks import shipped, use_our_jupyter_files

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8866


class Server(Voila):  # type: ignore[misc]
    def init_handlers(self) -> list[Any]:
        lobby = {
            "notebook_path": "lobby.ipynb",
            "template_paths": self.template_paths,
            "config": self.config,
            "voila_configuration": self.voila_configuration,
        }
        return [("/", TornadoVoilaHandler, lobby), *super().init_handlers()]


def _set_xsrf_cookie(request: Any, notebook: Any, cwd: str) -> None:
    # Reading it sets the cookie, without which a closing tab cannot shut its kernel down.
    _ = request.xsrf_token


def serve(port: int | None, open_browser: bool) -> None:
    """Run until interrupted. With no port, take the first free one from 8866."""
    if port is not None:
        try:
            socket.create_server((LOOPBACK, port)).close()
        except OSError:
            raise CardkitError(f"Port {port} is in use, or not allowed. Try another.") from None
    use_our_jupyter_files()
    config = {
        "Voila": {
            "ip": LOOPBACK,
            "port": port or USUAL_PORT,
            "port_retries": 0 if port else 50,
            "open_browser": open_browser,
            "root_dir": str(shipped()),
            # Voila would run a voila.py that happened to be in the working folder.
            "config_file_paths": [],
            # Refuses other host names, so that a web page cannot reach us by DNS rebinding.
            "tornado_settings": {"allow_remote_access": False},
        },
        "VoilaConfiguration": {
            "template": "cardkit",
            "allow_template_override": "NO",
            "allow_theme_override": "NO",
            "prelaunch_hook": _set_xsrf_cookie,
            "file_allowlist": [],
            "show_tracebacks": True,
            "extension_allowlist": [
                "@jupyter-widgets/jupyterlab-manager",
                "@voila-dashboards/widgets-manager8",
                "anywidget",
            ],
        },
        # For a tab that went without saying so. An open table pings, so it is never idle.
        "MappingKernelManager": {"cull_idle_timeout": 120, "cull_interval": 30},
    }
    server = Server(config=Config(config))
    server.initialize([])
    server.start()
