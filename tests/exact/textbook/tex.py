"""Compiling with TeX, where there is one."""

import shutil
import subprocess

import pytest

needs_tex = pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")),
    reason="TeX is not installed, so sheets and figures are not compiled",
)


def compiled_text(path):
    """The text on the pages of a document, none of which may stick out of its line."""
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", path.name]
    run = subprocess.run(command, cwd=path.parent, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout[-1500:]
    assert "Overfull" not in run.stdout
    pages = subprocess.check_output(["pdftotext", "-raw", path.with_suffix(".pdf"), "-"])
    return pages.decode()
