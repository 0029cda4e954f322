"""Every kind of figure, in every format."""

import re
import subprocess
import sys
import warnings
from fractions import Fraction
from itertools import combinations
from math import dist
from pathlib import Path
from random import Random
from xml.etree import ElementTree

import matplotlib
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.path import Path as Outline
from matplotlib.transforms import Bbox

from exact import (
    CredalSet,
    Exchangeable,
    ImpreciseDirichlet,
    InputError,
    LossError,
    LowerPrevision,
    P,
    Space,
    plot,
    set_symbols,
)
from exact.cli import main
from exact.core.display import plain
from exact.textbook.figures import KINDS
from exact.textbook.figures.files import plot_files
from exact.textbook.figures.layout import Layout
from exact.textbook.figures.scenes import Dot, Patch, Stroke
from tests.exact.textbook.gallery import COIN, GALLERY, HOSTILE, POINT, SEGMENT, WIN, football
from tests.exact.textbook.tex import compiled_text, needs_tex


def dots(figure, style=0):
    shapes = figure.scene.shapes
    return {(*x.place, x.is_filled) for x in shapes if isinstance(x, Dot) and x.style == style}


def test_the_gallery_has_every_kind():
    assert {make().kind for make in GALLERY.values()} == set(KINDS)


@pytest.mark.parametrize("name", GALLERY)
def test_no_line_or_label_runs_through_a_label(name):
    """By the extents that Matplotlib gives to the text, not by those that placed it."""
    picture = GALLERY[name]()
    figure = picture.to_matplotlib()
    renderer, axes = FigureCanvasAgg(figure).get_renderer(), figure.axes[0]
    assert len(picture.layout.boxes) == len(picture.scene.labels) + len(picture.scene.legend)
    texts = iter(axes.texts)
    boxes = [
        Bbox.union([next(texts).get_window_extent(renderer) for _ in line.runs]).padded(-1)
        for box in picture.layout.boxes
        for line in box.lines
    ]
    paths = [line.get_path().transformed(line.get_transform()) for line in axes.lines]
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))
    assert not any(path.intersects_bbox(box, filled=False) for path in paths for box in boxes)
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())


def test_colour_is_the_default_and_only_repeats_what_dashes_and_markers_tell():
    def is_grey(figure):
        return all(len({x[:2], x[2:4], x[4:]}) == 1 for x in re.findall("#(.{6})", figure.to_svg()))

    models = {"Ann": football(), "Bo": SEGMENT, "Cy": POINT}
    assert not is_grey(plot(models))
    assert is_grey(plot(models, colour=False))
    for make in GALLERY.values():
        entries = [entry for entry in make().scene.legend if entry.dash is not None]
        assert len({(entry.dash, entry.style) for entry in entries}) == len(entries)


@pytest.mark.parametrize("name", ["length", "parameter", "set-discovery"])
def test_lower_and_upper_bounds_have_different_dashes(name):
    scene = GALLERY[name]().scene
    dashes = {entry.text: entry.dash for entry in scene.legend}
    drawn = {x.dash for x in scene.shapes if isinstance(x, Stroke) and x.colour is not None}
    assert len(drawn) == 2
    assert drawn == {dashes["lower"], dashes["upper"]}


def test_a_trivial_constraint_has_no_label_and_the_readme_has_todays_figure(tmp_path):
    path = tmp_path / "a.svg"
    assert main(["plot", "examples/football.toml", "-o", str(path)]) == 0
    labels = re.findall('aria-label="(.*?)"', path.read_text("utf-8"))
    assert len([label for label in labels if "P(" in label]) == 3
    assert path.read_bytes() == Path("docs/football.svg").read_bytes()


def test_dilation_has_a_bar_for_each_event():
    """The bars of two fair coins that agree with a probability between 1/4 and 2/3."""
    scene = GALLERY["dilation"]().scene
    bars = [x.places for x in scene.shapes if isinstance(x, Stroke) and x.width > 1]
    ends = [(str(low[0]), str(high[0])) for low, high in bars]
    assert ends == [("1/2", "1/2"), ("1/4", "2/3"), ("1/3", "3/4")]
    assert plot_files(["examples/dilation.toml"], *[None] * 5).kind == "dilation"
    assert plot_files(["examples/dilation.toml"], "tetrahedron", *[None] * 4).kind == "tetrahedron"
    assert plot_files(["examples/football.toml"], "dilation", *[None] * 4).kind == "dilation"
    with pytest.raises(InputError, match="partition"):
        plot(football(), "dilation", gamble=WIN)


def test_a_figure_takes_the_models_own_rule():
    def bars(**options):
        model = ImpreciseDirichlet(COIN, 2)
        return plot(model, "dilation", gamble="X2 = H", given="X1 = H", **options).to_svg()

    assert bars() == bars(rule="regular") != bars(rule="natural")


