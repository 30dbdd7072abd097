"""Ultimate Awesome in plain sentences."""

from cardkit.core.state import Names
from cardkit.core.words import counted, listed
from cardkit.games.awesome.engine import AwesomeView, Round
from cardkit.games.awesome.moves import Move
from cardkit.games.awesome.rules import AwesomeRules


def narrate(before: AwesomeView, seat: int, move: Move, after: AwesomeView, names: Names) -> str:
    sentences = [f"{names[seat]} {_did(before, move, names)}."]
    if move.story:
        sentences.append(f"“{move.story}”")
    if after.shown and not before.shown:
        sentences.append("The Ideas were shuffled and shown.")
    if after.just_ended == "round":
        sentences.append(verdict(after.rounds[-1], names))
    if after.tied and after.awesome and after.awesome != before.awesome:
        tied = listed(names[other] for other in after.tied)
        sentences.append(f"A tie-break for {tied}: “{after.awesome.text}”.")
    if before.step == "vote" and after.stories[-1].accepted is False:
        sentences.append("Most rejected it, so the claim fails.")
    if after.game != before.game:
        sentences.append(f"Game {after.game} is dealt.")
    return " ".join(sentences)


def _did(before: AwesomeView, move: Move, names: Names) -> str:
    # Sitting out reads the same as answering, and switched Ideas are not named.
    if before.step == "submit":
        return "is ready"
    if before.step == "switch":
        return f"switched {counted(len(move.cards), 'Idea')}" if move.cards else "kept every Idea"
    if before.step == "choose":
        return "has judged" if len(before.judges) == 1 else "has voted"
    if before.step == "vote":
        return f"{move.verb}ed {names[before.stories[-1].teller]}'s story"
    if move.verb == "concede":
        return "has no story to tell"
    if move.verb == "claim":
        return "told a story" if move.story else "told a story aloud"
    return f"{'took' if move.verb == 'take' else 'presented'} “{move.cards[0].text}”"


def verdict(judged: Round, names: Names) -> str:
    if judged.idea and judged.winner is not None:
        return f"“{judged.idea.text}” wins a point for {names[judged.winner]}."
    return "The Judges disagree." if judged.ideas else "Nobody answered, so nobody scores."


def ending(view: AwesomeView, names: Names) -> str:
    tournament = view.rules.tournament_games > 1
    if view.winners and tournament:
        points = counted(max(view.scores), "point")
        return f"{names[view.winners[0]]} wins the tournament with {points}."
    if view.winners:
        return f"{names[view.winners[0]]} told the story, and wins."
    if tournament:
        return "The highest totals are equal, so the tournament is a tie."
    if view.tied:
        return "The Judges disagreed three times, so the game is a tie."
    if len(set(view.scores)) == 1:
        return "Everybody has the same score, so the game is a tie."
    return "Nobody could claim the win with a story, so the game is a tie."


def how_to_play(rules: AwesomeRules) -> list[str]:
    short = {
        "sit_out": "you will not have an Idea for every round, so you secretly sit some out",
        "deal_nine": "you get extra Ideas, enough for every round",
        "stop": "play stops when the Ideas run out",
    }
    return [
        "An Awesome card is a part of a story. Your secret Idea cards are answers to it.",
        "First, take turns to pick Awesome cards. You will judge yours, not answer them, so pick "
        f"those that your Ideas do not suit. Then switch up to {rules.switch_limit} Ideas.",
        "The Judge presents a card, and the others each hand in an Idea. The Judge picks a "
        "favourite without knowing whose it is. That pair is a point.",
        "You get no more Ideas. Look at the cards that the others will present, and save your "
        "best answers for them.",
        "With the most points, claim the win by telling a story that uses three of your pairs.",
        f"With four players, {short[rules.short_hands]}.",
        "Bots do not understand jokes. They go by the cards' tags and a taste of their own.",
    ]
