"""The static site, from a plain file server under a prefix."""

import gzip
import json
import shutil
from io import BytesIO
from pathlib import Path
from urllib.parse import urldefrag

import openpyxl
import pdfplumber
import pytest
from clicks import (
    PHONE,
    answered,
    button,
    changing,
    fits_the_screen,
    follow_the_hint,
    new_context,
    press,
    put_on_table,
    quicken,
    take_turn,
    upload,
)
from playwright.sync_api import expect
from servers import chromium
from sites import PREFIX, build, built_once, hosted

import cardkit
from cardkit.core.piles import piles_of
from cardkit.core.saving import to_bytes
from cardkit.puzzles import kinds
from cardkit.puzzles.base import LEVELS
from cardkit.ui.pages.lobby import LobbyPage
from cardkit.ui.platform import Platform
from cardkit.ui.router import Router

pytestmark = pytest.mark.slow
EXAMPLES = Path(__file__).parents[2] / "notebooks" / "examples" / "games.py"
EINS = {"hands": [["+7S", "-7H", "+3H"], ["-2S", "+9C"]], "top": "+7D", "stock": ["+1C", "+2C"]}
CARDS = [f"awesome,Part <b>{n}</b>" for n in range(20)] + [f"idea,Tūī {n}" for n in range(50)]


@pytest.fixture(scope="module")
def plain(browser, tmp_path_factory):
    return built_once(tmp_path_factory, "site")


@pytest.fixture
def host(plain):
    with hosted(plain) as started:
        yield started


@pytest.fixture
def device(browser):
    """Makes a browser's page, and fails the test if it throws or asks anything of another host."""
    contexts, faults = [], []

    def new_page(**settings):
        contexts.append(context := new_context(browser, **settings))
        local = ("http://127.0.0.1:", "data:", "blob:", "file:")
        context.on("request", lambda r: r.url.startswith(local) or faults.append(r.url))
        context.on("weberror", lambda error: faults.append(error.error))
        context.set_default_timeout(90_000)
        return context.new_page()

    yield new_page
    for context in contexts:
        context.close()
    assert faults == []


def arrive(page, url=None):
    page.goto(url) if url else page.reload()
    page.wait_for_selector("#status", state="hidden")
    answered(page)
    return page


def carry_on(page):
    """As the same person, if the page asks."""
    if (choices := page.locator("[data-do=carry_on].ck-recent")).count():
        changing(page, choices.first.click)
    return page


def ready(page, url=None):
    return carry_on(arrive(page, url))


def go(page, address):
    changing(page, lambda: page.evaluate("(address) => (location.hash = address)", address))
    carry_on(page)


def saved(page):
    """Wait until the latest tap has been stored: the worker takes messages in turn."""
    go(page, "things")
    changing(page, page.go_back)


def kept_offline(page):
    page.wait_for_function("navigator.serviceWorker.controller")


def caught(page, name):
    with page.expect_download() as download:
        press(page, name)
    return download.value.path()


def record(page):
    press(page, "Save")
    path = caught(page, "Download this game")
    press(page, "Close")
    return cardkit.load(path)


def play_minus_seven(page):
    page.get_by_label("minus 7 of hearts").click()
    changing(page, page.locator(".ck-discards.ck-lit").click)


def test_the_lobby_comes_first_and_the_latest_early_tap_is_kept(plain, host, device):
    host.let_through.clear()
    page = device()
    page.goto(host.url)
    expect(page.get_by_role("progressbar")).to_be_visible()
    button(page, "Play Absolute").click()
    button(page, "Play Eins").click()
    expect(page.get_by_text("It will open in a moment")).to_be_visible()
    host.lacks = ("offline.js", ".zip")  # A game must need none of these.
    host.let_through.set()
    page.wait_for_selector(".ck-steps")
    expect(page.locator("h1")).to_have_text("Eins")
    assert take_turn(page)
    needed = {path.removeprefix(PREFIX) or "index.html" for path in host.asked}
    assert not any(name.endswith(".zip") for name in needed)
    assert sum(len(gzip.compress((plain / name).read_bytes())) for name in needed) < 8e6
    page.go_back()
    expect(page.get_by_text("Back to Eins")).to_be_visible()


