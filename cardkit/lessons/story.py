"""Lesson 3: from cards to a story, with Ultimate Awesome."""

from itertools import count
from random import Random
from typing import Any

from cardkit.bots import BotPlayers
from cardkit.bots.simple import greedy_for
from cardkit.core.dealing import new_game
from cardkit.core.game import Game
from cardkit.games.awesome.deck import OUR_DECK, Deck
from cardkit.games.awesome.rules import STORY_PAIRS
from cardkit.lessons.base import Lesson, Notes
from cardkit.lessons.blocks import Play, Reading, Toy, picture, play
from cardkit.lessons.exercises import Exercise, choice
from cardkit.puzzles.base import Verdict
from cardkit.ui.boards.awesome import CHECKLIST, FRAME
from cardkit.ui.decks import SITE_OPTIONS

PARTS = {"who": "a character", "where": "a setting", "event": "something that happens"}
AWESOME, IDEAS = OUR_DECK.cards["A"], OUR_DECK.cards["I"]
TEXTS = {card.text: card for card in (*AWESOME, *IDEAS)}
MODEL_PAIRS = [
    ("The hero nobody expected", "A llama with a clipboard"),
    ("The secret hideout", "A lighthouse in the middle of a desert"),
    ("The disaster at breakfast", "A light shower of meatballs"),
]
MODEL = (
    "Dolores the llama kept the only lighthouse in the desert, and ticked off every lost traveller "
    "on her clipboard. One morning it rained meatballs. Gravy covered the great lamp, so that "
    "night nobody could find the way. Dolores had no ladder, but she did have a very long neck and "
    "no breakfast. By midnight the lamp was licked clean, and she had eleven new names to tick."
)


def _deck() -> Deck:
    deck: Deck = SITE_OPTIONS.get("awesome", {}).get("deck", OUR_DECK)
    return deck


def a_pair() -> Reading:
    deck = _deck()
    return Reading(
        picture("pairs", [("The villain with a soft spot", "A ghost who keeps apologising")]),
        "An Awesome card is a job in a story, and an Idea is who or what gets the job. Together "
        "they raise a question: what does this villain keep saying sorry for?",
        f"The deck has {deck}, which make {len(deck.awesome) * len(deck.ideas):,} different pairs. "
        f"To "
        f"win the game, you tell a story with {STORY_PAIRS} of yours.",
    )


def deal(tries: int) -> Reading:
    rng = Random(tries)

    def one(kind: str, tag: str) -> str:
        cards = _deck().cards[kind]  # A teacher's own may have no tags.
        return rng.choice([card for card in cards if tag in card.tags] or cards).text

    return Reading(picture("pairs", [(one("A", tag), one("I", tag)) for tag in PARTS]))


def model() -> Reading:
    return Reading(
        picture("pairs", MODEL_PAIRS),
        MODEL,
        picture("listing", "Check a story. Can you point to each of these?", CHECKLIST),
    )


def _game(seed: int, **options: Any) -> Game:
    return new_game("awesome", seed=seed, **options, **SITE_OPTIONS.get("awesome", {}))


def story_time() -> Play:
    """The first deal on which bots bring the first seat to its claim."""
    for seed in count():
        game = _game(seed)
        bots = BotPlayers(game, [greedy_for(game.rules)] * game.players)
        while game.view().step != "claim" and not game.is_over:
            bots.play(1)
        if game.current_player == 0:
            break
    return play(game)


def setting_exercise() -> Exercise:
    ideas = ["A vampire dentist", "A volcano full of custard", "A stampede of guinea pigs"]
    kinds = {text: next(tag for tag in PARTS if tag in TEXTS[text].tags) for text in ideas}
    replies = {
        text: "It is a place where things can happen."
        if kind == "where"
        else f"That is {PARTS[kind]}. A setting answers the question “where?”"
        for text, kind in kinds.items()
    }
    return choice("Which of these Ideas is a setting?", ideas[1], replies)


def unmarked(answer: object) -> Verdict:
    advice = f"A program cannot judge a story, so read it to a partner. {' '.join(CHECKLIST)}"
    return Verdict(False, advice, marked=False, title="Now check it yourself.")


NOTES = Notes(
    ages=range(8, 13),
    aims=[
        "Tell character, setting and event apart.",
        "Give a story a beginning, a problem and an ending.",
        "Link events by cause, with because, but and so.",
    ],
    before="Writing a few sentences alone, and reading a card of about ten words.",
    plan=[
        (5, "Show a pair. Collect the questions that it raises."),
        (5, "Deal pairs on the projector, and tell a story round the room, a sentence each."),
        (10, "Pupils do the three short exercises. Read the model story against the checklist."),
        (
            15,
            "Play the ten-minute game of Ultimate Awesome in threes or fours, on screens or "
            "with printed cards.",
        ),
        (
            20,
            "Everybody plans and writes a story from their own cards, in the box at the "
            "game's end.",
        ),
        (5, "Partners read each other's, with the checklist. No program marks a story."),
    ],
    closing="",
    misconceptions=[
        "“A story is a list of things that happen.” Ask why each thing happens.",
        "“Any because or so makes a story good.” The first thing must really cause the second.",
    ],
    support="Tell the story aloud first, from the planning frame, and use one pair rather "
    "than three.",
    extension="Tell the same story from the villain's side, or add dialogue that shows the "
    "problem without naming it.",
    curriculum=["Common Core W.3.3, and its like in later grades: writing narratives."],
)

LESSON = Lesson(
    "From cards to a story",
    NOTES,
    {
        "pair": a_pair,
        "deal": lambda: Toy("Deal other pairs", deal),
        "story_time": story_time,
        "model": model,
        "play": lambda: play(_game(1, awesome_each=2), "casual"),
    },
    {
        "setting": setting_exercise(),
        "problem": choice(
            "Which sentence gives the story a problem?",
            "The lighthouse lamp went out, and the llama was afraid of the dark",
            {
                "The llama lived in a tall, stripy lighthouse": "That is a good beginning, but "
                "nothing has gone wrong yet.",
                "The lighthouse lamp went out, and the llama was afraid of the dark": "Something "
                "has gone wrong, and we want to know what the llama will do.",
                "At last the llama fell asleep, safe and warm": "That is an ending. The problem "
                "must come before it.",
            },
        ),
        "link": choice(
            "“It was raining meatballs, … the llama put up an umbrella.” Which word shows that the "
            "rain was the reason?",
            "so",
            {
                "and then": "That says what came next, but not why.",
                "because": "That turns it round: the umbrella would be causing the rain.",
                "so": "The first thing causes the second.",
            },
        ),
        "story": Exercise(
            "If you played with printed cards, write here about the pairs that you won.",
            f"No program marks it. Use the checklist: {' '.join(CHECKLIST)}",
            unmarked,
            picture=picture("listing", "Plan it first", FRAME),
            lines=7,
        ),
    },
)
