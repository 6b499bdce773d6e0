"""The conversation of `mobzoo play`: the board, the moves, and the person's commands."""

import os
import shlex
import shutil
import sys
import textwrap
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from mobzoo import MobZooError
from mobzoo.core.events import FORCED_KIND
from mobzoo.core.negotiation import offers
from mobzoo.core.state import player_name
from mobzoo_app.display import print_table, printable
from mobzoo_app.play import typed_moves
from mobzoo_app.play.saved_games import SaveFile, unused
from mobzoo_app.play.table import Table

LONGEST_LINE = 2000
HELP = """\
3              make the third move in the list
bid 20         make the one move that has these words, or their beginnings, in this order
hint           what the hint agent would do
offer          list what can be offered or asked for now
offer player_2 give money 3, peace ask crates 2
               make a whole offer; `counter give ... ask ...` replaces all of an offer's terms
say TEXT       say something to the table; under private talk, `say @player_2 TEXT` to one seat
board, log     show the board and the moves again; show all that you have seen
rules          the rules in brief
save [FILE]    save the game, now and after every move
replay FILE    write the game so far as a replay
quit           save and leave"""


class Terminal:
    def __init__(
        self, table: Table, adviser: str | None, file: SaveFile | None, replay: Path | None
    ) -> None:
        self._table, self._file, self._replay = table, file, replay
        self._adviser = adviser
        view = table.view()
        self._seen = view.history_length - len(view.news)
        self._hinted = False
        self._commands: dict[str, Callable[[str], None]] = {
            "help": lambda _: _show(HELP),
            "?": lambda _: _show(HELP),
            "rules": lambda _: _show_paragraphs(table.rules()),
            "board": lambda _: self._show_board(),
            "log": lambda _: _show("\n".join(map(str, table.view().history))),
            "hint": lambda _: self._hint(),
            "say": table.say,
            "save": self._save_as,
            "replay": lambda typed: self._write_replay(_path(typed)),
            "quit": self._leave,
            "exit": self._leave,
        }

    def run(self) -> None:
        table = self._table
        if sys.stdin.isatty():
            with suppress(ImportError):
                import readline  # noqa: F401  (gives `input` its editing and history)
        seats = enumerate(table.names)
        who = (f"{player_name(at)}: {'you' if at == table.seat else name}" for at, name in seats)
        _show(f"{table.setup.game.id}. {', '.join(who)}. Type `help` for the commands.")
        try:
            self._play()
        except (EOFError, KeyboardInterrupt):
            print()
        finally:
            table.leave()
            try:
                self._close()
            finally:
                if self._file is not None:
                    self._file.close()

    def _play(self) -> None:
        table = self._table
        while True:
            try:
                table.advance()
            except MobZooError as error:
                if not table.over:
                    raise
                _complain(str(error))
            try:
                if self._file is not None:
                    self._file.save(table)
            except MobZooError as error:
                _complain(f"{error}; `save FILE` names another place")
            self._show_news()
            self._show_board()
            if table.over:
                return
            before = table.moves
            while table.moves == before:
                try:
                    self._obey(_read("> "))
                except MobZooError as error:
                    _complain(str(error))

    def _obey(self, line: str) -> None:
        word, _, rest = line.partition(" ")
        word, rest, view = word.lower(), rest.strip(), self._table.view()
        if word in self._commands:
            self._commands[word](rest)
        elif word == "offer" and not rest:
            self._show_terms()
        elif word in ("offer", "counter") and typed_moves.spells_terms(rest):
            self._table.offer(typed_moves.read_offer(view, rest))
        elif line:
            action = typed_moves.read_move(view, line)
            _show(f"You: {view.action_name(action)}")
            self._table.play(action)

    def _show_news(self) -> None:
        unseen = self._table.view().history_from(self._seen)
        news = [entry for entry in unseen if getattr(entry, "kind", "") != FORCED_KIND.name]
        _show("\n".join(f"  * {entry}" for entry in news))
        self._seen += len(unseen)

    def _show_board(self) -> None:
        view = self._table.view()
        _show(f"\n{view.text(messages=False)}\n\n")
        if self._table.over:
            self._show_result()
            return
        legal = enumerate(view.legal_actions, 1)
        _show_columns([f"{place:>3}  {view.action_name(action)}" for place, action in legal])
        if offers.menu(view):
            _show("Or type a whole offer at once: `offer` shows how.")

    def _show_result(self) -> None:
        table = self._table
        winners, scores, names = table.winners, table.scores, table.names
        names[table.seat] = "you"
        ranked = sorted(range(len(names)), key=lambda seat: (seat not in winners, -scores[seat]))
        rows = [
            (player_name(seat), names[seat], str(scores[seat]), "wins" * (seat in winners))
            for seat in ranked
        ]
        print_table(("seat", "who", "score", "result"), rows, {"seat", "who", "result"})
        if not winners:
            _show("Nobody wins.")

    def _show_terms(self) -> None:
        view = self._table.view()
        menu = offers.menu(view)
        if not menu:
            raise MobZooError("you can't make an offer now")
        for partner in menu:
            for side in ("give", "ask"):
                _show(f"offer {partner['to']} {side}")
                _show("\n".join(f"    {_term_line(term)}" for term in partner[side]))
        _show(f"Name all the terms that you want, up to {offers.TERMS_A_SIDE} a side.")
        if standing := offers.on_table(view):
            _show(f"As it stands, it would be: offer {typed_moves.write_offer(standing)}")
            return
        sides = {
            side: {term["kind"]: term["details"][0]["value"] for term in menu[0][side][some]}
            for side, some in (("give", slice(-2, None)), ("ask", slice(1)))
        }
        _show(f"For example: offer {typed_moves.write_offer({'to': menu[0]['to'], **sides})}")

    def _hint(self) -> None:
        view, adviser = self._table.view(), self._table.adviser(self._adviser)
        name = adviser.name
        if not self._hinted:
            _show(f"Asking {name}. An agent's first use in a game compiles, for up to a minute.")
        hint, self._hinted = adviser.hint(view), True

        def listed(action: int) -> str:
            return f"{view.legal_actions.index(action) + 1}  {view.action_name(action)}"

        if hint.offer is None:
            steps = [listed(hint.move.actions[0]), *hint.move.names[1:]]
            _show(f"{name} suggests: {', then '.join(steps)}")
        else:
            _show(f"{name} suggests: offer {typed_moves.write_offer(hint.offer)}")
        _show_paragraphs([hint.expects])
        if len(hint.ratings) > 1:
            rows = [
                (listed(rated.action), f"{rated.effort:.0%}", f"{rated.chance:.0%}")
                for rated in hint.ratings
            ]
            print_table(("move", "searched", "chance of winning"), rows, {"move"})

    def _save_in(self, path: Path | None = None) -> Path:
        """By default in the game's own file, which it gets if it has none."""
        old = self._file
        if old is not None and (path is None or os.path.abspath(path) == os.path.abspath(old.path)):
            old.save(self._table)
            return old.path
        self._file = SaveFile.new(path or self._free_name(), self._table)
        if old is not None:
            old.close()
        return self._file.path

    def _save_as(self, typed: str) -> None:
        path = self._save_in(_path(typed) if typed else None)
        _show(f"Saved. To go on later: mobzoo play --resume {shlex.quote(str(path))}")

    def _free_name(self) -> Path:
        names = (Path(f"{self._table.setup.game.name}-{number}.json") for number in count(1))
        return next(name for name in names if not os.path.lexists(name))

    def _write_replay(self, file: Path) -> None:
        self._table.replay().save(unused(file))
        _show(f"Written. To watch it: mobzoo replay {shlex.quote(str(file))}")

    def _leave(self, _: str) -> None:
        try:
            self._save_in()
        except MobZooError as error:
            raise MobZooError(f"{error}; `save FILE` first, or press Ctrl+C to lose it") from None
        raise EOFError

    def _close(self) -> None:
        """However the game is left, nothing of it is lost."""
        if not self._table.over:
            self._save_as("")
        elif self._replay is not None:
            try:
                self._write_replay(self._replay)
            except MobZooError:
                self._save_as("")
                raise
        elif sys.stdin.isatty():  # or the rest of a script's moves would be taken for names
            self._offer_replay()

    def _offer_replay(self) -> None:
        with suppress(EOFError, KeyboardInterrupt):
            while True:
                try:
                    if typed := _read("A file to keep the replay in, or Enter for none: "):
                        self._write_replay(_path(typed))
                    return
                except MobZooError as error:
                    _complain(str(error))
        print()


