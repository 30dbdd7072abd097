"""A class does a lesson, a vote and a game, across a killed kernel and a restart."""

import csv
import re
import zipfile
from urllib.parse import urljoin

import pytest
from clicks import PHONE, answered, changing, fits_the_screen, press
from playwright.sync_api import expect
from servers import free_port

from .test_access import serious
from .test_rooms import moving, school

pytestmark = pytest.mark.slow


def view(teacher, name):
    teacher.get_by_role("group", name="Views").get_by_role("button", name=name).click()
    answered(teacher)


def downloaded(page, button):
    with page.expect_download() as caught:
        press(page, button)
    assert caught.value.suggested_filename.startswith("5B-")
    return caught.value.path()


def test_a_lesson_a_vote_and_a_game(visit, tmp_path):
    port, frames = free_port(), []
    with school(tmp_path, port) as server:
        teacher = visit(server.teacher)
        teacher.on("dialog", lambda question: question.accept())
        assert "key" not in teacher.url
        teacher.get_by_label("Class", exact=True).fill("5B")
        teacher.get_by_label("Tables", exact=True).fill("2")
        press(teacher, "Open the tables")
        code, older = teacher.locator(".ck-code").text_content(), server.kernels()
        pupils = ana, _ = [visit(server.link, frames=f, **PHONE) for f in (frames, None)]
        expect(ana.get_by_role("button", name="Teacher's page")).to_have_count(0)
        for page, name in zip(pupils, ("Ana", "Bo"), strict=True):
            page.get_by_label("Got a room code?").fill(code.lower())
            press(page, "Join")
            page.get_by_label("Your name").fill(name)
            press(page, "Join")
            expect(page.get_by_text("You are in.", exact=True)).to_be_visible()
        expect(teacher.get_by_label("Table 1", exact=True)).to_contain_text("Bo")

        teacher.get_by_label("Send the class to").select_option("lesson=1")
        press(teacher, "Send")
        for page, answer in zip(pupils, ("-3", "8642"), strict=True):
            question = page.get_by_role("region", name="What do these cards add up to?")
            question.get_by_label("Your answer").fill(answer)
            question.get_by_role("button", name="Check").tap()
        expect(teacher.locator(".ck-work")).to_contain_text("8642 (by 1)")
        assert serious(teacher) == serious(ana) == [] and fits_the_screen(ana)

        screen = teacher.context.new_page()
        screen.goto(urljoin(teacher.url, "/voila/render/cqns.ipynb"))
        for button in ("Projector view", "Suggest three", "Ask the class"):
            press(screen, button)
        for page in pupils:
            page.locator("[data-do=vote][data-arg=B]").tap()
        press(screen, "Tally: 2 of 2 voted")
        screen.get_by_role("button", name="2 votes").click()
        expect(ana.locator(".ck-right")).to_be_visible()
        screen.goto("about:blank")

        view(teacher, "Tables")
        press(teacher, "Deal at every table")
        press(ana, "Hint")
        ana.wait_for_selector(".ck-hint")
        moving(ana, ana.locator(".ck-lit").first)
        for _ in range(2):
            teacher.get_by_role("button", name="Pause all").click(force=True)
            expect(ana.locator(".ck-cover")).to_contain_text("Paused")
        felt = ana.locator(".ck-felt").text_content()
        # A message's id or time may hold those digits by chance.
        answer = r"(?<![0-9a-f.-])8642(?![0-9a-f-])"
        assert not any(re.search(answer, str(frame)) for frame in frames)
        with ana.expect_event("load", timeout=90_000):
            min(set(server.kernels()) - set(older), key=lambda one: one.create_time()).kill()
        expect(ana.locator(".ck-felt")).to_have_text(felt)
        for page in (teacher, *pupils):
            page.evaluate("window.stale = true")
    with school(tmp_path, port):
        for page in (teacher, *pupils):
            back = "!window.stale && document.querySelector('.ck-page')"
            page.wait_for_function(back, timeout=90_000)
        expect(ana.locator(".ck-felt")).to_have_text(felt)
        changing(ana, lambda: press(teacher, "Ring the bell"))
        expect(ana.locator(".ck-headline")).to_have_text("Time is up")
        scores = teacher.get_by_label("Table 1", exact=True).locator(".ck-score").all_inner_texts()

        view(teacher, "Work")
        press(teacher, "Adding to zero")
        expect(teacher.locator(".ck-work")).to_contain_text("8642")
        shown = [
            row.locator("> *").all_inner_texts() for row in teacher.locator(".ck-work tr").all()
        ]
        with downloaded(teacher, "Download this grid").open(encoding="utf-8-sig") as file:
            assert [*csv.reader(file)][1:] == shown[1:]
        view(teacher, "Results")
        expect(teacher.locator(".ck-results td:nth-child(9)")).to_have_text(scores)
        archive = zipfile.ZipFile(downloaded(teacher, "Download results, work and records"))
        rows = [*csv.DictReader(archive.read("results.csv").decode("utf-8-sig").splitlines())]
        assert [row["score"] for row in rows] == scores
        assert [row["name"] for row in rows] == ["Ana", "Bo", "Bot 3", "Bot 4"]
        press(teacher, "Delete this class")
        expect(ana.locator(".ck-refusal")).to_contain_text("closed")


