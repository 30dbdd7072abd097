"""The report of one playtest, and what all results share."""

from array import array
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pandas as pd

from cardkit.analysis import cards, estimates, findings, moves
from cardkit.analysis.counting import Counted
from cardkit.analysis.estimates import Estimate
from cardkit.analysis.measures import SEAT_GAP, games_table, ratio_of
from cardkit.analysis.setups import Setup, trial_of
from cardkit.analysis.simulate import Trial
from cardkit.core.errors import CardkitError, whole_number
from cardkit.core.game import Game
from cardkit.core.record import FilePath, write_file
from cardkit.decks import as_cell
from cardkit.looks import spelled

if TYPE_CHECKING:
    from cardkit.drawing import Drawing

STUDIED = 2_000  # games whose cards are counted
LONGEST_STORY = 400  # moves
FEWEST_WINS = 5  # to see that winners come in groups


class Results:
    """Each has `summary`, `findings` with the verdict first, the exports and a drawing."""

    summary: pd.DataFrame
    by_name: dict[str, "Report"]  # those that its page shows side by side
    kind: str

    @cached_property
    def findings(self) -> list[str]:
        raise NotImplementedError

    def label(self, name: str) -> str:
        """What a chart or a table calls one of its reports."""
        return name

    def save(self, path: FilePath) -> None:
        """Write all of it, for `load_report`."""
        from cardkit.analysis.files import to_bytes

        write_file(path, to_bytes(self))

    def to_csv(self, path: FilePath) -> None:
        """Write the summary."""
        write_file(path, self.csv_bytes())

    def to_html(self, path: FilePath) -> None:
        """Write the findings, charts and tables as one page that needs no other file."""
        from cardkit.analysis.pages import report_page

        write_file(path, report_page(self))

    def csv_bytes(self, games: bool = False) -> bytes:
        table = self.summary
        if games:
            table = pd.concat(
                {n: r.games for n, r in self.by_name.items()}, names=["rules", "game"]
            )
        table = table.reset_index().rename(columns=as_cell)
        for name in table.select_dtypes(exclude="number"):
            table[name] = table[name].map(lambda v: as_cell(v) if isinstance(v, str) else v)
        return table.to_csv(index=False).encode("utf-8-sig")

    def __repr__(self) -> str:
        return "\n".join(self.findings)

    def _repr_png_(self) -> bytes:
        from cardkit.analysis.charts import of_results

        return next(iter(of_results(self).values()))._repr_png_()

    def _repr_html_(self) -> str:
        # Not a widget, which a saved notebook could not show.
        from cardkit.analysis.pages import report_picture

        return report_picture(self)


