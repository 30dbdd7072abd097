"""Ultimate Awesome with real cards."""

from cardkit.core.paper import Face, Section
from cardkit.core.words import counted
from cardkit.games.awesome.rules import STORY_PAIRS, TIE_BREAK_IDEAS, AwesomeRules


def faces(rules: AwesomeRules, players: int) -> list[Face]:
    return [Face(card.text, "Awesome", mark="★", framed=True) for card in rules.deck.awesome] + [
        Face(card.text, "Idea", mark="✎") for card in rules.deck.ideas
    ]


def summary(rules: AwesomeRules, players: int) -> list[Section]:
    short = {
        "sit_out": "You may sit a round out, in secret, while you have fewer Ideas than rounds "
        "left to answer. A card that nobody answers scores for nobody.",
        "deal_nine": "",
        "stop": "If the Ideas run out, judging ends.",
    }
    runs_short = rules.ideas_dealt(players) < rules.awesome_each * (players - 1)
    dealt = counted(rules.ideas_dealt(players), "secret Idea")
    first = f"Seat {rules.first_judge + 1} is the first Judge."
    # fmt: off
    one_game = [
        "If all scores are equal, the game is a tie. If some share the lead, they drop their "
        f"Ideas, take {TIE_BREAK_IDEAS} new ones, and answer a new Awesome card for the others to "
        "judge.",
        f"The leader claims the win with a story that holds {STORY_PAIRS} of their pairs. It fails "
        "only if most of the others reject it. Then the next in points may try. If nobody can, the "
        "game is a tie.",
    ]
    tournament = [
        f"Play {rules.tournament_games} games, moving the first Judge on a seat each time. Tell "
        "stories for fun. The highest total wins.",
    ]
    return [
        ("Set up", [
            f"The deck has {rules.deck}. Shuffle each kind apart.",
            f"With {players} players, deal {dealt} each, and turn up "
            f"{counted(rules.awesome_each * players, 'Awesome card')}. "
            f"{first if rules.first_judge else 'Choose the first Judge.'}",
            "From the Judge on, take one Awesome card each, face up, until none is left.",
            f"Each player may then trade up to {counted(rules.switch_limit, 'Idea')} for new ones."
            * bool(rules.switch_limit),
        ]),
        ("A round", [
            "The Judge presents one of their own Awesome cards. The others each hand in one Idea, "
            "face down.",
            "The Judge shuffles the Ideas, reads them out, and picks the best. Its owner keeps the "
            "pair, for a point. The other Ideas leave play, and nobody draws.",
            short[rules.short_hands] * runs_short,
            "The next player judges, until every Awesome card has been judged.",
        ]),
        ("The end", one_game if rules.tournament_games == 1 else tournament),
    ]
    # fmt: on
