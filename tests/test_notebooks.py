"""The notebooks are stored with the outputs that they give today.

To store new outputs, install the extra `notebooks` and run

    ./run python -m tests.test_notebooks [NOTEBOOK]...
"""

import sys
from pathlib import Path

import pytest

nbclient = pytest.importorskip(
    "nbclient", reason="running the notebooks needs the extra `notebooks`"
)
nbformat = pytest.importorskip("nbformat")

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def executed(path):
    """The notebook with live outputs, and without anything that varies between machines."""
    notebook = nbformat.read(path, as_version=4)
    nbclient.execute(notebook, cwd=path.parent, record_timing=False, coalesce_streams=True)
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        cell.metadata = {}
        # Progress bars appear only on a slow machine, and hold timings.
        if "outputs" in cell:
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
    return notebook


def comparable(output):
    """The text of an output. A figure varies with Matplotlib's version, so it need only exist."""
    forms = output.get("data") or {"stream": output.text}
    return {kind: bool(form) if kind.startswith("image/") else form for kind, form in forms.items()}


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_the_stored_outputs_are_the_live_ones(path):
    stored, live = nbformat.read(path, as_version=4), executed(path)
    advice = "if the change is meant, run ./run python -m tests.test_notebooks"
    assert stored.metadata == live.metadata, advice
    for old, new in zip(stored.cells, live.cells):
        assert old.metadata == new.metadata, advice
        was, now = ([comparable(one) for one in cell.get("outputs", [])] for cell in (old, new))
        assert was == now, f"{old.source}\n\n{advice}"


def test_the_index_lists_exactly_the_notebooks():
    index = (Path(__file__).parents[1] / "notebooks" / "README.md").read_text(encoding="utf-8")
    assert NOTEBOOKS
    assert index.count(".ipynb)") == len(NOTEBOOKS)
    assert all(f"({path.name})" in index for path in NOTEBOOKS)


if __name__ == "__main__":
    for path in list(map(Path, sys.argv[1:])) or NOTEBOOKS:
        nbformat.write(executed(path), path)