@pytest.mark.parametrize(
    ("name", "rules", "turn"),
    [
        ("cqns", {"variants": "small_board"}, take_turn),
        ("eins", {"variants": "draw_two", "hand_size": 4}, take_turn),
        ("absolute", {"rounds": 1, "hand_size": 6, "sets_to_go_out": 1}, follow_the_hint),
        ("awesome", {"awesome_each": 2}, follow_the_hint),
    ],
)
def test_a_whole_game_from_a_link_opens_in_python(host, device, name, rules, turn):
    words = "".join(f"&{key}={value}" for key, value in rules.items())
    page = ready(device(**PHONE), f"{host.url}#play={name}&players=3&seed=3{words}")
    quicken(page)
    while turn(page):
        assert fits_the_screen(page)
    game, dealt = record(page), cardkit.new_game(name, 3, seed=3, **rules)
    assert game.is_over and game.rules == dealt.rules
    game.go_to(0)
    assert piles_of(game.engine) == piles_of(dealt.engine)
    expect(page.locator(".ck-graph svg")).to_have_count(int(name == "cqns"))
    if name == "cqns":
        press(page, "Where did it turn?")
        expect(page.get_by_role("heading", name="Where did it turn?")).to_be_visible(timeout=30_000)


def test_a_record_from_python_opens_and_a_moment_goes_to_another_device(host, device):
    game = cardkit.play_out(cardkit.new_game("absolute", 3, seed=5, names=["Ana", "Bo", "Cy"]))
    page = ready(device(), host.url)
    changing(page, lambda: upload(page, to_bytes(game)))
    expect(page.locator(".ck-ending")).to_contain_text(game.names[game.winners[0]])
    put_on_table(page, cardkit.new_game("eins", position=EINS), ["human", "human"])
    page.locator(".ck-curtain button").click()
    play_minus_seven(page)
    press(page, "Save")
    expect(page.get_by_text("A link reveals every hand")).to_be_visible()
    link = page.get_by_role("textbox", name="A link to this moment").input_value()
    other = ready(device(), link)
    expect(other.locator(".ck-log")).to_contain_text("Player 1 played −7♥")
    assert not any("moment" in path for path in host.asked)
    go(other, urldefrag(link).fragment[:-9])
    expect(other.locator(".ck-toast")).to_contain_text("has been cut short")
    go(other, "lab=")
    expect(other.locator(".ck-toast")).to_contain_text("That page needs a server")


def test_a_puzzle_or_a_guide_is_the_same_as_in_python(host, device, tmp_path):
    page, router = ready(device(), host.url), Router(Platform(tmp_path), LobbyPage)
    addresses = [f"learn={name}" for name in ("cqns", "eins", "absolute", "awesome")]
    addresses += [
        f"puzzle={k}&level={n}&seed={s}" for k in kinds() for n in LEVELS for s in (1, 77)
    ]
    same = """(html) => {
      const theirs = new DOMParser().parseFromString(html, "text/html");
      const labels = (root) => [...root.querySelectorAll(".ck-felt *")].map((e) => e.ariaLabel);
      const text = (root) => root.querySelector(".ck-felt").textContent;
      return [document, theirs].map((root) => [text(root), labels(root)]);
    }"""
    for address in addresses:
        go(page, address)
        router.go(address)
        ours, theirs = page.evaluate(same, router.page.html())
        assert ours == theirs, address


def test_a_lesson_is_kept_over_a_reload_and_handed_in(host, device):
    page = device(**PHONE)
    page.add_init_script("window.print = () => (window.printed = window === top)")
    ready(page, host.url).get_by_role("link", name="3. From cards to a story").click()
    story = "The llama <i>lost</i> its clipboard."
    page.locator("textarea").fill(story)
    choice = page.locator(".ck-exercise button").first
    choice.click()
    expect(page.locator(".ck-exercise .ck-notice")).to_have_count(1)
    saved(page)
    ready(page)
    expect(page.locator("textarea")).to_have_value(story)
    expect(page.locator(".ck-chosen")).to_have_count(1)
    assert fits_the_screen(page) and page.url.endswith("#lesson=3")
    expect(page).to_have_title("From cards to a story · cardkit")
    changing(page, lambda: press(page, "Play Ultimate Awesome"))
    changing(page, page.go_back)
    expect(page.get_by_role("button", name="Play Ultimate Awesome")).to_be_in_viewport()
    page.get_by_label("Your name").fill("Zoë")
    handed_in = caught(page, "Download my answers").read_text(encoding="utf-8")
    assert "Zoë" in handed_in and "llama &lt;i&gt;lost" in handed_in
    press(page, "Print them")
    page.wait_for_function("window.printed")
    with pdfplumber.open(BytesIO(page.pdf())) as pdf:
        printed = " ".join(sheet.extract_text() for sheet in pdf.pages)
    assert story in printed and "Zoë" in printed and choice.inner_text() in printed
    assert "Download my answers" not in printed


