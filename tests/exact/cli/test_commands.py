import io
import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import exact
import polyhedra
from exact.cli import main, running
from exact.cli.running import run
from exact.files.listings import facets_of, vertices_of
from proofs import checker
from tests.support import points

EXAMPLES = Path(__file__).parents[3] / "examples"
FOOTBALL, VERTICES = EXAMPLES / "football.toml", EXAMPLES / "vertices.toml"
CORNERS = points([["1/3", "1/3", "1/3"], ["1/2", "1/4", "1/4"], ["1/2", "1/2", 0]])


@pytest.fixture
def command(capsys):
    return lambda *words: (main(list(map(str, words))), *capsys.readouterr())


def test_solve_prints_json_and_certifies_each_number(command, tmp_path):
    out = tmp_path / "proof.json"
    status, text, errors = command(
        "solve", FOOTBALL, "--json", "--query", "P(loss)", "--certificate", out
    )
    data = json.loads(text)
    assert (status, errors, data["avoids_sure_loss"], data["coherent"]) == (0, "", True, True)
    bounds = [answer[side] for answer in data["answers"] for side in ("lower", "upper")]
    assert bounds == ["0", "3/5", "19/20", "3", "8/13", "1", "0", "1/4"]
    claims = [certificate["claim"] for certificate in json.loads(out.read_text())]
    assert [x.get("value", x["kind"]) for x in claims] == ["avoids sure loss", "coherent", *bounds]
    assert len(checker.check(out.read_text())) == len(claims)


def test_solve_shows_both_rules_where_they_differ(command):
    lines = [
        x.split()
        for x in command("solve", EXAMPLES / "five-elevenths-epsilon.toml")[1].splitlines()
    ]
    assert [x[-4:] for x in lines if "extension" in x] == [
        ["natural", "extension", "0", "1"],
        ["regular", "extension", "5/11", "6/11"],
    ]


def test_latex_and_explanations(command):
    assert r"\frac{8}{13}" in command("solve", FOOTBALL, "--latex")[1]
    plain, explained = (command("solve", FOOTBALL, *x)[1] for x in ([], ["--explain"]))
    assert explained.startswith(plain) and "8/13" in explained[len(plain) :]
    assert "8/13" in json.loads(command("solve", FOOTBALL, "--explain", "--json")[1])["explanation"]


def test_loss_has_status_1_and_a_certificate(command, tmp_path):
    status, text, _ = command(
        "solve", EXAMPLES / "sure-loss.toml", "--json", "--certificate", tmp_path / "c"
    )
    assert status == 1 and not json.loads(text)["avoids_sure_loss"]
    assert len(checker.check((tmp_path / "c").read_text())) == 1
    status, text, errors = command("vertices", EXAMPLES / "sure-loss.toml")
    assert (status, text) == (1, "") and "sure loss" in errors


@pytest.mark.parametrize(
    "words",
    [
        ["solve", "missing.toml"],
        ["solve", EXAMPLES],
        ["solve", FOOTBALL, "--query", "P(wn)"],
        ["solve", EXAMPLES / "sure-loss.toml", "--query", "P(wn)"],
        ["solve", FOOTBALL, "--certificate", EXAMPLES / "missing" / "c.json"],
        ["vertices", "missing.ine"],
        ["vertices", FOOTBALL, "--engine", "abacus"],
        ["facets", FOOTBALL, "-o", EXAMPLES / "missing" / "wrong.ext"],
    ],
)
def test_bad_input_gets_one_line_and_status_2(command, words):
    status, text, errors = command(*words)
    assert (status, text, errors.count("\n")) == (2, "", 1) and errors.startswith("exact: ")


def test_the_input_is_never_overwritten(command, tmp_path):
    (path := tmp_path / "model.toml").write_text(FOOTBALL.read_text())
    assert (
        command("solve", path, "--certificate", path)[0]
        == command("facets", path, "-o", path)[0]
        == 2
    )
    assert path.read_text() == FOOTBALL.read_text()


def test_vertices_and_facets_through_every_format(command, tmp_path):
    for name in "facets.csv", "facets.ine":
        assert command("facets", VERTICES, "-o", tmp_path / name) == (0, "", "")
        assert (
            points(json.loads(command("vertices", tmp_path / name, "--json")[1])["vertices"])
            == CORNERS
        )
    command("vertices", tmp_path / "facets.csv", "-o", tmp_path / "corners.ext")
    assert points(polyhedra.read(tmp_path / "corners.ext").vertices()) == CORNERS
    data = json.loads(command("facets", tmp_path / "corners.ext", "--json")[1])
    assert (len(data["inequalities"]), len(data["equalities"])) == (3, 1)
    assert {"gamble": ["1", "0", "0"], "lower": None, "upper": "1/2"} in json.loads(
        command("facets", VERTICES, "--json")[1]
    )["facets"]
    assert points(x.split() for x in command("vertices", VERTICES)[1].splitlines()[3:]) == CORNERS
    assert (
        points(x.split(",") for x in command("vertices", VERTICES, "--csv")[1].split()[1:])
        == CORNERS
    )


@pytest.mark.parametrize("listed", [vertices_of, facets_of])
@pytest.mark.parametrize("name", ["football.toml", "vertices.toml", "cube.ine"])
def test_the_fast_text_of_a_listing_is_its_display(listed, name):
    listing = listed(EXAMPLES / name)
    assert listing.to_text() == str(listing)


