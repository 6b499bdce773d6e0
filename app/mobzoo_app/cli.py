"""The `mobzoo` command."""

import io
import sys
from collections.abc import Sequence

import typer

from mobzoo import MobZooError
from mobzoo_app.commands.ablate import ablate
from mobzoo_app.commands.bench import bench
from mobzoo_app.commands.benchmark import benchmark
from mobzoo_app.commands.components import components
from mobzoo_app.commands.dataset import dataset
from mobzoo_app.commands.demo import demo
from mobzoo_app.commands.eval import evaluate
from mobzoo_app.commands.exploit import exploit
from mobzoo_app.commands.export import export
from mobzoo_app.commands.games import games
from mobzoo_app.commands.play import play
from mobzoo_app.commands.probe import probe
from mobzoo_app.commands.replay import replay
from mobzoo_app.commands.serve import serve
from mobzoo_app.commands.tournament import tournament
from mobzoo_app.commands.train import train
from mobzoo_app.display import printable

MISTAKE, FAILURE = 2, 1

app = typer.Typer(
    help="Gangster board games for reinforcement ",
    add_completion=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("games")(games)
app.command("components")(components)
app.command("demo")(demo)
app.command("train")(train)
app.command("eval")(evaluate)
app.command("tournament")(tournament)
app.command("benchmark")(benchmark)
app.command("probe")(probe)
app.command("exploit")(exploit)
app.command("export")(export)
app.command("ablate")(ablate)
app.command("dataset")(dataset)
app.command("play")(play)
app.command("serve")(serve)
app.command("replay")(replay)
app.command("bench")(bench)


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
