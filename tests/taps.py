"""Driving a table by the messages that its buttons send."""

import base64
import html
import re

from cardkit.ui.router import Message


def do(table, action, arg="", /, **form):
    message = Message(do=action, arg=arg, form=form, revision=page(table).revision)
    with table._lock:
        reply = table._router.answer(message)
        offered = set(re.findall(r'data-(?:do|live)="(\w+)"', table._html))
        unknown = {name for name in offered if not hasattr(page(table), f"do_{name}")}
    assert unknown <= {"theme", "copy", "speak"}, "A button has no action."
    return reply


def page(table):
    return table._router.page


def text(table):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", table._html)).split())


def lit(table):
    buttons = re.findall(r"<button[^>]*>", table._html)
    return {re.search(r'data-arg="(.*?)"', b)[1] for b in buttons if "ck-lit" in b}


def downloaded(table, what="", action="download", **form):
    return base64.b64decode(do(table, action, what, **form)["data"])


def tap(table, *labels):
    """On the default board: the last thing on the felt whose label starts so, for each in turn."""
    for label in labels:
        buttons = re.findall(r'<button[^>]*data-do="tap"[^>]*>', html.unescape(table._html))
        found = [one for one in buttons if re.search(rf'aria-label="{label}\b', one)]
        do(table, "tap", re.search(r'data-arg="(.*?)"', found[-1])[1])


def markup(table):
    """Without ids, which may hold any number by chance."""
    return re.sub(r"\b[0-9a-f]{16}\b", "", table._html)
