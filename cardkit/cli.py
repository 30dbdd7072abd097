"""The `cardkit` command."""

import json
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cardkit.authoring.loading import load_code, served
from cardkit.authoring.rule_files import load_rules
from cardkit.core.catalog import find_game
from cardkit.core.errors import CardkitError
from cardkit.core.game import Game
from cardkit.core.replaying import load
from cardkit.core.rules import variant_title
from cardkit.core.words import counted, listed, option_key, quoted, shown
from cardkit.rooms import limits
from cardkit.ui import notebooks

if TYPE_CHECKING:
    from cardkit.analysis.reports import Results

app = typer.Typer(
    help="Play, teach and playtest small card games.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
# These are not rules, and have flags of their own.
_FLAGS = ("game", "players", "games", "seed", "workers", "path", "paper", "only", "font")
Port = Annotated[int | None, typer.Option(min=1, max=65535, help="The port to listen on.")]
Load = Annotated[
    list[Path] | None,
    typer.Option("--load", help="Run a file of your own games, variants and bots first."),
]
Browser = Annotated[bool, typer.Option(help="Open the page in a browser.")]


@app.command()
def serve(
    port: Port = None,
    browser: Browser = True,
    lan: Annotated[
        bool, typer.Option("--lan", help="Let other devices on your network in, with a token.")
    ] = False,
    url: Annotated[
        str | None, typer.Option(help="The address that visitors use, as behind a proxy.")
    ] = None,
    data_dir: Annotated[Path | None, typer.Option(help="Where games and rooms are kept.")] = None,
    max_visitors: Annotated[
        int, typer.Option(min=1, help="Open pages at once. Each takes about 60 MB.")
    ] = limits.VISITORS,
    new_keys: Annotated[
        bool, typer.Option("--new-keys", help="Replace the token and the teacher's key.")
    ] = False,
    code: Load = None,
) -> None:
    """Serve the games, with the lobby at /. Only this computer is let in, unless you say --lan."""
    from cardkit.hosting import server

    with served(code or ()):
        server.serve(port, browser, lan, url, data_dir, max_visitors, new_keys)


@app.command()
def lab(
    folder: Annotated[Path, typer.Argument(help="Your working folder.")] = Path(
        "cardkit-notebooks"
    ),
    port: Port = None,
    browser: Browser = True,
) -> None:
    """Put the notebooks in a working folder, and open JupyterLab there."""
    from jupyterlab.labapp import LabApp

    from cardkit.hosting.network import free_port

    if kept := notebooks.copy_to(folder):
        typer.echo(f"Kept your own {listed(kept)}. Rename or delete one to get a fresh copy.")
    notebooks.use_our_jupyter_files()
    flags = [f"--ServerApp.root_dir={folder.resolve()}", "--ip=127.0.0.1"]
    flags += [f"--port={free_port(port, 8888)}", "--ServerApp.port_retries=0"]
    flags += [] if browser else ["--no-browser"]
    # Containers run as root, and `serve` does not object either.
    LabApp.launch_instance([*flags, "--allow-root"])  # type: ignore[no-untyped-call]


@app.command()
def site(
    folder: Annotated[Path, typer.Argument(help="A new folder, or one with an earlier build.")],
    code: Load = None,
    deck: Annotated[Path | None, typer.Option(help="A deck file, for Ultimate Awesome.")] = None,
) -> None:
    """Build a site that any static host can serve. Its visitors install nothing."""
    from cardkit.hosting.site.build import build

    typer.echo("Building the site. It takes about a minute.")
    with _warnings_told():
        theirs = build(folder, code or (), deck)
    if theirs:
        typer.echo(f"It holds {listed(theirs)}, which any visitor can read.")
    typer.echo(
        f"Put {folder} on a web host. To try it, run this there: python -m http.server -b 127.0.0.1"
    )


@app.command()
def replay(file: Annotated[Path, typer.Argument(help="A saved game.")], code: Load = None) -> None:
    """Print a saved game, move by move."""
    _load(code)
    for line in _transcript(load(file)):
        # A note from somebody else must not be able to steer the terminal.
        typer.echo(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", line))


Name = Annotated[str, typer.Argument(help="cqns, eins, absolute, awesome, or one that you load.")]
Players = Annotated[int | None, typer.Option(help="How many play.")]
Games = Annotated[int, typer.Option(help="How many deals to play.")]
Bots = Annotated[str, typer.Option(help="One bot, or one for each seat: greedy,random.")]
Seed = Annotated[int | None, typer.Option(help="Makes the run repeat.")]
Workers = Annotated[int | None, typer.Option(help="Processes. A long run uses every core.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Html = Annotated[Path | None, typer.Option(help="Also write the report to this page.")]
Save = Annotated[Path | None, typer.Option(help="Also save the report, to compare later.")]
RuleFile = Annotated[Path | None, typer.Option(help="A rule file.")]
Changes = Annotated[list[str] | None, typer.Option("--set", help="An option: hand_size=5.")]


@app.command()
def playtest(
    game: Name,
    changes: Changes = None,
    rules: RuleFile = None,
    players: Players = None,
    games: Games = 1000,
    bots: Bots = "greedy",
    skill: Annotated[bool, typer.Option(help="Also measure how much skill pays.")] = False,
    start: Annotated[
        Path | None, typer.Option("--from", help="A saved game, to go on from.")
    ] = None,
    seed: Seed = None,
    workers: Workers = None,
    as_json: Json = False,
    html: Html = None,
    save: Save = None,
    code: Load = None,
) -> None:
    """Let bots play many games, and report on them."""
    from cardkit.analysis import playtests

    _load(code)
    options = _rule_set(game, rules, changes)
    run: dict[str, Any] = {"seed": seed, "workers": workers, "progress": sys.stderr.isatty()}
    options |= {"bots": _bots(bots), "skill": skill} | ({"position": start} if start else {})
    _show(playtests.playtest(game, players, games, **run, **options), as_json, html, save)


@app.command()
def compare(
    game: Name,
    rule_sets: Annotated[
        list[str],
        typer.Argument(
            help="Each is a rule file, a saved .report, 'usual', or options: "
            "'hand_size=5 reverse=never'. One alone is compared with the usual rules."
        ),
    ],
    players: Players = None,
    games: Annotated[int | None, typer.Option(help="How many deals. Usually 1,000.")] = None,
    bots: Annotated[str | None, typer.Option(help="As for playtest. Usually greedy.")] = None,
    primary: Annotated[str | None, typer.Option(help="The metric to test: seat_gap.")] = None,
    seed: Seed = None,
    workers: Workers = None,
    as_json: Json = False,
    html: Html = None,
    save: Save = None,
    code: Load = None,
) -> None:
    """Play rule sets on the same deals, and report what differs."""
    from cardkit.analysis import playtests

    _load(code)
    sets: dict[str, Any] = {"usual": {}} if len(rule_sets) == 1 else {}
    for given in rule_sets:
        typed = re.split(r"[\s;,]+(?=[\w.]+ *=)", given)
        sets[given] = _options(typed) if "=" in given else {} if given == "usual" else Path(given)
    run: dict[str, Any] = {"seed": seed, "workers": workers, "progress": sys.stderr.isatty()}
    run |= {"bots": _bots(bots)} if bots else {}
    found = playtests.compare(game, sets, players, games, primary=primary, **run)
    found.words = {name: one.setup.changes for name, one in found.reports.items() if "=" in name}
    _show(found, as_json, html, save)


@app.command()
def tournament(
    game: Name,
    folder: Annotated[Path, typer.Argument(help="A folder with one bot in each .py file.")],
    seconds_per_move: Annotated[float, typer.Option(help="A slower bot forfeits the game.")] = 1,
    changes: Changes = None,
    rules: RuleFile = None,
    players: Players = None,
    games: Annotated[int | None, typer.Option(help="How many deals each table plays.")] = None,
    seed: Seed = None,
    workers: Workers = None,
    as_json: Json = False,
    html: Html = None,
    code: Load = None,
) -> None:
    """Rank a class's bots. It runs their files, and guards against accidents but not attacks."""
    from cardkit.analysis import playtests

    _load(code)
    options = _rule_set(game, rules, changes)
    options["seconds_per_move"] = seconds_per_move
    run: dict[str, Any] = {"seed": seed, "workers": workers, "progress": sys.stderr.isatty()}
    _show(playtests.tournament(game, folder, players, games, **run, **options), as_json, html, None)


@app.command("print")
def print_and_play(
    game: Name,
    out: Annotated[Path | None, typer.Option(help="The PDF. By default, GAME.pdf.")] = None,
    paper: Annotated[str, typer.Option(help="a4 or letter.")] = "a4",
    changes: Changes = None,
    rules: RuleFile = None,
    deck: Annotated[str | None, typer.Option(help="A deck file of your own.")] = None,
    players: Annotated[int | None, typer.Option(help="By default, the most that can play.")] = None,
    only: Annotated[str, typer.Option(help="Some of the parts.")] = "rules,cards,puzzles",
    seed: Annotated[int, typer.Option(help="The number of the first puzzle.")] = 1,
    level: Annotated[int | None, typer.Option(help="Puzzles of one level, 1 to 3.")] = None,
    font: Annotated[Path | None, typer.Option(help="A .ttf for letters that ours lacks.")] = None,
    backs: Annotated[bool, typer.Option(help="Add backs, for printing on both sides.")] = False,
    bleed: Annotated[float, typer.Option(help="Millimetres to spare round each card.")] = 0,
    images: Annotated[Path | None, typer.Option(help="A new folder, for a PNG of each.")] = None,
    sheets: Annotated[
        Path | None, typer.Option(help="A new folder, for a virtual tabletop's grids of cards.")
    ] = None,
    code: Load = None,
) -> None:
    """Make a PDF of real-size cards, a page of rules, and puzzle worksheets with answers."""
    from cardkit import printing

    _load(code)
    options: dict[str, Any] = _rule_set(game, rules, changes) | ({"deck": deck} if deck else {})
    options |= {"backs": backs, "bleed": bleed, "images": images, "sheets": sheets, "level": level}
    out = out or Path(f"{find_game(game).name}.pdf")
    with _warnings_told():
        printing.print_and_play(
            out, game, players, paper=paper, only=only, seed=seed, font=font, **options
        )
    typer.echo(f"Wrote {out}. Print it at 100%, or “actual size”.")
    if backs:
        typer.echo("Print on both sides, turning on the long edge.")
    for folder in filter(None, [images, sheets]):
        typer.echo(f"The images are in {folder}, and cards.csv lists them.")


@contextmanager
def _warnings_told() -> Iterator[None]:
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
        yield
    for text in dict.fromkeys(str(warning.message) for warning in caught or ()):
        typer.echo(f"Warning: {text}", err=True)


def _load(files: list[Path] | None) -> None:
    for file in files or ():
        load_code(file)


def _rule_set(game: str, file: Path | None, changes: list[str] | None) -> dict[str, Any]:
    options = (load_rules(file) if file else {}) | _options(changes or [])
    if find_game(options.pop("game", game)) is not find_game(game):
        raise CardkitError(f"{file} is for another game.")
    return options


def _bots(typed: str) -> str | list[str]:
    return typed.split(",") if "," in typed else typed


def _options(changes: list[str]) -> dict[str, Any]:
    options: dict[str, Any] = {}
    for change in changes:
        name, equals, value = change.partition("=")
        if not equals or option_key(name) in _FLAGS:
            raise CardkitError(f"Write a rule's option like hand_size=5, not {quoted(change)}.")
        name = option_key(name)
        if name == "variants":
            options.setdefault(name, []).extend(re.findall(r"[^,;+]+", value))
        elif options.setdefault(name, value.strip()) != value.strip():
            raise CardkitError(f"{name} is set twice. Keep one.")
    return options


def _show(results: "Results", as_json: bool, html: Path | None, save: Path | None) -> None:
    if as_json:
        summary = json.loads(results.summary.reset_index().to_json(orient="records"))
        report: Any = next(iter(results.by_name.values()), results)
        found = {"seed": report.seed, "games": len(report.games), "findings": results.findings}
        typer.echo(json.dumps({**found, "summary": summary}, indent=2))
    else:
        table = results.summary.drop(columns="definition", errors="ignore").round(3)
        typer.echo(
            re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", f"{results!r}\n\n{table.to_string()}")
        )
    if html:
        results.to_html(html)
    if save:
        results.save(save)


def _transcript(game: Game) -> Iterator[str]:
    game.go_to(-1)
    yield f"{game.spec.title}: {listed(game.names)}. Seed {game.seed}."
    options = [f"{name} = {shown(value)}" for name, value in game.rules.changes().items()]
    if changes := [*map(variant_title, game.rules.variants), *options]:
        yield f"Changed rules: {'; '.join(changes)}"
    yield from (f"Warning: {warning}" for warning in filter(None, [game.surprise]))
    if note := game.tree.line[0].note:
        yield f"Note: {note}"
    for number, (sentence, played) in enumerate(zip(game.log, game.history, strict=True), 1):
        yield f"{number:>4}. {sentence}"
        if played.note:
            yield f"      Note: {played.note}"
    waiting = listed(game.names[seat] for seat in game.to_move)
    yield game.ending() if game.is_over else f"Not finished: {waiting} to move."
    for branch in game.branches:
        yield f"Branch after move {branch.after}: {'; '.join(map(str, branch.moves))}"
    for rating in game.ratings:
        yield f"Rated {counted(rating['stars'], 'star')} of 5. {rating['comment']}".strip()


def main() -> None:
    # A Windows pipe cannot take every letter of every name.
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        app(prog_name="cardkit")
    except CardkitError as error:
        sys.exit(f"cardkit: {error}")
