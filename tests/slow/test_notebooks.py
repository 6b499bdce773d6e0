from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOKS = sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def outputs_of(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", ())]


def pictures_in(notebook):
    kinds = [kind for output in outputs_of(notebook) for kind in output.get("data", ())]
    return [kind for kind in kinds if kind.startswith("image/")]


def test_there_are_notebooks():
    assert len(NOTEBOOKS) >= 4


@each_notebook
def test_a_notebook_is_stored_with_a_clean_run_and_its_pictures(path):
    notebook = nbformat.read(path, 4)
    order = [cell.execution_count for cell in notebook.cells if cell.cell_type == "code"]
    assert order == list(range(1, len(order) + 1))
    assert pictures_in(notebook)
    assert [output for output in outputs_of(notebook) if output.get("name") == "stderr"] == []
    assert path.stat().st_size < 150_000


@each_notebook
def test_a_notebook_runs_at_a_small_size_and_leaves_no_files(path, tmp_path, monkeypatch):
    monkeypatch.setenv("MOBZOO_SMALL", "1")
    monkeypatch.delenv("MPLBACKEND", raising=False)
    notebook = nbformat.read(path, 4)
    stored = pictures_in(notebook)
    NotebookClient(notebook, timeout=900, resources={"metadata": {"path": tmp_path}}).execute()
    assert pictures_in(notebook) == stored
    assert list(tmp_path.iterdir()) == []