def test_a_second_child_is_asked_and_both_childrens_work_is_kept(host, device):
    page, link = device(**PHONE), f"{host.url}#lesson=3"
    page.add_init_script("navigator.storage.persist = async () => (window.asked = true)")
    arrive(page, link)
    assert not page.evaluate("window.asked")
    page.get_by_label("Whose work is this?").fill("Ana")
    press(page, "That is me")
    page.locator("textarea").fill("A llama")
    expect(page.locator(".ck-homework")).to_contain_text("A llama")
    page.wait_for_function("window.asked")
    expect(arrive(page).locator("textarea")).to_have_value("A llama")
    page.goto(link)  # The same link, in the same tab.
    expect(page.get_by_role("heading", name="Carry on as Ana, or somebody")).to_be_visible()
    carry_on(page)

    second = arrive(page.context.new_page(), link)
    second.get_by_label("Your name").fill("Bo")
    press(second, "Start")
    expect(second.locator(".ck-owner")).to_contain_text("Bo's work")
    expect(second.locator("textarea")).to_have_value("")
    second.locator("textarea").fill("A dragon")
    expect(second.locator(".ck-homework")).to_contain_text("A dragon")
    assert "A llama" not in caught(second, "Download my answers").read_text(encoding="utf-8")
    page.evaluate("dispatchEvent(new Event('focus'))")
    page.get_by_role("button", name="Carry on as Ana").click()
    expect(page.locator("textarea")).to_have_value("A llama")
    arrive(second).get_by_role("button", name="Carry on as Bo").click()
    expect(second.locator("textarea")).to_have_value("A dragon")


def test_a_lessons_game_and_a_puzzle_are_handed_in(host, device):
    page = arrive(device(**PHONE), f"{host.url}#lesson=3")
    changing(page, lambda: press(page, "Play Ultimate Awesome"))
    quicken(page)
    arrive(page)
    while follow_the_hint(page):
        pass
    page.locator("textarea").fill("A llama")
    press(page, "Back to From cards to a story")
    expect(page.locator(".ck-homework")).to_contain_text("A llama")
    go(page, "puzzle=mistake&seed=7")
    press(page, "Download my answers")
    expect(page.get_by_label("Your name")).to_be_focused()
    page.get_by_label("Your name").fill("Eve")
    assert "Easy 7" in caught(page, "Download my answers").read_text(encoding="utf-8")
    assert fits_the_screen(page)


def test_the_storage_of_a_release_opens(host, device):
    page = device()
    page.goto(f"{host.url}licences.txt")
    fill = """([name, files]) => new Promise((done) => {
      const opening = indexedDB.open(name, 1);
      opening.onupgradeneeded = () => {
        const store = opening.result.createObjectStore("files");
        for (const file in files) store.put(new TextEncoder().encode(files[file]), file);
        store.put(0.5, ".stamp");
      };
      opening.onsuccess = () => done(opening.result.close());
    })"""
    stored = json.loads((EXAMPLES.parents[2] / "tests/samples/site-v1.storage").read_bytes())
    page.evaluate(fill, [f"cardkit {PREFIX}", stored])
    arrive(page, f"{host.url}#lesson=3").get_by_role("button", name="Carry on as Zoë").click()
    expect(page.locator("textarea")).to_have_value("Zoë's llama lost its clipboard.")


def test_after_one_visit_all_of_it_works_offline(host, device):
    page = ready(device(), host.url)
    kept_offline(page)
    host.down = True
    go(page, "lesson=2")  # It needs networkx, which this tab has not fetched.
    expect(page.get_by_text("A table is a graph")).to_be_visible()
    other = ready(
        page.context.new_page(), f"{host.url}index.html?from=mail#play=eins&seed=2&hand_size=3"
    )
    quicken(other)
    while take_turn(other):
        pass
    assert record(other).winners
    go(other, "play=awesome")
    press(other, "Deck")
    workbook = caught(other, "Download a template").read_bytes()
    assert openpyxl.load_workbook(BytesIO(workbook)).active.max_row > 6
    other.locator("[data-do=deck_file]").set_input_files(
        {"name": "deck.xlsx", "mimeType": "text/plain", "buffer": workbook}
    )
    expect(other.get_by_text("Preview: 3 Awesome cards and 6 Idea cards")).to_be_visible()
    go(other, "")
    link = other.get_by_role("link", name="Cards and rules of Eins, A4")
    assert link.evaluate("(a) => fetch(a.href).then((file) => file.text())").startswith("%PDF")


