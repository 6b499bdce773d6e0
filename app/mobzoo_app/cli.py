"""The `mobzoo` command."""

import io
import sys
from collections.abc import Sequence

import typer

from mobzoo import MobZooError
from mobzoo_app.commands import (
    ablation,
    bench,
    catalogue,
    contests,
    learning,
    playing,
    replaying,
    serving,
)
from mobzoo_app.display import printable

MISTAKE, FAILURE = 2, 1

app = typer.Typer(
    help="Gangster board games for reinforcement learning.",
    add_completion=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("games")(catalogue.games)
app.command("components")(catalogue.components)
app.command("demo")(learning.demo)
app.command("train")(learning.train)
app.command("eval")(contests.evaluate)
app.command("tournament")(contests.tournament)
app.command("benchmark")(contests.benchmark)
app.command("exploit")(learning.exploit)
app.command("ablate")(ablation.ablate)
app.command("play")(playing.play)
app.command("serve")(serving.serve)
app.command("replay")(replaying.replay)
app.command("bench")(bench.bench)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    words = list(sys.argv[1:] if arguments is None else arguments) or ["--help"]
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name needn't fit the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return typer.main.get_command(app).main(words, "mobzoo", standalone_mode=False) or 0
    except MobZooError as error:
        return _complain(str(error), MISTAKE)
    except typer.TyperException as error:
        command = getattr(getattr(error, "ctx", None), "command_path", "mobzoo")
        return _complain(f"{error.format_message()} (see `{command} --help`)", MISTAKE)
    except OSError as error:  # a full disk, say
        return _complain(str(error), FAILURE)


def _complain(message: str, status: int) -> int:
    print(f"mobzoo: {printable(message)}", file=sys.stderr)
    return status
