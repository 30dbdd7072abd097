"""The `cardkit` command."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from cardkit.core.errors import CardkitError
from cardkit.core.game import Game
from cardkit.core.rules import variant_name
from cardkit.core.saving import load
from cardkit.core.words import counted, listed, shown
from cardkit.hosting import notebooks

app = typer.Typer(
    help="Play, teach and playtest small card games.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
Port = Annotated[int | None, typer.Option(min=1, max=65535, help="The port to listen on.")]
Browser = Annotated[bool, typer.Option(help="Open the page in a browser.")]


@app.command()
def serve(port: Port = None, browser: Browser = True) -> None:
    """Serve the games to this computer, with the lobby at /."""
    from cardkit.hosting import server

    server.serve(port, browser)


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

    if kept := notebooks.copy_to(folder):
        typer.echo(f"Kept your own {listed(kept)}. Rename or delete one to get a fresh copy.")
    notebooks.use_our_jupyter_files()
    flags = [f"--ServerApp.root_dir={folder.resolve()}", "--ip=127.0.0.1"]
    flags += [f"--port={port}", "--ServerApp.port_retries=0"] if port else []
    flags += [] if browser else ["--no-browser"]
    # Containers run as root, and `serve` does not object either.
    LabApp.launch_instance([*flags, "--allow-root"])  # type: ignore[no-untyped-call]


@app.command()
def replay(file: Annotated[Path, typer.Argument(help="A saved game.")]) -> None:
    """Print a saved game, move by move."""
    for line in _transcript(load(file)):
        # A note from somebody else must not be able to steer the terminal.
        typer.echo(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", line))


def _transcript(game: Game) -> Iterator[str]:
    game.go_to(-1)
    yield f"{game._box.title}: {listed(game.names)}. Seed {game.seed}."
    changes = [f"{name} = {shown(value)}" for name, value in game.rules.changes().items()]
    if changes := changes + [variant_name(variant) for variant in game.rules.variants]:
        yield f"Changed rules: {'; '.join(changes)}"
    if note := game._history.line[0].note:
        yield f"Note: {note}"
    for number, (sentence, played) in enumerate(zip(game.log, game.history, strict=True), 1):
        yield f"{number:>4}. {sentence}"
        if played.note:
            yield f"      Note: {played.note}"
    waiting = listed(game.names[seat] for seat in game.to_move)
    yield game._ending() if game.is_over else f"Not finished: {waiting} to move."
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
