"""Absolute in plain sentences."""

from cardkit.core.state import Names, winning
from cardkit.core.words import counted, listed
from cardkit.games.absolute.engine import AbsoluteView
from cardkit.games.absolute.moves import Move, written
from cardkit.games.absolute.plays import place_of
from cardkit.games.absolute.rules import AbsoluteRules

ENDINGS = {
    "out": "somebody went out",
    "stock": "the stock ran out",
    "turns": "the turn limit was reached",
    "skipped": "skipped, since nobody could have laid a set",
}


def narrate(before: AbsoluteView, seat: int, move: Move, after: AbsoluteView, names: Names) -> str:
    sentences = [f"{names[seat]} {_did(before, seat, move, names)}."]
    emptied = move.verb == "discard" and before.hand_sizes[seat] == 1
    if emptied and len(before.sets[seat]) >= before.rules.sets_to_go_out:
        last = "" if before.out else " Everyone else gets one more turn."
        sentences.append(f"{names[seat]} is out!{last}")
    for sheet in after.sheets[len(before.sheets) :]:
        if sheet.ending == "skipped":
            sentences.append(f"Round {sheet.round} is {ENDINGS['skipped']}.")
            continue
        why = "" if sheet.ending == "out" else f" ({ENDINGS[sheet.ending]})"
        points = listed(f"{n} for {name}" for name, n in zip(names, sheet.points, strict=True))
        sentences.append(f"Round {sheet.round} is over{why}: {points}.")
    if after.round != before.round:
        sentences.append(f"Round {after.round} is dealt.")
    elif after.stock_size > before.stock_size:
        sentences.append("The discards were shuffled into a new stock.")
    return " ".join(sentences)


def _did(before: AbsoluteView, seat: int, move: Move, names: Names) -> str:
    cards = listed(move.cards)
    if move.verb in ("swap", "add") and (place := place_of(before.sets, move)):
        whose = "their own set" if place[0] == seat else f"{names[place[0]]}'s set"
        if move.verb == "add":
            return f"added {cards} to {whose}"
        return f"swapped {cards} for {listed(move.taken)} from {whose}"
    if move.verb == "draw discard":
        return f"took {before.discards[-1]} from the discards"
    return {
        "draw stock": "drew from the stock",
        "lay": f"laid the set {written(move.cards)}",
        "regroup": f"regrouped to make {listed(map(written, move.groups))}",
        "discard": f"discarded {cards}",
        "hold": "held their cards",
        "keep": f"kept {cards or 'nothing'} for the next round",
    }[move.verb]


def ending(view: AbsoluteView, names: Names) -> str:
    if not view.winners:
        return "No round can be played under these rules."
    return f"{winning(view, names)} with {counted(max(view.scores), 'point')}."


def how_to_play(rules: AbsoluteRules) -> list[str]:
    steps = [
        f"Make sets of {rules.min_set} or more cards that add up to zero, like +5, +2 and -7. "
        f"A set scores its biggest number, here 7. Most points after "
        f"{counted(rules.rounds, 'round')} wins.",
        "Start your turn by tapping the stock or the top discard.",
        "Tap cards in your hand and then Lay, or the + beside a set of yours to add them to it. "
        "Regroup lets you mix your sets with your hand to make more sets.",
        "End by discarding a card. If you played nothing, you may hold instead.",
        f"Discard your last card with {counted(rules.sets_to_go_out, 'set')} to go out. "
        "The others get one more turn, and the round is scored.",
    ]
    if rules.swaps:
        steps.insert(
            2,
            "Before playing, you may swap once: tap 1 or 2 of your cards, and 1 or 2 from "
            "anybody's set. That set must still add up to zero.",
        )
    if rules.zeros and rules.zeros_per_set:
        sign = ", in its own sign" if rules.zero_keeps_sign else ""
        steps.append(
            f"A zero is wild: it stands for what its set needs, up to {rules.highest}{sign}."
        )
    return steps
