"""Lesson 2: graphs, degree, parity and two-colouring, with C-QNS."""

from collections.abc import Mapping
from random import Random

import networkx as nx
from markupsafe import Markup

from cardkit.core.dealing import new_game
from cardkit.core.game import Game
from cardkit.core.machinery import usual_engine
from cardkit.core.words import counted, listed
from cardkit.games.cqns.engine import CqnsRules
from cardkit.games.cqns.layout import CENTRE
from cardkit.games.cqns.moves import Cell
from cardkit.lessons.base import Lesson, Notes
from cardkit.lessons.blocks import Reading, Toy, picture, play
from cardkit.lessons.exercises import Exercise, choice, number
from cardkit.puzzles.cqns import game_on, grown
from cardkit.ui.graph import graph

NUMBERS = sorted(set(usual_engine(CqnsRules).deck))


def laid(cards: dict[str, int]) -> Game:
    position = {"table": cards, "hands": [[1, 2, 4], [2, 3, 5]], "decks": [[3, 5], [1, 4]]}
    return new_game("cqns", seed=1, position=position)


SHOWN = laid({"1,0": 2, "2,0": 3, "2,1": 4, "1,1": 3, "0,1": 4, "-1,0": 3})
ASKED = laid({"1,0": 3, "1,1": 2, "2,1": 1, "1,2": 3, "0,1": 3, "-1,0": 5, "0,-1": 2, "2,0": 2})


def around(game: Game, cell: Cell) -> list[int]:
    cards = game.view().table
    return sorted(cards.cards[other].number for other in cards.touching(cell))


def two_colours(found: "nx.Graph[Cell]") -> dict[Cell, int]:
    """networkx's colouring, which never looks at a number. Each group may then swap its two."""
    cards = found.subgraph(set(found) - {CENTRE})
    colours: dict[Cell, int] = nx.bipartite.color(cards)
    for group in nx.connected_components(cards):
        first = min(group)
        swap = colours[first] ^ found.nodes[first]["value"] % 2
        colours |= {cell: colours[cell] ^ swap for cell in group}
    return colours


def drawn(game: Game, marks: Mapping[Cell, str], coloured: bool = False) -> Markup:
    """`marks` label squares, or ring a card."""
    found = graph(game)
    values = dict(found.nodes(data="value"))
    return picture(
        "graph", values, list(found.edges), marks, two_colours(found) if coloured else {}
    )


def the_lock() -> Reading:
    (cell,) = graph(SHOWN).graph["locked"]
    takes = {n: [m for m in NUMBERS if SHOWN.view().ask.fits(m, n)] for n in around(SHOWN, cell)}
    wants = listed(f"the {n} wants {listed(fits, 'or')}" for n, fits in takes.items())
    return Reading(
        drawn(SHOWN, {cell: "?"}),
        f"Cards are numbered {NUMBERS[0]} to {NUMBERS[-1]}. Look at the square with the question "
        f"mark: {wants}. No number pleases both, so that square is locked.",
    )


def degrees() -> Reading:
    found = graph(SHOWN)
    # A card whose number is not its degree, so that nobody mixes the two up.
    cell = next(c for c in found if found.nodes[c]["value"] not in (None, found.degree[c]))
    return Reading(
        drawn(SHOWN, {cell: ""}),
        f"This graph has {len(found)} nodes, with the star, and {len(found.edges)} edges. The "
        f"ringed {found.nodes[cell]['value']} has degree {found.degree[cell]}: count its lines.",
    )


def demands() -> Reading:
    touching = {cell: len(around(SHOWN, cell)) for cell in SHOWN.view().table.open}
    lonely = sum(degree < 2 for degree in touching.values())
    return Reading(
        drawn(SHOWN, {cell: str(degree) for cell, degree in touching.items()}),
        "Each empty square here shows the degree that a card would have there, leaving out the "
        "star. That is how many cards it must please. One card can always be pleased, so "
        f"{lonely} of these {len(touching)} squares cannot be locked, and need no trying.",
    )


def colouring(tries: int) -> Reading:
    rng = Random(tries)
    while not (locked := graph(game := game_on(grown(rng, 14), [1])).graph["locked"]):
        pass
    return Reading(
        drawn(game, dict.fromkeys(locked, "✖"), coloured=True),
        f"This table has {counted(len(locked), 'locked square')}, marked ✖.",
    )


def degree_exercise() -> Exercise:
    found, cell = graph(ASKED), (1, 1)
    degree = found.degree[cell]
    corners = sum(max(abs(x - 1), abs(y - 1)) == 1 for x, y in found)
    return number(
        "What is the degree of the ringed card?",
        degree,
        f"{degree} edges meet there.",
        {
            corners: "Cards that meet only at a corner do not touch. Count the lines.",
            found.nodes[cell]["value"]: "That is the number on the card. Count its lines.",
        },
        lambda _: "Count the lines that leave the ringed card.",
        drawn(ASKED, {cell: ""}),
    )