def test_labels_are_mathematics_and_tikz_names_its_libraries(tmp_path):
    picture = plot(football()).to_tikz()
    assert r"\geq" in picture
    assert r"\frac{7}{20}" in picture
    assert r"\usetikzlibrary{patterns}" in picture.split(r"\begin")[0]
    plot(football()).save(path := tmp_path / "figure.pdf")
    assert b"/Type3" not in path.read_bytes()
    assert b"/FontFile2" in path.read_bytes()


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"\Pr", "Pr"),
        (r"\operatorname{Prob}", "Prob"),
        (r"\mathbb{P}", "\N{DOUBLE-STRUCK CAPITAL P}"),
        (r"\mathbf Q_0", "\N{MATHEMATICAL BOLD CAPITAL Q}0"),
        (r"\pi^{*}", "\N{GREEK SMALL LETTER PI}\N{ASTERISK OPERATOR}"),
    ],
)
def test_chosen_symbols_reach_every_format(latex, expected):
    set_symbols(prevision=latex)
    try:
        figure = GALLERY["dilation"]()
        in_svg = "".join(ElementTree.fromstring(figure.to_svg()).itertext()).replace("\n", "")
        drawn = "".join(text.get_text() for text in figure.to_matplotlib().axes[0].texts)
        assert latex in figure.to_tikz()
    finally:
        set_symbols()
    assert f"{expected}(A|B)" in in_svg
    assert f"{expected}(A|B)" in drawn


def test_a_figure_that_was_shown_before_takes_new_symbols():
    figure = GALLERY["dilation"]()
    assert ">Pr<" not in figure.to_svg()
    set_symbols(prevision=r"\Pr")
    try:
        assert ">Pr<" in figure.to_svg()
    finally:
        set_symbols()


@pytest.mark.parametrize("seed", range(8))
def test_in_a_crowd_the_corners_keep_their_names_and_the_vertices_their_labels(seed):
    random, space = Random(seed), Space(["first", "second", "third", "fourth"])
    weights = [[random.randint(1, 30) ** 2 for _ in space] for _ in range(9)]
    figure = plot(
        CredalSet.from_vertices(space, [[Fraction(x, sum(w)) for x in w] for w in weights])
    )
    boxes = figure.layout.boxes
    assert len(boxes) == len(figure.scene.labels)
    for label, box in zip(figure.scene.labels[: space.size], boxes):
        corner = figure.scene.on_paper(label.place)
        assert plain(box.lines[0].pieces) == label.text
        assert dist(corner, box.nearest(corner)) < 0.4


def test_no_line_to_a_label_crosses_the_set():
    first, second, _ = Space(["Ace", "Blaze", "Comet"]).singletons()
    bounds = [P(first) <= "4/5", P(second) >= "2/5", P(second) >= P(first)]
    figure = plot(CredalSet(first.space, bounds))
    for factor in 0.5, 0.6, 0.65, 1:
        layout = Layout(figure.scene.scaled(factor))
        (patch,) = (x for x in layout.shapes if isinstance(x, Patch))
        area = Outline([layout.scene.on_paper(place) for place in patch.places])
        strokes = (x for x in layout.shapes if isinstance(x, Stroke))
        leaders = [x.places for x in strokes if x.width < 0.5]
        middles = [((a.x + b.x) / 2, (a.y + b.y) / 2) for a, b in leaders]
        assert len(layout.boxes) == len(figure.scene.labels)
        assert not any(map(area.contains_point, middles))


def test_only_the_edge_behind_a_solid_is_thin():
    """The whole tetrahedron, whose edge from the first outcome to the third is at the back."""
    shapes = plot(CredalSet(Space(list("abcd")))).scene.shapes
    edges = [x for x in shapes if isinstance(x, Stroke) and x.colour is not None]
    assert [set(x.places) for x in edges if x.width < 1] == [{(0, 0, 0), (0, 1, 0)}]


def test_the_triangle_has_exact_vertices_and_lines():
    figure = GALLERY["triangle"]()
    quarter = Fraction(1, 4)
    corners = {(0, 0), (Fraction(3, 5), 0), (Fraction(7, 20), quarter), (quarter, quarter)}
    assert dots(figure) == {(*corner, True) for corner in corners}
    lines = [set(x.places[:2]) for x in figure.scene.shapes if isinstance(x, Stroke)]
    assert {(0, quarter), (3 * quarter, quarter)} in lines
    assert "(2/5, 7/20, 1/4)" in {plain(label.text) for label in figure.scene.labels}


def test_open_and_closed_edges_differ():
    shapes = GALLERY["half-plane"]().scene.shapes
    edges = {x.places[1]: x.dash for x in shapes if isinstance(x, Stroke) and x.width > 1}
    assert edges == {(1, -1): 0, (-1, 1): 1}


def test_a_jump_has_a_hollow_end():
    """At eps = 0 the condition may be null, and the upper bound jumps from 3/4 to 1."""
    assert {(0, 1, True), (0, Fraction(3, 4), False)} <= dots(GALLERY["parameter"](), style=1)


