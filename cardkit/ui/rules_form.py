"""A game's options and variants as an ipywidgets form."""

from typing import Any

import ipywidgets
import traitlets

from cardkit.core.catalog import find_game
from cardkit.core.declarations import Option, options_of
from cardkit.core.errors import CardkitError
from cardkit.core.game import Game
from cardkit.core.rules import Rules, Variant, variant_help, variant_name, variant_title
from cardkit.core.tracing import is_own
from cardkit.core.variants import make_rules
from cardkit.core.words import shown
from cardkit.ui.forms import offered

LONGEST_SLIDER = 50
FIELD = {"style": {"description_width": "initial"}, "layout": {"width": "auto"}}


class RulesForm(ipywidgets.VBox, ipywidgets.ValueWidget):  # type: ignore[misc]
    """`value` has the keywords for these rules, as in `new_game("eins", **form.value)`."""

    value = traitlets.Dict()

    def __init__(self, rules: Rules, variants: list[Variant], name: str) -> None:
        self._spec, self._rules, self._showing = find_game(name), rules, False
        self._ticks = {
            variant: ipywidgets.Checkbox(
                description=variant_title(variant), tooltip=variant_help(variant), indent=False
            )
            for variant in variants
        }
        options = [option for kind in (rules.game, *variants) for option in options_of(kind)]
        self._fields = {one.name: field for one in options if (field := _field(one))}
        self._problem = ipywidgets.Label(style={"text_color": "#c4271b"})
        inputs = [*self._ticks.values(), *self._fields.values()]
        super().__init__([*inputs, self._problem], layout={"min_width": "300px"})
        self.value = _keywords(rules)
        for widget in inputs:
            widget.observe(self._edited, "value")

    @traitlets.validate("value")
    def _valid(self, proposal: Any) -> dict[str, Any]:
        self._rules = make_rules(self._spec, proposal.value, self._ticks)
        self._show()
        return _keywords(self._rules)

    def _show(self) -> None:
        """A variant's options are offered only while it is ticked."""
        values, self._showing, self._problem.value = dict(self._rules), True, ""
        for variant, tick in self._ticks.items():
            tick.value = variant in self._rules.variants
        for name, field in self._fields.items():
            field.layout.display = None if name in values else "none"
            if name in values:
                typed = isinstance(field, ipywidgets.Text)
                field.value = shown(values[name]) if typed else values[name]
        self._showing = False

    def _edited(self, change: object) -> None:
        if self._showing:
            return
        ticked = [variant for variant, tick in self._ticks.items() if tick.value]
        given = dict(self._rules) | {name: field.value for name, field in self._fields.items()}
        wanted = dict(Rules(self._rules.game, tuple(ticked), given)) | {"variants": ticked}
        try:
            rules = make_rules(self._spec, wanted, self._ticks)
        except CardkitError as error:
            self._problem.value = str(error)
        else:
            self.value = _keywords(rules)


def _keywords(rules: Rules) -> dict[str, Any]:
    variants = [variant if is_own(variant) else variant_name(variant) for variant in rules.variants]
    return dict(rules) | {"variants": variants}


def _field(option: Option) -> Any:
    """None for an option that no field can hold, such as a deck."""
    about = {"description": option.label, "tooltip": option.help, **FIELD}
    if option.choices:
        choices = [(shown(choice), choice) for choice in option.choices]
        return ipywidgets.Dropdown(options=choices, value=option.default, **about)
    if isinstance(option.default, bool):
        return ipywidgets.Checkbox(option.default, indent=False, **about)
    if option.low is not None and option.high is not None:
        numbers = range(option.low, option.high + 1)
        if option.seat:
            choices = [(f"Player {seat + 1}", seat) for seat in numbers]  # type: ignore[misc]
            return ipywidgets.Dropdown(options=choices, value=option.default, **about)
        kind = ipywidgets.IntSlider if len(numbers) <= LONGEST_SLIDER else ipywidgets.BoundedIntText
        limits = {"min": option.low, "max": option.high, "continuous_update": False}
        return kind(option.default, **limits, **about)
    if isinstance(option.default, tuple):
        return ipywidgets.Text(shown(option.default), continuous_update=False, **about)
    return None


def rules_form(game: str | Game, variants: list[Variant] | tuple[Variant, ...] = ()) -> RulesForm:
    """A form of the options and variants of the game with this name, or of a `Game`'s rules.

    It also offers any `variants` of your own. Its `value` can be set, observed and linked.
    """
    spec = game.spec if isinstance(game, Game) else find_game(game)
    rules = game.rules if isinstance(game, Game) else Rules(spec.engine)
    own = make_rules(spec, {"variants": [*variants]}).variants
    return RulesForm(rules, offered(spec, [*own, *rules.variants]), spec.name)
