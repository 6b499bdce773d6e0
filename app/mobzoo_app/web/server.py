"""The table's addresses."""

import json
import mimetypes
from pathlib import Path
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, ConfigDict, Field

from mobzoo import MobZooError
from mobzoo_app.play.table import Table
from mobzoo_app.web import lobby, review, scene
from mobzoo_app.web.guard import guard
from mobzoo_app.web.help import help_for
from mobzoo_app.web.tables import NoSuchGame, Tables

STATIC = Path(__file__).with_name("static")
LARGEST_REQUEST = 16_000
LONGEST_MOVE = 64
SECONDS_A_REQUEST = 0.3  # of the agents' moves, after which the page shows them and asks for more

Data = dict[str, Any]


class _Page(BaseModel):
    seen: Annotated[int, Field(ge=0)] = 0
    """How many entries of the log the page has already."""
    width: Annotated[int | None, Field(ge=300, le=1400)] = None
    """The pixels that it has for the board. Without it, the drawing keeps its usual frame."""


class _ReplayPage(_Page):
    seat: int | None = None


Page = Annotated[_Page, Query()]


class _Request(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class NewGame(_Request):
    game: str
    seat: int
    opponents: Annotated[list[str], Field(min_length=1)]
    options: dict[str, int | bool | str] = {}


class Turn(_Request):
    at: int
    """The number of moves made in the position that the page shows."""


class Move(Turn):
    action: int


class Steps(Turn):
    actions: Annotated[list[int], Field(min_length=1, max_length=LONGEST_MOVE)]
    sure: bool = False


class Offer(Turn):
    offer: Data
    message: str = ""


class OutOfDate(MobZooError):
    pass


class _Json(JSONResponse):
    def render(self, content: Any) -> bytes:
        """With escapes, as UTF-8 can't hold the lone surrogates of a file name in Latin-1."""
        return json.dumps(content, separators=(",", ":")).encode()


def create_app(tables: Tables) -> FastAPI:
    mimetypes.add_type("text/javascript", ".js")  # Windows may say otherwise, and modules then fail
    app = FastAPI(openapi_url=None, default_response_class=_Json, max_body_size=LARGEST_REQUEST)
    app.middleware("http")(guard)
    app.mount("/static", StaticFiles(directory=STATIC))

    @app.exception_handler(MobZooError)
    def refuse(request: Request, error: MobZooError) -> JSONResponse:
        status = {NoSuchGame: 404, OutOfDate: 409}.get(type(error), 400)
        return _error(str(error), status)

    @app.exception_handler(RequestValidationError)
    def refuse_malformed(request: Request, error: RequestValidationError) -> JSONResponse:
        fault = error.errors()[0]
        return _error(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}", 400)

    @app.get("/")
    def front_page() -> FileResponse:
        return FileResponse(STATIC / "lobby.html")

    @app.get("/games/{game}")
    @app.get("/games/{game}/replay")
    def table_page(game: str) -> FileResponse:
        return FileResponse(STATIC / "table.html")

    @app.get("/api/lobby")
    def show_lobby() -> Data:
        return lobby.lobby(tables)

    @app.post("/api/games")
    def start(new: NewGame) -> Data:
        setup = lobby.setup_for(new.game, len(new.opponents) + 1, new.options)
        return {"id": tables.start(setup, new.seat, new.opponents)}

    @app.get("/api/games/{game}")
    def show(game: str, page: Page) -> Data:
        with tables.table(game) as table:
            return scene.scene(table, page.seen, page.width)

    @app.delete("/api/games/{game}")
    def delete(game: str) -> Data:
        tables.delete(game)
        return {}

    @app.post("/api/games/{game}/advance")
    def advance(game: str, page: Page) -> Data:
        with tables.table(game) as table:
            table.advance(SECONDS_A_REQUEST)
            return scene.scene(table, page.seen, page.width)

    @app.post("/api/games/{game}/move")
    def move(game: str, move: Move, page: Page) -> Data:
        with tables.table(game) as table:
            _check_position(table, move)
            table.play(move.action)
            return scene.scene(table, page.seen, page.width)

    @app.post("/api/games/{game}/steps")
    def steps(game: str, steps: Steps, page: Page) -> Data:
        with tables.table(game) as table:
            _check_position(table, steps)
            begun = table.take(steps.actions, steps.sure)
            return scene.scene(table, page.seen, page.width, begun)

    @app.post("/api/games/{game}/offer")
    def offer(game: str, offer: Offer, page: Page) -> Data:
        with tables.table(game) as table:
            _check_position(table, offer)
            table.offer(offer.offer, offer.message)
            return scene.scene(table, page.seen, page.width)

    @app.post("/api/games/{game}/hint")
    def hint(game: str, turn: Turn) -> Data:
        with tables.table(game) as table:
            _check_position(table, turn)
            view, adviser = table.own_turn(), table.adviser(tables.adviser)
        # The game is free meanwhile, as a hint can take a while.
        return scene.hint(table, adviser.name, adviser.hint(view))

    @app.get("/api/games/{game}/rules")
    def rules(game: str) -> Data:
        with tables.table(game) as table:
            return help_for(table)

    @app.get("/api/games/{game}/replay")
    def replay(game: str) -> JSONResponse:
        with tables.table(game) as table:
            table.require_end()
            name = f'attachment; filename="{table.setup.game.name}-{game}.json"'
            return _Json(table.replay_dict(), headers={"Content-Disposition": name})

    @app.get("/api/games/{game}/positions/{move}")
    def position(game: str, move: int, page: Annotated[_ReplayPage, Query()]) -> Data:
        with tables.table(game) as table:
            return review.position(table, move, page.seen, page.width, page.seat)

    @app.get("/api/games/{game}/bargains")
    def bargains(game: str) -> Data:
        with tables.table(game) as table:
            return {"bargains": review.bargains(table)}

    @app.get("/api/games/{game}/bargains/{move}")
    def worth(game: str, move: int) -> Data:
        with tables.table(game) as table:
            table.require_end()
            replay = table.replay()
        return review.worth(replay, move)

    @app.post("/api/games/{game}/branch")
    def branch(game: str, turn: Turn) -> Data:
        with tables.table(game) as table:
            return {"id": tables.go_on(table.rewound(turn.at))}

    return app


def _error(message: str, status: int) -> JSONResponse:
    return _Json({"error": message}, status)


def _check_position(table: Table, turn: Turn) -> None:
    if turn.at != table.moves:
        raise OutOfDate("the game has moved on since this page showed it")
