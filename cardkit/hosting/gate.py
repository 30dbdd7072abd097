"""The pages' handler: who is asking, and whether there is room for them."""

import asyncio
import hashlib
import json
import re
import secrets
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

import zmq
from jupyter_server.auth.decorator import allow_unauthenticated
from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager
from tornado.web import HTTPError
from voila.tornado.handler import TornadoVoilaHandler

from cardkit.markup import render
from cardkit.rooms import limits
from cardkit.rooms.visitor import HEADER, VARIABLE, Visitor

DEVICE_COOKIE, TEACHER_COOKIE = "cardkit-device", "cardkit-teacher"
# When a whole class arrives at once, the first get their page soon instead of all late.
STARTING_AT_ONCE = 4
COOKIE_SECONDS = 400 * 86_400  # the longest that browsers allow


@dataclass
class ServerState:
    """What all of one server's pages share."""

    teacher_key: str
    token: str  # empty when only this computer can reach the server
    most_visitors: int
    link: str = ""
    admitting: asyncio.Lock = field(default_factory=asyncio.Lock)
    queue: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(STARTING_AT_ONCE))


class Kernels(AsyncMappingKernelManager):
    """Knows whose each kernel is."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)  # type: ignore[no-untyped-call]
        self.devices: dict[str, str] = {}
        self.pushed_out: deque[str] = deque(maxlen=1000)
        self.context.set(zmq.MAX_SOCKETS, 16_384)  # The usual 1,023 are too few for 200 pages.

    async def start_kernel(self, **how: Any) -> str:  # type: ignore[override]
        kernel: str = await super().start_kernel(**how)
        self.devices = {known: device for known, device in self.devices.items() if known in self}
        self.devices[kernel] = json.loads(how["env"][VARIABLE])[0]
        return kernel

    async def end(self, kernel: str) -> None:
        with suppress(HTTPError):  # Its own page has just ended it.
            await self.shutdown_kernel(kernel, now=True)  # type: ignore[no-untyped-call]

    def kernel_model(self, kernel_id: str) -> Any:
        # A page reloads at a 404. One that was pushed out would then push out the next.
        if kernel_id in self.pushed_out:
            raise HTTPError(410)
        return super().kernel_model(kernel_id)  # type: ignore[no-untyped-call]

    def of(self, device: str) -> list[str]:
        """The oldest first."""
        return [known for known, owner in self.devices.items() if owner == device and known in self]


def _in_the_lobby(notebook: str) -> str:
    """The lobby's address for what a notebook shows."""
    name = notebook.removesuffix(".ipynb")
    if name.startswith("lesson-"):
        return f"lesson={name.split('-')[1]}"
    return "lab=" if name == "lab" else f"play={name}"


class Gate(TornadoVoilaHandler):  # type: ignore[misc]
    gone = False  # whether the browser has stopped waiting for this page

    def on_connection_close(self) -> None:
        self.gone = True

    def log_exception(self, kind: Any, error: BaseException | None, trace: Any) -> None:
        if isinstance(error, OSError):  # the computer's fault, so a traceback would not help
            self.log.error("A page could not be started: %s.", error.strerror)
        else:
            super().log_exception(kind, error, trace)

    def write_error(self, status_code: int, **details: Any) -> None:
        self._turn_away(status_code, "failed")

    @property
    def shared(self) -> ServerState:
        shared: ServerState = self.settings["shared"]
        return shared

    @allow_unauthenticated  # It checks for itself, to answer in words that a child can act on.
    async def get(self, path: str | None = None) -> None:
        # Under "no-referrer", Firefox and Safari name no origin as they leave, and are refused.
        self.set_header("Referrer-Policy", "same-origin")
        self.set_header("Cache-Control", "no-store")
        if self._is_key(self.get_argument("key", "")):
            return self._welcome_teacher()
        teacher = self._is_key(self.get_cookie(TEACHER_COOKIE, ""))
        if not self.current_user:
            return self._turn_away(403, "token")
        if self.request.path == "/teacher":
            if not teacher:
                return self._turn_away(403, "teacher")
            self.request.query = urlencode({n: self.get_argument(n, "") for n in ("class", "view")})
        link = self.shared.link or f"http://{self.request.host}/"
        visitor = Visitor(
            self._device(), self.request.remote_ip, teacher, link, bool(self.shared.token)
        )
        # Guests share their browsers, and only the lobby's pages ask who is there.
        if visitor.guest and path and path != "lobby.ipynb":
            self.redirect(f"/?{_in_the_lobby(path)}")
            return
        # Voila hands this header to the kernel. Whatever the browser sent under its name is lost.
        self.request.headers[HEADER] = json.dumps(visitor)
        # Reading it sets the cookie, without which a closing tab cannot end its kernel.
        _ = self.xsrf_token
        async with self.shared.queue:
            if not self.gone:
                await self._send_page(visitor, path)

    async def _send_page(self, visitor: Visitor, path: str | None) -> None:
        page = self.get_generator(path=path)
        async with self.shared.admitting:
            if not await self._make_room(visitor):
                self.set_header("Retry-After", "30")
                return self._turn_away(503, "full")
            # By the first piece of the page, its kernel is counted.
            self.write(await anext(page))
            newest = self.kernel_manager.of(visitor.device)[-1]
        async for html in page:
            self.write(html)
            self.flush()
        if self.gone:
            await self.kernel_manager.end(newest)

    def _is_key(self, given: str) -> bool:
        return secrets.compare_digest(given.encode(), self.shared.teacher_key.encode())

    def _keep(self, name: str, value: str) -> None:
        secure = self.shared.link.startswith("https:")
        # An age, unlike a date, does not depend on this computer's clock.
        self.set_cookie(
            name, value, max_age=COOKIE_SECONDS, httponly=True, samesite="Lax", secure=secure
        )

    def _welcome_teacher(self) -> None:
        """The key moves into a cookie, so that a projector does not show it."""
        self._keep(TEACHER_COOKIE, self.shared.teacher_key)
        provider = self.identity_provider
        provider.set_login_cookie(self, provider.generate_anonymous_user(self))
        self.redirect("/teacher" if self.request.path == "/teacher" else "/")

    def _device(self) -> str:
        secret = self.get_cookie(DEVICE_COOKIE, "")
        if not re.fullmatch(r"[0-9a-f]{32}", secret):
            secret = secrets.token_hex(16)
        self._keep(DEVICE_COOKIE, secret)
        return hashlib.sha256(secret.encode()).hexdigest()[:32]

    async def _make_room(self, visitor: Visitor) -> bool:
        kernels: Kernels = self.kernel_manager
        full, own = len(kernels) >= self.shared.most_visitors, kernels.of(visitor.device)
        # A phone that slept never said goodbye, so its old kernel makes way for its new one.
        if own and (len(own) >= limits.TABS_PER_DEVICE or (full and not visitor.teacher)):
            kernels.pushed_out.append(own[0])
            await kernels.end(own[0])
            return True
        return visitor.teacher or not full

    def _turn_away(self, status: int, why: str) -> None:
        self.set_status(status)
        asked = {name: self.get_argument(name, "") for name in ("room", "token")}
        self.finish(render("gate.html", why=why, most=self.shared.most_visitors, **asked))
