"""Any game as a PettingZoo environment, in which agents act one at a time."""

from random import Random
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from cardkit.analysis.encoding import LARGEST, encoding_of
from cardkit.analysis.trials import MOVE_LIMIT
from cardkit.analysis.values import shares
from cardkit.core.dealing import set_up
from cardkit.core.errors import CardkitError
from cardkit.core.game import Game
from cardkit.core.moves import WAIT
from cardkit.core.referee import reactions
from cardkit.core.views import view_of
from cardkit.core.words import quoted


class Environment(AECEnv):  # type: ignore[misc]
    """`game` is the `Game` that is being played, and `moves()` says what each action means now."""

    metadata: ClassVar = {
        "name": "cardkit_v1",
        "render_modes": ["ansi"],
        "is_parallelizable": False,
    }
    render_mode = "ansi"

    def __init__(self, game: Game) -> None:
        super().__init__()
        self.game, self._rng = game, Random(game.seed)
        self.encoding = encoding = encoding_of(game.rules, game.players)
        self.possible_agents = [f"player_{seat}" for seat in range(game.players)]
        self.action_spaces, self.observation_spaces = {}, {}
        for agent in self.possible_agents:
            seen = spaces.Box(-LARGEST, LARGEST, (encoding.size,), np.float32)
            mask = spaces.Box(0, 1, (encoding.action_count,), np.int8)
            self.action_spaces[agent] = spaces.Discrete(encoding.action_count)
            self.observation_spaces[agent] = spaces.Dict(observation=seen, action_mask=mask)

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> None:
        """Deal again. A seed gives the deal that it gives in `new_game`."""
        if seed is not None:
            self._rng = Random(int(seed))
        old, deal = self.game, self._rng.getrandbits(52) if seed is None else seed
        self.game, self._steps = set_up(old.rules, old.players, deal, old.position, None), 0
        self.agents = self.possible_agents[:]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._ask_round()

    def _ask_round(self) -> None:
        """Those who may react are asked first, in a random order, and then the one to move."""
        game = self.game
        may_react = [seat for seat in range(game.players) if reactions(game.engine, seat)]
        self._asked = [*self._rng.sample(may_react, len(may_react)), game.current_player or 0]
        self._ask(0)

    def _ask(self, page: int) -> None:
        game, seat = self.game, self._asked[0]
        moves = [*reactions(game.engine, seat), WAIT] if self._asked[1:] else game.legal_moves(seat)
        self._page, self._moves = page, self.encoding.numbered(moves, page)
        self.agent_selection = self.possible_agents[seat]

    def moves(self) -> dict[int, Any]:
        """The move that each allowed action makes now. None turns to more moves."""
        return dict(self._moves)

    def observe(self, agent: str) -> dict[str, Any]:
        mask = np.zeros(self.encoding.action_count, np.int8)
        if agent == self.agent_selection:
            mask[list(self._moves)] = 1
        seat, tree = self.possible_agents.index(agent), self.game.tree
        peeks = [cards for _, cards in tree.shown_to(seat, tree.at)]
        seen = self.encoding.observed(view_of(self.game.engine, seat), peeks)
        return {"observation": seen, "action_mask": mask}

    def step(self, action: Any) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        if action is None or int(action) not in self._moves:
            raise CardkitError(f"The action {quoted(action)} is not allowed now. See action_mask.")
        move, self._steps = self._moves[int(action)], self._steps + 1
        if move is None:
            self._ask(self._page + 1)
        elif move is WAIT:
            self._asked.pop(0)
            self._ask(0)
        else:
            self.game.play(move, self._asked[0])
            self._ask_round()
        if self.game.is_over:
            won = zip(self.agents, shares(self.game.engine), strict=True)
            self.rewards = {one: 2 * share - 1 for one, share in won}
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        elif self._steps >= MOVE_LIMIT:
            self.truncations = dict.fromkeys(self.agents, True)

    def render(self) -> str:
        """The log, which everybody may read."""
        return "\n".join([*self.game.log, self.game.ending()]).strip()

    def close(self) -> None:
        """It holds nothing that needs closing."""
