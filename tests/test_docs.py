"""The manual's commands and model files run as shown, and its links lead somewhere."""

import doctest
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import exact
from exact.files import solve

ROOT = Path(__file__).parents[1]
PAGES = pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)


@PAGES
def test_commands(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for block in re.findall(r"^```console\n(.*?)^```", page.read_text("utf-8"), re.M | re.S):
        for step in re.split(r"^\$ ", block, flags=re.M)[1:]:
            command, _, shown = step.partition("\n")
            words = shlex.split(command)
            words = words[1:] if words[0] == "python" else ["-m", *words]
            arguments = [sys.executable, "-X", "utf8", *words]
            run = subprocess.run(arguments, cwd=tmp_path, capture_output=True, encoding="utf-8")
            flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
            assert doctest.OutputChecker().check_output(shown, run.stdout + run.stderr, flags), (
                command
            )


@PAGES
def test_model_files(page, tmp_path):
    for suffix, text in re.findall(
        r"^```(toml|csv)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S
    ):
        if suffix == "csv" or re.match(r"outcomes|variables|propositions|independence", text):
            path = tmp_path / f"model.{suffix}"
            path.write_text(text, encoding="utf-8")
            assert solve(path).status == 0, text


@PAGES
def test_links(page):
    for target, anchor in re.findall(
        r"\]\(([\w./-]+\.\w+)(?:#([\w-]+))?\)", page.read_text("utf-8")
    ):
        headings = re.findall(r"^#+ (.*)", (page.parent / target).read_text("utf-8"), re.M)
        assert not anchor or anchor in [
            re.sub(r"[^\w -]", "", x).lower().replace(" ", "-") for x in headings
        ]


def test_the_readme_shows_the_real_example():
    assert (ROOT / "examples/football.toml").read_text() in (ROOT / "README.md").read_text("utf-8")


def test_the_citation_names_the_version_of_the_package():
    lines = (ROOT / "CITATION.cff").read_text("utf-8").splitlines()
    assert f"version: {exact.__version__}" in lines