def test_two_tabs_keep_each_others_things(host, device):
    first = ready(device(), host.url)
    second = ready(first.context.new_page(), host.url)
    for page, name in ((first, "Ana"), (second, "Bo")):
        put_on_table(page, cardkit.new_game("eins", position=EINS, names=[name, "Cy"]))
        play_minus_seven(page)
        saved(page)
    go(first, "things")
    expect(first.locator(".ck-thing")).to_have_count(2)
    first.on("dialog", lambda dialog: dialog.accept())
    first.locator(".ck-thing", has_text="Ana").get_by_role("button", name="Delete").click()
    expect(first.locator(".ck-thing")).to_have_count(1)
    go(first, "")
    expect(ready(second).locator(".ck-log")).to_contain_text("Bo played −7♥")
    go(second, "things")
    expect(second.locator(".ck-thing")).to_have_count(1)


def test_a_new_build_with_a_prototype_and_a_deck_replaces_the_old(
    plain, device, tmp_path, own_games
):
    folder, deck = shutil.copytree(plain, tmp_path / "site"), tmp_path / "Room 4.csv"
    deck.write_text("\n".join(["type,text", *CARDS]), encoding="utf-8")
    (tmp_path / "beside.py").write_text("from statistics import median\nSIZE = median([1, 2, 3])")
    (tmp_path / "mine.py").write_text(
        "import cardkit\nclass Pair(cardkit.EinsRules):\n"
        "    def warnings(self):\n        import beside, colorsys\n"
        "        return [f'{beside.SIZE} and {colorsys.ONE_THIRD:.2f}'] * (self.hand_size == 2)"
    )
    (folder / "CNAME").write_text("ours")
    with hosted(folder) as host:
        page = ready(device(), host.url)
        put_on_table(page, cardkit.new_game("eins", position=EINS))
        play_minus_seven(page)
        kept_offline(page)
        page.evaluate("() => { navigator.serviceWorker.oncontrollerchange = () => (taken = 1) }")
        old_tab, page = page, ready(page.context.new_page(), page.url)
        done = build(folder, "--load", EXAMPLES, "--load", tmp_path / "mine.py", "--deck", deck)
        assert "games.py, beside.py, mine.py and Room 4.csv" in done.stdout, done.stderr
        assert (folder / "CNAME").exists() and len(list(folder.glob("app/*cardkit*"))) == 1
        expect(ready(page).locator(".ck-log")).to_contain_text("Player 1 played −7♥")
        old_tab.wait_for_function("window.taken")
        host.down = True
        (old,) = plain.glob("app/*cardkit.bundle")
        assert old_tab.evaluate(f"fetch('app/{old.name}').then((file) => file.ok)")
        go(ready(page), "")
    expect(page.get_by_text("With your deck: Room 4")).to_be_visible()
    changing(page, lambda: press(page, "Play Ultimate Awesome"))
    expect(page.locator(".ck-felt")).to_contain_text("Part <b>")
    go(page, "play=eins&variants=pair&hand_size=2")
    expect(page.get_by_text("Warning: 2 and 0.33")).to_be_visible()
    go(page, "play=goofspiel&seed=1")
    press(page, "Hint")
    changing(page, page.locator(".ck-hinted").first.click)
    cardkit.load_code(EXAMPLES)
    game = record(page)
    assert game.history and game.surprise == ""
    with pdfplumber.open(folder / "print" / "awesome-a4.pdf") as pdf:
        assert "Tūī 49" in " ".join(sheet.extract_text() for sheet in pdf.pages)
    assert (folder / "print" / "hearts-letter.pdf").exists()
    for file in filter(Path.is_file, folder.rglob("*")):
        data = gzip.decompress(file.read_bytes()) if file.suffix == ".bundle" else file.read_bytes()
        assert not any(str(path).encode() in data for path in (tmp_path, EXAMPLES.parents[2]))


