"""`mobzoo serve`."""

import socket
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from mobzoo import MobZooError
from mobzoo_app.commands import arguments
from mobzoo_app.display import printable
from mobzoo_app.play.hints import PLAYS_ANY_GAME
from mobzoo_app.web.opponents import USUAL_AGENTS

LOOPBACK = "127.0.0.1"


def serve(
    context: typer.Context,
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free port.")
    ] = 8920,
    agents: Annotated[
        list[str] | None,
        typer.Option(
            "--agent",
            metavar="AGENT",
            help="An opponent to offer. Repeatable. By default all the shipped ones but llm.",
        ),
    ] = None,
    hint: arguments.HintAgent = PLAYS_ANY_GAME,
    folder: Annotated[
        Path | None,
        typer.Option(
            "--dir", metavar="DIR", help="Keeps the games. By default, one of the user's."
        ),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="S", help="Gives every new game this deal.")
    ] = None,
) -> None:
    """Play in a browser."""
    import uvicorn

    from mobzoo_app.web.server import create_app
    from mobzoo_app.web.tables import Tables

    folder = Path(typer.get_app_dir("mobzoo"), "games") if folder is None else folder.expanduser()
    tables = Tables(folder, agents or USUAL_AGENTS, arguments.named_adviser(context, hint), seed)
    with _listening(port) as listener, tables.opened():
        print(f"The table is at http://{LOOPBACK}:{listener.getsockname()[1]}/")
        print(printable(f"Every move is saved in {folder}. Ctrl+C stops."), flush=True)
        config = uvicorn.Config(
            create_app(tables), log_level="warning", proxy_headers=False, ws="none"
        )
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (")[0]
        raise MobZooError(f"can't listen on port {port}: {cause}; try another --port") from None