def edges_exercise() -> Exercise:
    found = graph(game_on(grown(Random(2), 12), [1]))
    ends, edges = sum(degree for _, degree in found.degree), len(found.edges)
    return number(
        f"On another table, the degrees add up to {ends}. How many edges has its graph?",
        edges,
        f"Each edge has two ends, and {ends} ÷ 2 = {edges}.",
        {
            ends: "That counts every edge twice, once from each end.",
            2 * ends: "You doubled. It is the degrees that are twice the edges.",
        },
        lambda n: f"With {n:g} there would be {2 * n:g} ends, and these have {ends}.",
    )


def locked_exercise() -> Exercise:
    spaces = {"A": (2, 2), "B": (0, 2), "C": (1, -1)}
    offers, replies = graph(ASKED).graph["open"], {}
    for letter, cell in spaces.items():
        ending = "an odd and an even number, so nothing fits."
        if cell in offers:
            ending = f"and {listed(offers[cell]['numbers'], 'or')} fits there."
        replies[letter] = f"{letter} touches {listed(around(ASKED, cell))}, {ending}"
    (right,) = (letter for letter, cell in spaces.items() if cell not in offers)
    marks = {cell: letter for letter, cell in spaces.items()}
    return choice("Which of the lettered squares is locked?", right, replies, drawn(ASKED, marks))


def path_exercise() -> Exercise:
    start, steps = NUMBERS[1], 7
    ends = ["Even", "Odd"]
    right, wrong = ends[(start + steps) % 2], ends[(start + steps + 1) % 2]
    replies = {
        right: f"Each step swaps odd and even, and {steps} swaps leave you on the other kind.",
        wrong: f"That is what {steps - 1} steps give. The next swaps odd and even again.",
        "It could be either": "A step goes up or down, but either way it swaps odd and even.",
    }
    question = (
        f"Start on a {start}, and take {steps} steps along edges, never through the star. What "
        "kind of number are you on?"
    )
    return choice(question, right, replies)


LOW, HIGH = NUMBERS[0], NUMBERS[-1]

NOTES = Notes(
    ages=range(11, 16),
    aims=[
        "See a layout as a graph, and use degree to rule squares out.",
        "Use odd and even to prove that something can never happen.",
        "Colour a graph in two colours, and say when that cannot be done.",
    ],
    before="Odd and even numbers. No graph theory is needed.",
    plan=[
        (10, "Play C-QNS in pairs. New players use Learn to play, in the lobby."),
        (5, "Show the locked square. Collect guesses at a rule for spotting one."),
        (10, "Introduce nodes, edges and degree. Pupils do the first exercises."),
        (15, "Colour several tables on the projector, until somebody says “odd and even”."),
        (10, "Pupils do the other exercises, then try to lock a square on purpose."),
        (5, "Ask: the star has no number. Why can locks between odd and even start only there?"),
    ],
    closing="A card beside a numbered card has no choice: its parity is the opposite of its"
    " neighbour's, so it carries that chessboard on. Only a card that touches "
    "nothing but the star is free to be odd or even, so only such a card can start "
    "a chessboard that disagrees with another.",
    misconceptions=[
        "“Degree is the number on the card.” It is the number of lines.",
        "“Cards that meet at a corner touch.” Only shared sides count.",
        "“A square with high degree must be locked.” It needs two neighbours to be "
        "locked, but four can agree.",
    ],
    support="Use printed cards, and lay a counter on each odd one. Try every number in one "
    "square before asking for a rule.",
    extension="The degrees of any graph add up to twice its edges: why? Then let corners "
    "touch, under Rules, and see what becomes of the two colours.",
    curriculum=[
        "Common Core mathematical practice 3: making an argument, and judging somebody else's."
    ],
)

LESSON = Lesson(
    "Why is that square locked?",
    NOTES,
    {
        "lock": the_lock,
        "degrees": degrees,
        "demands": demands,
        "colours": lambda: Toy("Colour another table", colouring),
        "play": lambda: play(laid({"1,0": 3})),
    },
    {
        "degree": degree_exercise(),
        "edges": edges_exercise(),
        "fewest": number(
            "What is the lowest degree that a locked square can have, leaving out the star?",
            2,
            "It takes two cards to disagree, and two are enough.",
            {1: "Pick any one card. Is there a number that is one more or one less?"},
            lambda _: "How many cards touch the square with the question mark, at the top?",
        ),
        "locked": locked_exercise(),
        "path": path_exercise(),
        "all_odd": choice(
            "Can a square be locked when it touches only odd cards?",
            "Yes",
            {
                "Yes": f"Nothing fits between a {LOW} and a {HIGH}. Odd beside even always locks a "
                "square, but it is not the only way.",
                "No": f"An even card must also be close enough. Try a square between a {LOW} and a "
                f"{HIGH}.",
            },
        ),
        "triangle": choice(
            "Suppose that corners touched too, so that three cards could all touch one another. "
            "Could two colours keep all three apart?",
            "No",
            {
                "Yes": "Colour one dark and the next light. The third touches both: which colour?",
                "No": "The third touches both colours. A graph has a two-colouring only if every "
                "loop in it has an even number of edges.",
            },
        ),
    },
)
