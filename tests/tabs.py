"""A browser's tab without a browser: it sends the router what the page's script would."""

import base64
import csv
import html
import io
import re
import zipfile

from gatherings import TEACHER

import cardkit
from cardkit import lessons
from cardkit.rooms.visitor import Visitor
from cardkit.ui.pages.lobby import LobbyPage
from cardkit.ui.platform import Platform
from cardkit.ui.router import Message, Router

SITE = "https://school.example/cards/"
BUTTON = r'<(?:button|a)\b([^>]*data-do="(\w+)"[^>]*)>(.*?)</(?:button|a)>'
TITLES = ["1. Adding to zero", "2. Locked spaces", "3. From cards to a story"]
LESSONS = {title: f"#lesson={title[0]}" for title in TITLES}


class Tab:
    """It has followed a link. With no `device`, it is on the static site."""

    def __init__(self, folder, device=None, address=""):
        self.folder = folder
        self.visitor = Visitor(device, shared=True) if isinstance(device, str) else device
        self.load(address)

    def load(self, address, owner=""):
        site = "" if self.visitor else SITE
        platform = Platform(self.folder, self.visitor, site, LESSONS)
        self.router = Router(platform, LobbyPage, lessons.LESSON_ROUTES)
        self.html = self.page.html()
        platform.redraw = lambda: setattr(self, "html", self.page.html())
        self.do("hello", address, owner=owner)

    def reload(self):
        address, owner = (self.attribute(f"data-{name}") for name in ("address", "owner"))
        self.load(address, owner)
        return self

    def attribute(self, name):
        return html.unescape(re.search(f'{name}="(.*?)"', self.html)[1])

    @property
    def page(self):
        return self.router.page

    @property
    def text(self):
        """What it shows, once it has caught up."""
        self.router.follow()
        return " ".join(html.unescape(re.sub(r"<[^>]+>", "", self.html)).split())

    def do(self, action, arg="", /, **form):
        revision = int(self.attribute("data-revision"))
        return self.router.answer(Message(do=action, arg=arg, form=form, revision=revision))

    def buttons(self):
        """The action and argument of each, by its words."""
        self.router.follow()
        found = re.findall(BUTTON, self.html, re.S)
        buttons = {}
        for marks, action, inside in found:
            label = re.search(r'aria-label="(.*?)"', marks)
            words = label[1] if label else re.sub(r"<small>.*</small>|<[^>]+>", "", inside)
            arg = re.search(r'data-arg="(.*?)"', marks)
            buttons[html.unescape(words).strip()] = action, html.unescape(arg[1]) if arg else ""
        return buttons

    def press(self, *labels):
        for label in labels:
            reply = self.do(*self.buttons()[label])
        return reply

    @property
    def story(self):
        return html.unescape(re.search(r"<textarea[^>]*>\n(.*?)</textarea>", self.html, re.S)[1])

    def write(self, words, **more):
        """Type in the story's box. Returns whether the page has acknowledged it."""
        about = html.unescape(re.search(r'type="hidden" name="about" value="(.*?)"', self.html)[1])
        return self.do("write", about=about, words=words, **more)["done"]

    def hand_in(self, **form):
        return base64.b64decode(self.do("hand_in", **form)["data"]).decode()


class Teacher(Tab):
    def __init__(self, folder, address="class="):
        super().__init__(folder, TEACHER, address)

    def open_class(self, name="5B", game="eins", tables="2"):
        self.do("goto", "class=")
        self.do("choose", game)
        self.do("open", name=name, tables=tables)
        return self

    @property
    def link(self):
        self.router.follow()
        return f"room={self.page.register.code}"

    def pupil(self, name, device=None):
        """A child whom the class does not know follows the link, and types a name."""
        tab = Tab(self.folder, device or f"{name}'s tablet", self.link)
        if "No, I am somebody else" in tab.buttons():
            tab.press("No, I am somebody else")
        tab.do("join", name=name)
        if "No, I am new" in tab.text:
            tab.do("enrol", name=name)
        return tab

    def id_of(self, name):
        self.router.follow()
        return next(str(one.id) for one in self.page.register.pupils if one.name == name)

    def archive(self):
        return zipfile.ZipFile(io.BytesIO(base64.b64decode(self.do("download")["data"])))

    def sheet(self, name):
        return list(csv.DictReader(io.StringIO(self.archive().read(name).decode("utf-8-sig"))))

    def stories(self):
        return sorted((row["name"], row["story"]) for row in self.sheet("stories.csv"))


def finish_game(tab):
    """Follow the hints to the end of the game at this tab."""
    while not tab.page.game.is_over:
        tab.do("carry_on")
        if 0 in tab.page.game.to_move:
            tab.do("move", str(cardkit.hint(tab.page.game, seat=0).move))
        else:
            tab.do("tick")
