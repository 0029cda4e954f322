"""A sheet of problems, and the files that it is saved as."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from exact.core.display import Block, Displayable, Heading, Paragraph, showing
from exact.core.errors import InputError, unknown
from exact.core.latex import LATEX, LATEX_PREAMBLE
from exact.core.markdown import MARKDOWN
from exact.core.symbols import words
from exact.documents.disk import FileName, file_name, write_file
from exact.textbook.figures import tikz
from exact.textbook.sheets import moodle
from exact.textbook.sheets.problems import Problem

SUFFIXES = ".tex", ".md", ".json", ".xml"
TITLES = {"bernstein": "Bernstein polynomials", "dirichlet": "the imprecise Dirichlet model"}
TITLES |= {"extended": "extended probabilities"}
MOST_TITLED = 3

NOTATION = Paragraph(
    words(
        r"Notation. A mass function $<mass>$ lists its values in the order of the outcomes in"
        r" $<space>$, and $<prevision>$ is its expectation. An assessment $<lower>(f) = a$ requires"
        r" $<prevision>(f) \geq a$, and $<upper>(f) = b$ requires $<prevision>(f) \leq b$. The"
        r" credal set $<credal_set>$ consists of every $<prevision>$ that satisfies the"
        r" assessments. Their natural extensions $<lower_natural>(f)$ and $<upper_natural>(f)$ are"
        r" the least and the greatest $<prevision>(f)$ over $<credal_set>$."
    )
)
WITHOUT_ASSESSMENTS = "belief-functions", "dirichlet"

LAYOUT = r"""\setlength{\parindent}{0pt}
\raggedbottom
\renewenvironment{center}{\par\smallskip\centering}{\par\smallskip}
\newcommand{\centredfigure}[1]
  {{\centering\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}\par}}
\newbox\problembox
% A problem stays on one page, unless it is very long.
\newenvironment{problem}[1]
  {\par\addvspace{20pt}\setbox\problembox\vbox\bgroup\setlength{\parskip}{4pt}%
   \setlength{\lineskiplimit}{2pt}\setlength{\lineskip}{2pt}\setlength{\emergencystretch}{4em}%
   \setlength{\abovedisplayskip}{7pt}\setlength{\belowdisplayskip}{7pt}%
   {\large\bfseries #1}\par\nopagebreak}
  {\par\egroup\ifdim\ht\problembox<0.9\textheight\box\problembox\else\unvbox\problembox\fi}"""


@dataclass(frozen=True, repr=False)
class Sheet(Displayable):
    """The `problems` on some topics. It displays their questions, and `key()` their solutions too.

    `unfitted` are the topics that none of the user's stories fit, and which so have ours.
    """

    topics: Sequence[str]
    seed: int
    problems: Sequence[Problem]
    unfitted: Sequence[str] = ()
    shows_solutions: bool = False

    def key(self) -> Sheet:
        """The same sheet, with the answer and the solution below each question."""
        return replace(self, shows_solutions=True)

    def save(self, path: FileName) -> list[Path]:
        """Write JSON or Moodle's XML; or LaTeX or Markdown, with the answer key beside it as
        NAME-key.tex or .md. Returns the files written."""
        suffix, path = checked_suffix(path), Path(file_name(path))
        if suffix in (".json", ".xml"):
            contents = {path: self.to_json() if suffix == ".json" else self.to_moodle()}
        else:
            questions = replace(self, shows_solutions=False)
            sheets = {path: questions, path.with_stem(f"{path.stem}-key"): self.key()}
            write = Sheet.to_document if suffix == ".tex" else Sheet.to_markdown
            contents = {name: write(sheet) for name, sheet in sheets.items()}
        _write_all(contents)
        return list(contents)

    def to_json(self) -> str:
        """A list with an object for each problem."""
        import json

        return json.dumps([problem.as_data() for problem in self.problems], indent=1)

    def to_moodle(self) -> str:
        """The problems in Moodle's XML format."""
        return moodle.quiz(self.problems, f"Sheet {self.seed}")

    def to_markdown(self, most: int | None = None) -> str:
        """The sheet as Markdown, which holds its figures itself."""
        parts = [f"# {self._title()}", *map(MARKDOWN.block, self._preface())]
        for heading, problem in self._numbered():
            with showing(most):
                parts += [f"## {heading}", MARKDOWN.document(self._blocks(problem))]
            if self.shows_solutions and (figure := problem.figure()):
                data = b64encode(figure.to_svg().encode()).decode()
                parts.append(f"![Figure](data:image/svg+xml;base64,{data})")
        return "\n\n".join(parts)

    def to_document(self) -> str:
        """A LaTeX document that compiles as it is."""
        has_figures = self.shows_solutions and any(x.draw for x in self.problems)
        lines = [
            "\\documentclass[11pt,a4paper]{article}\n\\usepackage[hmargin=2.5cm,vmargin=2.2cm]{geometry}",
            LATEX_PREAMBLE + (tikz.PACKAGES if has_figures else "") + LAYOUT,
            "\\begin{document}",
            f"{{\\LARGE\\bfseries\\raggedright {self._title()}\\par}}\\medskip",
            *map(LATEX.block, self._preface()),
        ]
        for heading, problem in self._numbered():
            lines += [f"\n\\begin{{problem}}{{{heading}}}", LATEX.document(self._blocks(problem))]
            if self.shows_solutions and (figure := problem.figure()):
                lines.append(f"\n\\centredfigure{{%\n{figure.to_tikz()}}}")
            lines.append("\\end{problem}")
        return "\n".join([*lines, "\\end{document}"])

    def describe(self) -> Iterable[Block]:
        for heading, problem in self._numbered():
            yield Heading(heading)
            yield from self._blocks(problem)

    def _title(self) -> str:
        title = f"{'Answer key' if self.shows_solutions else 'Exercises'}, sheet {self.seed}"
        names = (TITLES.get(topic, topic.replace("-", " ")) for topic in self.topics)
        return f"{title}: {', '.join(names)}" if len(self.topics) <= MOST_TITLED else title

    def _preface(self) -> list[Block]:
        return [] if set(self.topics) <= set(WITHOUT_ASSESSMENTS) else [NOTATION]

    def _numbered(self) -> Iterator[tuple[str, Problem]]:
        return ((f"Problem {k}", problem) for k, problem in enumerate(self.problems, start=1))

    def _blocks(self, problem: Problem) -> Iterable[Block]:
        return problem.describe() if self.shows_solutions else problem.question


def checked_suffix(path: FileName) -> str:
    """The suffix of a file's name, which must be that of a sheet."""
    suffix = Path(file_name(path)).suffix.lower()
    if suffix not in SUFFIXES:
        raise unknown("sheet format", suffix, SUFFIXES)
    return suffix


def _write_all(contents: dict[Path, str]) -> None:
    """Write every file or none, so that no sheet is left beside the key of another."""
    with ExitStack() as undo:
        for path, content in contents.items():
            old = _content(path)
            write_file(path, content + "\n")
            if old is not None:
                undo.callback(write_file, path, old)
            elif path.is_file():
                undo.callback(path.resolve().unlink)
        undo.pop_all()


def _content(path: Path) -> bytes | None:
    try:
        return path.read_bytes() if path.is_file() else None
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