def test_the_build_names_a_library_that_a_browser_lacks(tmp_path):
    code = "import cardkit, numpy\nclass Calm(cardkit.Bot):\n    def choose(self, view, moves): ..."
    (tmp_path / "mine.py").write_text(code)
    done = build(tmp_path / "site", "--load", tmp_path / "mine.py")
    assert done.returncode == 1 and "mine.py" in done.stderr and "'numpy'" in done.stderr
    assert "micropip" not in done.stderr and not (tmp_path / "site").exists()


def test_every_link_resolves_and_it_can_be_installed(plain, host, device, browser):
    page, links = ready(device(), host.url), set()
    every = "[...document.querySelectorAll('[href], [src]')].map((e) => e.href ?? e.src)"
    pages = [link for link in page.evaluate(every) if "#" in link]
    assert len(pages) == 6
    for link in [*pages, *(f"#puzzle=sets&level={level}" for level in LEVELS), "#"]:
        go(page, urldefrag(link).fragment)
        expect(page.locator(".ck-toast")).to_have_count(0)
        assert link == "#" or page.locator(".ck-reading .ck-prose *, .ck-puzzle").count()
        links |= set(page.evaluate(every))
    manifest = json.loads((plain / "manifest.json").read_bytes())
    links |= {host.url + icon["src"] for icon in manifest["icons"]}
    assert all(link.startswith(host.url) and page.request.get(link).ok for link in links)
    assert {host.url + f"print/{pdf.name}" for pdf in plain.glob("print/*")} < links
    assert len(list(plain.glob("print/*"))) == 2 * (4 + 3)
    licences = (plain / "licences.txt").read_text(encoding="utf-8")
    for words in ("Mozilla Public License", "PYTHON SOFTWARE FOUNDATION", "Pydantic", "Pallets"):
        assert words in licences
    assert all(len(one) > 500 for one in licences.split(f"\n{'=' * 78}\n"))
    # The headless shell would find no fault with any page.
    with browser.browser_type.launch(executable_path=chromium()) as whole:
        page = ready(whole.new_page(), host.url)
        told = page.context.new_cdp_session(page).send("Page.getInstallabilityErrors")
    assert {error["errorId"] for error in told["installabilityErrors"]} <= {"in-incognito"}


def test_an_old_browser_and_a_folder_are_told_why_nothing_starts(plain, host, device):
    page = device()
    page.goto((plain / "index.html").as_uri())
    expect(page.get_by_text("cannot run from a folder")).to_be_visible()
    page.add_init_script("delete WebAssembly.Tag")
    page.goto(host.url)
    expect(page.get_by_text("This browser is too old")).to_be_visible()
    assert not any("app/" in path for path in host.asked)


def test_a_failed_download_is_told_and_tried_again_with_the_same_link(host, device):
    page = device()
    for host.lacks in ("worker.js", "pyodide.asm.js", ".wasm", "cardkit.bundle"):
        page.goto("about:blank")
        page.goto(f"{host.url}#puzzle=sets&level=2&seed=9")
        expect(page.get_by_text("could not be downloaded")).to_be_visible()
    host.lacks = ("offline.js", "lessons.zip")
    button(page, "Try again").click()
    expect(page.locator(".ck-progress")).to_have_text("Medium 9", timeout=90_000)
    go(page, "lesson=2")
    expect(page.locator(".ck-toast")).to_contain_text("one more download, which failed")
    host.lacks = ()
    go(page, "lesson=2")
    expect(page.get_by_text("A table is a graph")).to_be_visible()


def test_blocked_storage_is_told_and_the_games_go_on(plain, host, device):
    page = device(service_workers="block")
    blocked = 'indexedDB.open = () => { throw new DOMException("No", "SecurityError"); };\n'
    script = blocked + next(plain.glob("app/*worker.js")).read_text(encoding="utf-8")
    page.route("**/*worker.js", lambda r: r.fulfill(body=script, content_type="text/javascript"))
    ready(page, host.url)
    expect(page.get_by_text("not letting the site save anything")).to_be_visible()
    put_on_table(page, cardkit.new_game("eins", position=EINS))
    play_minus_seven(page)
    assert str(record(page).history[0].move) == "play -7H"
    leaving = "dispatchEvent(new Event('beforeunload', { cancelable: true }))"
    assert page.evaluate(leaving) is False