def test_names_stay_text_in_svg(tmp_path):
    GALLERY["hostile"]().save(path := tmp_path / "names.svg")
    root = ElementTree.parse(path).getroot()
    assert set(HOSTILE) <= {x.text for x in root.iter("{http://www.w3.org/2000/svg}text")}


@needs_tex
@pytest.mark.parametrize(
    "name", ["hostile", "together", "tetrahedron", "bars", "cone", "dilation", "parameter"]
)
def test_tikz_compiles_to_one_page(name, tmp_path):
    GALLERY[name]().save(path := tmp_path / "figure.tex")
    text = compiled_text(path)
    assert text.count("\f") == 1
    if name == "hostile":
        assert all(x.replace(" ", "") in text.replace(" ", "") for x in HOSTILE[:2])


@pytest.mark.parametrize(
    ("suffix", "start"), [("png", b"\x89PNG"), ("PDF", b"%PDF"), ("svg", b"<?xml")]
)
def test_the_command_writes_the_same_file_each_time(suffix, start, tmp_path):
    path, contents = tmp_path / f"figure.{suffix}", set()
    for _ in range(2):
        assert main(["plot", "examples/football.toml", "--given", "not draw", "-o", str(path)]) == 0
        contents.add(path.read_bytes())
    assert [content[: len(start)] for content in contents] == [start]


def test_a_failed_run_names_the_possible_figures_and_spares_the_file(tmp_path, capsys):
    (path := tmp_path / "kept.svg").write_text("precious")
    assert main(["plot", "examples/football.toml", "--kind", "cone", "-o", str(path)]) == 2
    assert "it has 'triangle', 'intervals'" in capsys.readouterr().err
    assert [x.read_text() for x in tmp_path.iterdir()] == ["precious"]


def test_bad_input(tmp_path):
    for arguments, cause in [
        ((football(), "triangel"), "did you mean 'triangle'"),
        (([football(), CredalSet(Space([1, 2, 3]))],), "one space"),
        (([football()] * 5,), "at most 4"),
        ((CredalSet(Space(range(500))),), "at most 200"),
        (("football",), "no figure"),
    ]:
        with pytest.raises(InputError, match=cause):
            plot(*arguments)
    with pytest.raises(LossError):
        plot(LowerPrevision(WIN.space, [P(WIN) >= 2]))
    with pytest.raises(InputError, match="format"):
        plot(football()).save(tmp_path / "figure.jpg")


def test_an_option_is_never_ignored():
    model = Exchangeable(COIN, 3)
    for kind, options in [
        ("bernstein", {"given": "H"}),
        ("intervals", {"gamble": [1, 0]}),
        ("intervals", {"sizes": [3]}),
        ("length", {"sizes": 3}),
        ("length", {"sizes": []}),
    ]:
        with pytest.raises(InputError):
            plot(model, kind, **options)


def test_the_title_of_an_axis_stays_beside_a_tick_in_the_middle():
    model = Exchangeable(COIN, 3)
    boxes = plot(model, "length", sizes=[1, 2, 3]).layout.boxes
    assert next(box.y for box in boxes if plain(box.lines[0].pieces) == "length N") > -1.2


def test_a_figure_does_not_depend_on_earlier_questions():
    hull = CredalSet.from_vertices(WIN.space, [[1, 0, 0], ["1/2", "1/2", 0], ["1/2", 0, "1/2"]])
    before = plot(hull).to_tikz()
    assert hull.assessments
    assert plot(hull).to_tikz() == before


def test_a_name_is_never_drawn_as_empty_boxes(tmp_path):
    figure = plot(football(["晴れ", "дождь", "雪"]))
    with pytest.raises(InputError, match="SVG"):
        figure.save(tmp_path / "sky.png")
    with warnings.catch_warnings(action="error"):
        figure.save(tmp_path / "sky.svg")
    assert "晴れ" in (tmp_path / "sky.svg").read_text("utf-8")


def test_commands_that_draw_nothing_leave_matplotlib_alone():
    program = (
        "import sys; from exact.cli import main;"
        "main(['solve', 'examples/football.toml', '--explain']);"
        "main(['exercises', '--topic', 'decisions']);"
        "sys.exit('matplotlib' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True).returncode == 0


@pytest.mark.parametrize("suffix", ["svg", "png", "pdf", "tex"])
def test_a_users_matplotlib_settings_change_nothing(suffix, tmp_path):
    settings = {"font.weight": "bold", "savefig.bbox": "tight", "lines.dashed_pattern": [9, 9]}
    settings |= {"text.usetex": True, "path.sketch": (3, 90, 2), "savefig.transparent": True}
    plot(football()).save(usual := tmp_path / f"plain.{suffix}")
    with matplotlib.rc_context(settings):
        plot(football()).save(styled := tmp_path / f"styled.{suffix}")
        assert matplotlib.rcParams["font.weight"] == "bold"
    assert styled.read_bytes() == usual.read_bytes()
