"""The Ultimate Awesome board: pick a card or a few, then confirm."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from cardkit.core.errors import CardkitError
from cardkit.core.events import Event
from cardkit.core.game import Game
from cardkit.core.words import counted, listed
from cardkit.decks.editor import DeckEditor
from cardkit.games.awesome.engine import AwesomeView
from cardkit.games.awesome.moves import SIT_OUT, Judged, Move, no_winner
from cardkit.games.awesome.rules import MAX_STORY, STORY_PAIRS
from cardkit.games.awesome.rules import SIT_OUT as SHORT
from cardkit.markup import render
from cardkit.ui.boards.base import Board, Journey, SeatControls

Pairs = list[tuple[str, str]]
FRAME = (
    "Somebody: who is it about, and where are they?",
    "Wanted: what do they want?",
    "But: what goes wrong?",
    "So: what do they do about it?",
    "Then: how does it end?",
)
CHECKLIST = (
    "Does each pair matter to the story?",
    "Does somebody have a problem?",
    "Does one thing cause the next?",
    "Does the ending settle the problem?",
)


def own_pairs(game: Game, seat: int) -> Pairs:
    """Those that the seat won in the last game, made up to three with its other answers."""
    view: AwesomeView = game.view()
    pairs = [(won.awesome.text, won.idea.text) for won in view.pairs(seat) if won.idea]
    moves = [played.move for played in game.history if played.seat == seat]
    mine = {card for move in moves if move.verb == "submit" for card in move.cards}
    answered = [
        (one.awesome.text, idea.text)
        for one in view.rounds[::-1]
        for idea in one.ideas
        if idea in mine and one.winner != seat and idea != one.idea
    ]
    return pairs + answered[: max(0, STORY_PAIRS - len(pairs))]


def about(pairs: Pairs) -> str:
    return "; ".join(f"{awesome} + {idea}" for awesome, idea in pairs)


PROMPTS = {
    "take": "Take a card for the others to answer. You will judge their Ideas.",
    "switch": "Tap any Ideas that you want to trade for new ones.",
    "present": "You are the Judge. Choose a card for the others to answer.",
    "submit": "Which of your Ideas goes best with it?",
    "choose": "You are the Judge. Which Idea is best?",
    "claim": "Pick three of your pairs, and tell a story with them below.",
    "vote": "Did the story use all three pairs?",
}


class AwesomeBoard(Board):
    template = "awesome/board.html"
    styles = ("awesome/board",)
    how = (
        "Tap a card, and then the button. Bots do not understand jokes: they go by tags and taste."
    )
    side = "awesome/side.html"
    editor = DeckEditor()
    explained = "short_hands"

    def __init__(self) -> None:
        super().__init__()
        self.picked: list[str] | None = None  # None until the first look at the view

    def pauses(self, view: AwesomeView) -> bool:
        return bool(view.just_ended)

    def holds(self, view: AwesomeView, before: AwesomeView) -> bool:
        return view.step == before.step == "submit" and view.awesome == before.awesome

    def private(self, view: AwesomeView) -> bool:
        return view.step in ("take", "switch", "submit")

    def _picks(self, view: AwesomeView) -> list[str]:
        if self.picked is None:
            pairs = view.pairs(view.to_move[0]) if view.step == "claim" and view.to_move else []
            self.picked = [str(p.awesome) for p in pairs] if len(pairs) == STORY_PAIRS else []
        return self.picked

    @classmethod
    def beside_piles(cls, view: Any, names: Sequence[str]) -> list[tuple[str, Sequence[Any]]]:
        groups = {"To answer": [view.awesome] if view.awesome else [], "The Ideas": view.shown}
        return [(label, cards) for label, cards in groups.items() if cards]

    def tap(self, what: str, which: str, controls: SeatControls) -> None:
        view: AwesomeView = controls.view
        picked, self.hinted = self._picks(view), None
        if what == "card":
            more = [card for card in picked if card != which] if self._several(view) else []
            if which in picked:
                self.picked = more
                return
            # A claim is whole only with three pairs, so its cards are checked when it is made.
            if view.step != "claim" or view.seat not in view.to_move:
                verb = "submit" if view.step == "vote" else view.step
                controls.check(" ".join([verb, *more, which]))
            self.picked = [*more, which]
        elif what == "story" and not which.strip():
            raise CardkitError("Type your story first. Or tell it, and tap “I told it aloud”.")
        elif not picked and view.step not in ("switch", "claim"):
            raise CardkitError("Tap a card first.")
        else:
            words = f": {which}" if view.step == "claim" and which.strip() else ""
            controls.play(" ".join([view.step, *picked]) + words)

    def _several(self, view: AwesomeView) -> bool:
        return view.step in ("switch", "claim")

    def show(self, move: Move, view: AwesomeView) -> None:
        self.hinted, self.picked = move, [str(card) for card in move.cards]

    def journeys_of(self, event: Event) -> list[Journey]:
        if isinstance(event, Judged) and event.round.winner is not None:
            won = event.round.awesome, event.round.idea
            return [Journey(card, ("middle", None), ("won", event.round.winner)) for card in won]
        return super().journeys_of(event)

    def say(self, move: Move, names: Sequence[str]) -> str:
        if move.verb == "switch" and not move.cards:
            return "keep them all"
        verb = "a story with" if move.verb == "claim" else move.verb
        return f"{verb} {listed(f'“{card.text}”' for card in move.cards)}".strip()

    def scene(self, view: AwesomeView, moves: Sequence[Move]) -> dict[str, Any]:
        picked, prompt = self._picks(view), PROMPTS.get(view.step, "")
        if (
            SIT_OUT in moves
            and not SHORT.replaced_by(view.rules)
            and (view.ask.runs_short(view.players) or not view.hand)
        ):
            ahead = len(view.coming)
            owed = counted(1 + ahead - len(view.hand), "round")
            held = f"{counted(len(view.hand), 'Idea')} for {counted(1 + ahead, 'card')}"
            sit = f"You have {held}, so choose {owed} to sit out, in secret."
            prompt = f"{prompt} {sit}" if view.hand else "You have no Ideas left, so sit this out."
        mine = view.pairs(view.seat) if view.step == "claim" and view.seat is not None else []
        confirm = {
            "take": "Take it",
            "switch": f"Switch {counted(len(picked), 'Idea')}" if picked else "Keep them all",
            "present": "Present it",
            "submit": "Hand it in",
            "choose": "This one wins" if len(view.judges) == 1 else "Vote for it",
        }
        return {
            "prompt": prompt,
            "picked": picked,
            "confirm": confirm.get(view.step) if picked or view.step == "switch" else None,
            "several": self._several(view),
            "private": self.private(view),
            "may_sit_out": SIT_OUT in moves,
            "no_winner": no_winner,
            "max_story": MAX_STORY,
            "claimed": [(won.awesome.text, won.idea.text) for won in mine if won.idea],
            "frame": FRAME,
            "checklist": CHECKLIST,
            "about_pairs": about,
        }

    def afterwards(self, game: Game, seat: int) -> Pairs:
        return own_pairs(game, seat)

    def download(
        self, which: str, game: Game, own: Mapping[int, Any], written: Callable[[str], str]
    ) -> tuple[str, bytes]:
        """A player's page: their pairs, their stories, and lines to write on."""
        view, seat = game.view(), int(which)
        won = [(one.winner, (one.awesome.text, one.idea.text)) for one in view.rounds if one.idea]
        pairs = [pair for winner, pair in won if winner == seat]
        told = [story.text for story in view.stories if story.teller == seat]
        if own.get(seat):
            pairs += [pair for pair in own[seat] if pair not in pairs]
            told.append(written(about(own[seat])))
        page = render(
            "awesome/story.html",
            name=game.names[seat],
            pairs=pairs,
            spare=[pair for _, pair in won[:6]],
            stories=[*dict.fromkeys(filter(None, map(str.strip, told)))],
        )
        return f"story-player-{seat + 1}.html", page.encode()
