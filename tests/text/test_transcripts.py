import json
from contextlib import contextmanager
from pathlib import Path

import pytest

from mobzoo import MobZooError
from mobzoo_agents.llm.transcripts import Transcript
from tests.text.server import lines_in


@contextmanager
def room_for(size):
    resource = pytest.importorskip("resource")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


@pytest.mark.parametrize("saved", [0, 2])
def test_a_full_disk_leaves_only_whole_lines(tmp_path, saved):
    transcript, turns = Transcript(tmp_path, {}), [{"decision": at} for at in range(saved + 1)]
    for turn in turns[:-1]:
        transcript.add(turn)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    room = sum(map(len, before.values())) + 5
    with pytest.raises(MobZooError, match="can't save transcripts"), room_for(room):
        transcript.add(turns[-1])
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    transcript.add(turns[-1])
    assert lines_in(tmp_path) == [{"format": 1}, *turns]


def test_a_passing_refusal_to_open_the_file_costs_no_turn(tmp_path, monkeypatch):
    def refuse_once(*_):
        monkeypatch.undo()
        raise PermissionError(13, "The file is in use")

    transcript = Transcript(tmp_path, {})
    transcript.add({"decision": 0})
    monkeypatch.setattr(Path, "open", refuse_once)
    transcript.add({"decision": 1})
    assert lines_in(tmp_path)[1:] == [{"decision": 0}, {"decision": 1}]


def test_any_text_reads_back_in_any_locale(tmp_path):
    turn = {"say": "café \u2028 \udce9 \r\n 🎲"}
    Transcript(tmp_path, {}).add(turn)
    (path,) = tmp_path.iterdir()
    assert json.loads(path.read_text("ascii").splitlines()[1]) == turn
