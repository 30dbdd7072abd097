"""Why an Ultimate Awesome move is refused. No reason says where a hidden card is."""

from typing import TYPE_CHECKING

from cardkit.core.rulebook import Breach
from cardkit.core.words import counted
from cardkit.games.awesome import rules as book
from cardkit.games.awesome.moves import Move

if TYPE_CHECKING:
    from cardkit.games.awesome.engine import AwesomeRules

# For each step: its rule, its verbs, what to do, and where its cards come from.
STEPS = {
    "take": (book.DRAFT, ["take"], "take an Awesome card", "among the cards left to take"),
    "switch": (book.SWITCH, ["switch"], "switch Ideas, or keep them all", "in your hand"),
    "present": (book.PRESENT, ["present"], "present an Awesome card", "one of your Awesome cards"),
    "submit": (book.SUBMIT, ["submit", "sit out"], "answer with an Idea", "in your hand"),
    "choose": (book.CHOOSE, ["choose"], "choose the best Idea", "one of the Ideas shown"),
    "claim": (book.CLAIM, ["claim", "concede"], "tell a story or concede", "a card that you won"),
    "vote": (book.VOTE, ["accept", "reject"], "accept or reject the story", ""),
}


def why_not(state: "AwesomeRules", move: Move, seat: int) -> Breach | None:
    count = len(move.cards)
    rule, verbs, task, place = STEPS[state.step]
    if move.verb not in verbs:
        return rule.broken(f"You cannot {move.verb} now: it is time to {task}.")
    for card in move.cards:
        if card not in state.choices(seat):
            return rule.broken(f"{card}, “{card.text}”, is not {place}.")
        if move.cards.count(card) > 1:
            return rule.broken(f"You named {card}, “{card.text}”, twice.")
    if move.verb == "switch" and count > (limit := state.switch_limit):
        return rule.broken(f"You may switch {counted(limit, 'Idea')} at most, not {count}.")
    if move.verb == "claim" and count != book.STORY_PAIRS:
        return rule.broken(f"Your story needs {book.STORY_PAIRS} of your pairs, not {count}.")
    if move.verb == "sit out" and not state.may_sit_out(seat):
        held, left = len(state.hands[seat]), state.rounds_to_answer(seat)
        advice = "Nobody sits out in this game, so answer."
        if state.short_hands == "sit_out" and held >= left:
            advice = f"You hold {counted(held, 'Idea')} for {counted(left, 'round')}, so answer."
        return book.SIT_OUT.broken("You cannot sit out.", advice)
    return None
