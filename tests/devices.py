"""A visitor without a browser: cookies, pages, and the websocket to a kernel."""

import json
import re
import uuid
from http.cookiejar import CookieJar
from urllib.error import HTTPError
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from websocket import create_connection


class Device:
    def __init__(self):
        self.cookies = CookieJar()
        self.opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(self.cookies))

    def get(self, url, **request):
        try:
            with self.opener.open(Request(url, **request)) as answer:
                return answer.status, answer.read().decode(errors="replace")
        except HTTPError as error:
            return error.code, error.read().decode()

    def connect(self, url, page):
        self.url, self.kernel = url, re.search(r'"kernelId": "(.*?)"', page)[1]
        self.socket = create_connection(
            f"{url.replace('http', 'ws')}/api/kernels/{self.kernel}/channels",
            timeout=120,
            cookie="; ".join(f"{cookie.name}={cookie.value}" for cookie in self.cookies),
            http_no_proxy=["127.0.0.1"],
            skip_utf8_validation=True,
        )

    def send(self, kind, content):
        header = {"msg_id": f"{kind} {uuid.uuid4()}", "msg_type": kind, "version": "5.3"}
        message = {"header": {**header, "session": ""}, "parent_header": {}, "metadata": {}}
        self.socket.send(json.dumps({**message, "content": content, "channel": "shell"}))

    def receive(self):
        return json.loads(self.socket.recv() or "null")

    def close_tab(self):
        """What Voila's page does as it goes."""
        xsrf = next(cookie.value for cookie in self.cookies if cookie.name == "_xsrf")
        self.socket.abort()
        address = f"{self.url}/voila/api/shutdown/{self.kernel}"
        self.get(address, data=b"", headers={"X-XSRFToken": xsrf})