def _path(typed: str) -> Path:
    if not typed:
        raise MobZooError("name a file, such as game.json")
    quoted = len(typed) > 1 and typed[0] == typed[-1] and typed[0] in "'\""
    return Path(os.path.expanduser(typed[1:-1] if quoted else typed))


def _read(prompt: str) -> str:
    try:
        line = input(prompt)
    except UnicodeDecodeError:
        raise MobZooError("that line is not text") from None
    if len(line) > LONGEST_LINE:
        raise MobZooError(f"a line has at most {LONGEST_LINE:,} characters")
    return line.lstrip("\ufeff").strip().expandtabs(1)


def _term_line(term: dict[str, Any]) -> str:
    values = [detail["value"] for detail in term["details"]]
    if values[0] is True:
        choices = ""
    elif len(values) > 2 and values == list(range(1, len(values) + 1)):
        choices = f" 1..{len(values)}"
    else:
        choices = " " + " | ".join(map(str, values))
    about = "" if term["about"] == term["kind"] else f"   ({term['about']})"
    return f"{term['kind']}{choices}{about}"


def _complain(message: str) -> None:
    print(printable(message[:1].upper() + message[1:]))


def _show(text: str) -> None:
    for line in text.removesuffix("\n").split("\n") if text else ():
        print(printable(line))


def _show_paragraphs(paragraphs: list[str]) -> None:
    width = min(shutil.get_terminal_size().columns, 100)
    _show("\n\n".join(textwrap.fill(text, width, break_on_hyphens=False) for text in paragraphs))


def _show_columns(cells: list[str]) -> None:
    width = max(map(len, cells)) + 2
    columns = max(shutil.get_terminal_size().columns // width, 1)
    rows = -(-len(cells) // columns)
    for row in range(rows):
        _show("".join(cell.ljust(width) for cell in cells[row::rows]).rstrip())