def test_unbounded_and_empty_polyhedra(command, tmp_path):
    (path := tmp_path / "shape.ine").write_text("begin\n1 2 integer\n-2 1\nend\n")
    assert command("vertices", path, "--csv")[1] == "kind,x1\nvertex,2\nray,1\n"
    path.write_text("begin\n2 2 integer\n-2 1\n1 -1\nend\n")
    assert command("vertices", path) == (0, "0 vertices\n", "")


@pytest.mark.parametrize(
    ("error", "status"),
    [(KeyboardInterrupt(), 130), (exact.Undecided("why"), 3), (exact.InputError("\x1b[2J"), 2)],
)
def test_how_a_command_ends(capsys, error, status):
    def fail():
        raise error

    assert run("exact", fail) == status
    errors = capsys.readouterr().err
    assert errors.endswith("\n") and errors[:-1].isprintable()


def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    words = [sys.executable, "-m", "exact", "solve", FOOTBALL]
    done = subprocess.run(words, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_a_textbook_model_imports_nothing_heavy():
    code = "import sys, exact.cli; exact.cli.main(sys.argv[1:]); print(*sys.modules)"
    modules = subprocess.check_output(
        [sys.executable, "-c", code, "solve", FOOTBALL], text=True
    ).split()
    assert "8/13" in modules
    assert not {"numpy", "sympy", "matplotlib", "highspy", "flint", "gmpy2", "cdd"} & {*modules}


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".tab", ".txt", ".xlsx"])
@pytest.mark.parametrize("listed", ["vertices", "facets"])
def test_a_listing_in_a_table_is_the_model_again(command, tmp_path, listed, suffix):
    assert command(listed, VERTICES, "-o", tmp_path / f"out{suffix}") == (0, "", "")
    assert exact.load(tmp_path / f"out{suffix}").credal_set() == exact.load(VERTICES)


def test_a_report_starts_with_the_model_as_it_was_read(command, tmp_path):
    names = [f"o{k}" for k in range(30)]
    (path := tmp_path / "wide.csv").write_text(f"{','.join(names)},stray,lower\n{'1,' * 31}0")
    assert "31 outcomes are o28, o29, stray." in command("solve", path)[1]
    assert json.loads(command("solve", path, "--json")[1])["model"]["outcomes"] == [*names, "stray"]
    assert command("solve", FOOTBALL)[1].startswith("Lower prevision on {win, draw, loss}")


def test_decimals_on_request(command):
    assert "8/13 (≈ 0.615385)" in command("solve", FOOTBALL, "--decimals")[1]
    answer = json.loads(command("solve", FOOTBALL, "--json", "--decimals", 3)[1])["answers"][2]
    assert (answer["lower"], answer["lower_decimal"]) == ("8/13", "0.615")
    assert command("solve", FOOTBALL, "--decimals", 0)[0] == 2


def test_no_older_certificate_outlives_a_run_with_nothing_to_certify(command, tmp_path):
    out = tmp_path / "proof.json"
    command("solve", FOOTBALL, "--certificate", out)
    status, _, errors = command("solve", EXAMPLES / "species.toml", "--certificate", out)
    assert status == 0 and "nothing here has a certificate" in errors and not out.exists()


def test_redirected_output_is_utf8_in_any_locale(tmp_path):
    (path := tmp_path / "model.toml").write_text('outcomes = ["ω1", "b"]', encoding="utf-8")
    words = [sys.executable, "-m", "exact", "facets", path, "--csv"]
    text = subprocess.check_output(words, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert text.startswith("ω1,b,lower,upper".encode())


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_a_write_that_is_terminated_leaves_no_draft(tmp_path):
    code = (
        "import os, sys; from exact.documents.disk import write_file;"
        "os.fsync = lambda _: os.kill(os.getpid(), 15); write_file(sys.argv[1], 'new')"
    )
    (path := tmp_path / "out").write_text("old")
    assert subprocess.run([sys.executable, "-c", code, path]).returncode == -15
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "new")


def test_slow_work_shows_on_a_terminal(monkeypatch):
    class Terminal(io.StringIO):
        shown = threading.Event()

        def isatty(self):
            return True

        def write(self, text):
            if "working for" in text:
                self.shown.set()
            return super().write(text)

    monkeypatch.setattr(running, "PATIENCE", 0)
    monkeypatch.setattr(sys, "stderr", Terminal())
    with running.showing_time():
        assert Terminal.shown.wait(60)


@pytest.mark.parametrize("suffix", [".csv", ".txt", ".xlsx"])
@pytest.mark.parametrize("listed", ["vertices", "facets"])
@pytest.mark.parametrize(
    "matrix",
    [
        "begin\n2 3 integer\n0 1 0\n0 0 1\nend",
        "begin\n3 3 rational\n1 1 0\n1/3 0 -1\n2 -1 1\nend",
        "linearity 1 1\nbegin\n2 4 integer\n1 -1 -1 0\n0 1 0 0\nend",
    ],
)
def test_the_table_of_a_polyhedron_reads_back(command, tmp_path, matrix, listed, suffix):
    (path := tmp_path / "shape.ine").write_text(matrix)
    out = tmp_path / f"out{suffix}"
    assert command(listed, path, "-o", out) == (0, "", "")
    assert vertices_of(out).shape == polyhedra.read(path)
    status, _, errors = command("solve", out)
    assert status == 2 and "a polyhedron, not a model" in errors


@pytest.mark.parametrize("program", ["exact", "proofs"])
def test_the_version_is_the_one_to_cite(program):
    printed = subprocess.check_output([sys.executable, "-m", program, "--version"], text=True)
    cited = Path("CITATION.cff").read_text(encoding="utf-8").splitlines()
    assert f"version: {printed.split()[1]}" in cited
