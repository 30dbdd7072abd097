"""A house rule for Ultimate Awesome, made as a user would make one."""

from cardkit.core.declarations import stateless
from cardkit.games.awesome.deck import Card
from cardkit.games.awesome.engine import AwesomeRules


class Refill(AwesomeRules):
    """After each round, whoever handed in an Idea draws a new one from the deck that was set
    aside, while it lasts."""

    @stateless
    def runs_short(self, players: int) -> bool:
        ideas = len(self.deck.ideas) - players * self.switch_limit
        return super().runs_short(players) and ideas < players * self.awesome_each * (players - 1)

    def end_round(self, idea: Card | None) -> None:
        for seat in self.round_from(self.judges[0]):
            self.deal(self.idea_stock, self.hands[seat], len(self.answers[seat]))
        super().end_round(idea)


VARIANTS = (Refill,)