def test_a_tablet_is_handed_on_and_a_pupil_comes_back_on_another(visit, tmp_path):
    def join(page, name):
        page.get_by_label("Your name").fill(name)
        press(page, "Join")

    def write(page, story):
        page.locator("textarea").fill(story)
        expect(teacher.locator(".ck-work")).to_contain_text(story)

    def scan(page):
        page.goto(f"{server.link}&room={teacher.locator('.ck-bar .ck-code').text_content()}")
        return page

    with school(tmp_path, free_port()) as server:
        teacher = visit(server.teacher)
        teacher.on("dialog", lambda question: question.accept())
        teacher.get_by_label("Class", exact=True).fill("5B")
        press(teacher, "Open the tables")
        teacher.get_by_role("group", name="Views").wait_for()
        view(teacher, "Work")
        teacher.get_by_label("Send the class to").select_option("lesson=3")
        press(teacher, "Send")
        ana = scan(visit(server.link, **PHONE))
        join(ana, "Ana")
        write(ana, "A llama")
        ana.reload()
        expect(ana.locator("textarea")).to_have_value("A llama")
        press(ana, "Back to the class")
        press(ana, "All games")
        ana.get_by_role("link", name="3. From cards to a story").click()
        write(ana, "A llama slept")

        bo = scan(ana.context.new_page())
        expect(bo.get_by_role("heading", name="Are you Ana?")).to_be_visible()
        assert serious(bo) == [] and "llama" not in bo.content()
        press(bo, "No, I am somebody else")
        join(bo, "Bo")
        expect(bo.locator(".ck-owner")).to_contain_text("Bo's work")
        expect(bo.locator("textarea")).to_have_value("")
        write(bo, "A dragon")
        expect(ana.get_by_role("heading", name="Are you Bo?")).to_be_visible()
        ana.goto(urljoin(server.link, "/voila/render/lesson-3-story.ipynb"))
        expect(ana.get_by_role("heading", name="Are you Bo?")).to_be_visible()

        phone = scan(visit(server.link, **PHONE))
        join(phone, "Anna")
        press(phone, "Join as a new pupil")
        write(phone, "An alpaca")
        view(teacher, "Pupils")
        double = teacher.get_by_role("region", name="Anna", exact=True)
        double.get_by_text("Merge or delete").click()
        double.get_by_label("Who Anna really is").select_option(label="Ana")
        press(teacher, "Merge Anna")
        press(phone, "Yes, I am Ana")
        expect(phone.locator("textarea")).to_have_value("A llama slept")

        press(bo, "I am not Bo")
        join(bo, "ana")
        press(bo, "Yes, I am Ana")
        expect(bo.get_by_role("heading", name="Wait for the teacher")).to_be_visible()
        press(teacher, "Let Ana in")
        expect(bo.locator("textarea")).to_have_value("A llama slept")
        expect(phone.get_by_text("What is your name?")).to_be_visible()
        view(teacher, "Results")
        archive = zipfile.ZipFile(downloaded(teacher, "Download results, work and records"))
        rows = csv.DictReader(archive.read("stories.csv").decode("utf-8-sig").splitlines())
        assert sorted((row["name"], row["story"]) for row in rows) == [
            ("Ana", "A llama slept"),
            ("Ana", "An alpaca"),
            ("Bo", "A dragon"),
        ]