class Report(Results):
    """`games` has a row for each game, and `summary` one for each metric."""

    kind = "playtest"

    def __init__(
        self,
        setup: Setup,
        seed: int,
        seeds: Sequence[int],
        rows: "array[float]",
        asked: int,
        failure: str = "",
        trial: Trial | None = None,
    ) -> None:
        self.setup, self.asked, self.failure, self.seed = setup, asked, failure, seed
        self._trial, self.loaded = trial, trial is None
        self.games = games_table(setup, seeds, rows)
        metrics = [*setup.metrics]
        self.estimates = {m.name: estimates.estimate(ratio_of(self.games, m)) for m in metrics}
        teams = [metric for metric in metrics if metric.name.startswith("team_wins_")]
        self.sides = teams or metrics[: setup.players]  # those that the gap is between
        seats = [ratio_of(self.games, metric) for metric in self.sides]
        self.estimates[SEAT_GAP.name] = estimates.widest_gap(seats)
        metrics.insert(setup.players, SEAT_GAP)
        self.metrics = {metric.name: metric for metric in metrics}
        self.summary = pd.DataFrame(
            [(*self.estimates[metric.name], metric.definition) for metric in metrics],
            index=pd.Index(list(self.metrics), name="metric"),
            columns=[*Estimate._fields, "definition"],
        )

    @cached_property
    def findings(self) -> list[str]:
        return findings.of_report(self, cards.findings_of(cards.table_of(self.setup.cards)))

    @property
    def by_name(self) -> dict[str, "Report"]:  # type: ignore[override]
        return {"": self}

    @property
    def trial(self) -> Trial:
        if self._trial is None:
            try:
                self._trial = trial_of(self.setup)
            except CardkitError as error:
                raise CardkitError(f"This report's games cannot be played again. {error}") from None
        return self._trial

    @cached_property
    def playable(self) -> bool:
        """False if most games have no winner. One that all play together may be hard to win."""
        failed = self.games["winners"].map(len) == 0
        if self.together:
            failed = self.games["outcome"] == "cut_off"
        return bool(failed.mean() <= 0.5)

    @cached_property
    def groups(self) -> list[tuple[int, ...]]:
        """Seats that won only ever together, in a game that declares no teams. Usually empty."""
        wins = self.games["winners"][self.games["winners"].map(len) > 0]
        everybody = tuple(range(self.setup.players))
        groups = sorted(set(wins) - {everybody}) or sorted(set(wins))
        members = [seat for group in groups for seat in group]
        # Among declared teams, several winners are no tie.
        tied = (self.games["outcome"] == "tied").sum() >= FEWEST_WINS
        if not tied or self.setup.teams or not len(groups) < len(members) == len(set(members)):
            return []
        return groups

    @cached_property
    def together(self) -> bool:
        """Whether all the players win or lose as one."""
        sides = self.setup.teams or self.groups
        lost = (self.games["outcome"] == "lost").any()
        return bool(self.setup.players == 1 or lost or sides == [tuple(range(self.setup.players))])

    @property
    def blind(self) -> bool:
        """Whether its bots were measured to play no better than chance."""
        strength = self.setup.strength
        return bool(strength and strength.known and not strength.better)

    @cached_property
    def notable(self) -> dict[str, int]:
        """The rows of the longest, shortest and closest games, and of one blocked or cut off."""
        games = self.games
        found = {"longest": games["turns"].idxmax(), "shortest": games["turns"].idxmin()}
        if len(close := games.dropna(subset="margin")):
            ranked = close.assign(calm=-close["lead_changes"])
            found["closest"] = ranked.nsmallest(1, ["margin", "calm"]).index[0]
        for outcome in ("blocked", "cut_off")[self.together :]:
            if (ended := games["outcome"] == outcome).any():
                found[outcome] = ended.idxmax()
        return {kind: int(row) for kind, row in found.items()}  # type: ignore[call-overload]

    @cached_property
    def stories(self) -> dict[str, list[str]]:
        """The log of each notable game that can be played again, and its ending."""
        told = {}
        for kind, row in self.notable.items():
            with suppress(CardkitError):
                game = self.replay(row)
                self.check_same(row, len(game.history), game.winners)
                lines = game.log[:LONGEST_STORY]
                if (more := len(game.history) - LONGEST_STORY) > 0:
                    lines.append(f"(And {more:,} more moves.)")
                told[kind] = [spelled(game.spec, line) for line in [*lines, game.ending()] if line]
        return told

    def replay(self, row: int) -> Game:
        """The game in this row of `games`, played again."""
        row = whole_number(row, "The row", 0, len(self.games) - 1)
        game = self.trial.replay(int(self.games["seed"].iloc[row]))
        if self.loaded:
            self.check_same(row, len(game.history), game.winners)
        return game

    def check_same(self, row: int, moves: int, winners: Sequence[int]) -> None:
        if (moves, tuple(winners)) != (
            self.games["moves"].iat[row],
            self.games["winners"].iat[row],
        ):
            raise CardkitError(
                f"Game {row} comes out differently when it is played again. The rules or the bots "
                "have changed since this report was made, or they do not repeat."
            )

    def moves(self, by: str = "kind", games: int = 10_000, workers: Any = None) -> pd.DataFrame:
        """Each kind of move, or with `by="card"` each card: how often it was offered and chosen.

        `estimate` is the win share of those who chose it, and `otherwise` of those who could have.
        That is association, not cause. The first `games` games are played again to count.
        """
        with_cards = moves.by_card(by)
        return moves.table_of(self._counted(games, workers), with_cards)

    def cards(self, games: int = STUDIED, workers: Any = None) -> pd.DataFrame:
        """Each card's `pick_rate`, and its `worth`: what being dealt it adds to the chance to win.

        The deal is a true experiment, so this is cause. `draw_cards` charts it.
        """
        rows = self.setup.cards
        if not rows or games != STUDIED:
            rows = cards.rows_of(self._counted(games, workers), self)
        return cards.table_of(rows)

    def draw_cards(self) -> "Drawing":
        """A chart of what the cards are worth. Of a big deck, it has the best and the worst."""
        from cardkit.analysis.charts import worths

        return worths(self.cards())

    @property
    def splits(self) -> bool:
        """Whether several winners must share one win, as they do if they are no team."""
        return not (self.setup.teams or self.groups or self.together)

    def _counted(self, games: int, workers: Any) -> list[Counted]:
        return moves.counted_again(self, games, workers)
