"""A sheet of problems, and the files that it is saved as."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from exact.core.display import Block, Displayable, Heading, showing
from exact.core.errors import InputError, unknown
from exact.core.latex import LATEX, LATEX_PREAMBLE
from exact.core.markdown import MARKDOWN
from exact.core.rendering import Text
from exact.documents.disk import FileName, file_name, write_file
from exact.textbook.figures import tikz
from exact.textbook.sheets import moodle, phrases
from exact.textbook.sheets.problems import Problem

SUFFIXES = ".tex", ".md", ".json", ".xml"
TITLES = {"bernstein": "Bernstein polynomials", "dirichlet": "the imprecise Dirichlet model"}
TITLES |= {"extended": "extended probabilities"}
MOST_TITLED = 3

PAGE = r"""\documentclass[11pt,a4paper]{article}
\usepackage[hmargin=2.5cm,vmargin=2cm]{geometry}
"""
LAYOUT = r"""\setlength{\parindent}{0pt}
\raggedbottom
% Lines are ragged, since formulas that may not break would stretch them.
\AtBeginDocument{\rightskip=0pt plus 12em \relpenalty=3000 \binoppenalty=5000}
\newbox\problembox
% A problem stays on one page, unless it is very long.
\newenvironment{problem}[1]
  {\par\addvspace{20pt}\setbox\problembox\vbox\bgroup\setlength{\parskip}{4pt}%
   \setlength{\lineskiplimit}{2pt}\setlength{\lineskip}{2pt}%
   \setlength{\abovedisplayskip}{7pt}\setlength{\belowdisplayskip}{7pt}%
   \setlength{\abovedisplayshortskip}{4pt}\setlength{\belowdisplayshortskip}{5pt}%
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
        """The same sheet, with the solution below each question."""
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
        parts = [f"# {self._title()}", *map(MARKDOWN.block, self._notation())]
        with showing(most):
            for heading, problem in self._numbered():
                parts += [f"## {heading}", self._written(problem, MARKDOWN, "*Solution.*")]
        return "\n\n".join(parts)

    def to_document(self) -> str:
        """A LaTeX document that compiles as it is."""
        body = [rf"{{\LARGE\bfseries\raggedright {self._title()}\par}}\medskip"]
        body += map(LATEX.block, self._notation())
        for heading, problem in self._numbered():
            written = self._written(problem, LATEX, r"\textit{Solution.}")
            body.append(f"\n\\begin{{problem}}{{{heading}}}\n{written}\n\\end{{problem}}")
        has_figures = any(r"\begin{tikzpicture}" in part for part in body)
        preamble = PAGE + LATEX_PREAMBLE + (tikz.PACKAGES if has_figures else "") + LAYOUT
        return "\n".join([preamble, r"\begin{document}", *body, r"\end{document}"])

    def describe(self) -> Iterable[Block]:
        yield from self._notation()
        for heading, problem in self._numbered():
            yield Heading(heading)
            yield from problem.describe() if self.shows_solutions else problem.question

    def _title(self) -> str:
        title = f"{'Answer key' if self.shows_solutions else 'Exercises'}, sheet {self.seed}"
        names = (TITLES.get(topic, topic.replace("-", " ")) for topic in self.topics)
        return f"{title}: {', '.join(names)}" if len(self.topics) <= MOST_TITLED else title

    def _notation(self) -> list[Block]:
        used = (problem.symbols(self.shows_solutions) for problem in self.problems)
        return phrases.glossary(set[str]().union(*used))

    def _numbered(self) -> Iterator[tuple[str, Problem]]:
        return ((f"Problem {k}", problem) for k, problem in enumerate(self.problems, start=1))

    def _written(self, problem: Problem, page: Text, opening: str) -> str:
        """The question, and in a key the solution, after its opening word."""
        question = page.document(problem.question)
        if not self.shows_solutions:
            return question
        return f"{question}\n\n{opening} {page.document(problem.solution)}"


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
