"""Formulas and regions in plain text, in LaTeX, and as text that SymPy reads back."""

from __future__ import annotations

import builtins
import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from keyword import iskeyword

import sympy
from sympy import Basic, Expr
from sympy.printing.latex import LatexPrinter, translate
from sympy.printing.str import StrPrinter

from exact.core.display import AT_MOST, EQUALS, Block, Inline, Items, Math, Paragraph, joined
from exact.core.latex import LATEX
from exact.core.mathematics import latex_number
from exact.core.rendering import TEXT
from exact.parametric.expressions import UNDECIDED, number, on_span
from exact.parametric.parameters import Parameter
from exact.parametric.pieces import Pieces, Segments, Span, intervals, spans
from polyhedra.numbers import rational, spell

BELOW = Math("<", "<")
LONGEST_LINE, WIDEST, MOST_LINES = 44, 90, 28
"""A longer maximum gets a line for each term. A wider or taller formula is given as a list."""

Case = tuple[Expr, Basic]
"""An expression, and the condition under which it applies unless an earlier one does."""


def as_text(expression: Basic) -> str:
    """Text that `sympify` reads back, whatever the parameters are called."""
    return str(_SourcePrinter().doprint(expression))


def math(expression: Basic, as_in_papers: bool = True) -> Math:
    """In a paper, the terms that are added come before those that are subtracted."""
    printers = (_PaperText(), _PaperLatex()) if as_in_papers else (_Text(), _Latex())
    return Math(*(printer.doprint(expression) for printer in printers))


def shown_condition(condition: Basic) -> Inline:
    """With the words "and" and "or", at which a line can break."""
    if not isinstance(condition, sympy.And | sympy.Or):
        return math(condition)
    parts = (
        ["(", shown_condition(x), ")"] if isinstance(x, sympy.And | sympy.Or) else math(x)
        for x in sorted(condition.args, key=lambda x: (len(x.free_symbols), math(x).text))
    )
    return joined(parts, " and " if isinstance(condition, sympy.And) else " or ")


def shown_cases(heading: Inline, cases: Sequence[Case]) -> Iterator[Block]:
    """A formula after its heading: in one display if that fits on a page, and else as lists."""
    rows = [(_stacked(value), _clauses(condition, len(cases))) for value, condition in cases]
    heights = (max(value.text.count("\n") + 1, len(clauses)) for value, clauses in rows)
    width = max(_width(value.text) for value, _ in rows)
    width += max((len(TEXT.inline(x)) for _, clauses in rows for x in clauses), default=0)
    if sum(heights) > MOST_LINES or width > WIDEST:
        yield Paragraph([heading, ":"])
        for place, case in enumerate(cases):
            yield from _listed(*case, is_first=place == 0)
    elif len(rows) == 1 and not rows[0][1] and "\n" not in rows[0][0].text:
        yield Paragraph([heading, ": ", rows[0][0]])
    else:
        yield Paragraph([heading, ":"])
        yield Paragraph(_display(rows))


def _stacked(value: Expr) -> Math:
    """An expression, with a line for each term of a long maximum or minimum."""
    whole = math(value)
    if not isinstance(value, sympy.Max | sympy.Min) or len(whole.text) <= LONGEST_LINE:
        return Math(whole.text, rf"\displaystyle {whole.latex}")
    name, terms = type(value).__name__, _terms(value)
    text = ",\n    ".join(term.text for term in terms)
    return Math(
        f"{name}({text})", rf"\{name.lower()}\left\{{{_array([x.latex for x in terms])}\right\}}"
    )


def _clauses(condition: Basic, cases: int) -> list[Inline]:
    """The lines of a condition, to stand beside its expression."""
    if condition is sympy.true:
        return ["otherwise"] if cases > 1 else []
    whole = shown_condition(condition)
    if len(TEXT.inline(whole)) <= LONGEST_LINE or not isinstance(whole, list):
        return [["if ", whole]]
    return [["if ", whole[0]], *([word.lstrip(), x] for word, x in zip(whole[1::2], whole[2::2]))]


def _display(rows: Sequence[tuple[Math, list[Inline]]]) -> Math:
    width, lines, cells = max(_width(value.text) for value, _ in rows), [], []
    for value, clauses in rows:
        for left, right in zip_longest(value.text.splitlines(), clauses, fillvalue=""):
            lines.append(f"  {left:{width}}   {TEXT.inline(right)}".rstrip())
        words = (
            _array([rf"\mbox{{{LATEX.inline(clause)}}}" for clause in clauses]) if clauses else ""
        )
        cells.append(f"{value.latex} & {words}")
    body = r" \\[2ex] ".join(cells)
    array = rf"\begin{{array}}{{ll}} {body} \end{{array}}"
    return Math("\n".join(lines), rf"\quad\left\{{{array}\right." if len(rows) > 1 else array)


def _array(lines: Sequence[str]) -> str:
    gap = r" \\[2ex] " if any(r"\frac" in line for line in lines) else r" \\ "
    body = gap.join(rf"\displaystyle {line}" for line in lines)
    return rf"\begin{{array}}{{@{{}}l@{{}}}} {body} \end{{array}}"


def _listed(value: Expr, condition: Basic, is_first: bool) -> Iterator[Block]:
    where: Inline = ["If " if is_first else "Otherwise, if ", shown_condition(condition), ", it is"]
    if condition is sympy.true:
        where = "It is" if is_first else "Otherwise it is"
    if isinstance(value, sympy.Max | sympy.Min):
        yield Paragraph(
            [where, " the ", "greatest" if isinstance(value, sympy.Max) else "least", " of"]
        )
        yield Items(_terms(value))
    else:
        yield Paragraph([where, " ", math(value), "."])


def _terms(extremum: Expr) -> list[Math]:
    """The short ones first."""
    return sorted(map(math, extremum.args), key=lambda term: (len(term.text), term.text))


def _width(text: str) -> int:
    return max(map(len, text.splitlines()))


def shown_segments(region: Segments, parameter: Parameter) -> Inline:
    """Values of a sole parameter."""
    shown = [_shown_span(span, parameter) for span in intervals(region)]
    return joined(shown, " or ") if shown else f"no value of {parameter.name}"


def shown_pieces(pieces: Pieces, parameter: Parameter) -> list[tuple[Inline, Inline]]:
    """Each piece's expression in a sole parameter, and where it holds."""
    symbol = parameter.symbol
    return [(math(on_span(x, symbol), False), _shown_span(x, parameter)) for x in spans(pieces)]


def _shown_span(span: Span, parameter: Parameter) -> Inline:
    name, low, high = (
        math(x, False) for x in (parameter.symbol, number(span.low), number(span.high))
    )
    if span.low == span.high:
        return joined([name, EQUALS, low], " ")
    left, right = (AT_MOST if is_closed else BELOW for is_closed in (span.has_low, span.has_high))
    return joined([low, left, name, right, high], " ")


class _Text(StrPrinter):  # type: ignore[misc]
    """Writes numbers of any length."""

    def _print_Rational(self, number: sympy.Rational) -> str:
        return spell(rational(number))

    _print_Integer = _print_Rational


class _SourcePrinter(_Text):
    def _print_Symbol(self, symbol: sympy.Symbol) -> str:
        name: str = symbol.name
        is_taken = iskeyword(name) or name in sympy.__all__ or hasattr(builtins, name)
        return f"Symbol({name!a})" if is_taken or not name.isascii() else name

    def _print_Interval(self, interval: sympy.Interval) -> str:
        ends = bool(interval.left_open), bool(interval.right_open)
        kinds = {(True, True): ".open", (True, False): ".Lopen", (False, True): ".Ropen"}
        return f"Interval{kinds.get(ends, '')}({self.stringify(interval.args[:2], ', ')})"

    def _print_FiniteSet(self, points: sympy.FiniteSet) -> str:
        return f"FiniteSet({self.stringify(points.args, ', ')})"


class _Latex(LatexPrinter):  # type: ignore[misc]
    def _print_Rational(self, number: sympy.Rational) -> str:
        return latex_number(rational(number))

    def _print_Symbol(self, symbol: sympy.Symbol, style: str = "plain") -> str:
        """A word is set as one, and `p00_1` has the subscript 00,1."""
        match = re.fullmatch(r"([^\W\d_]+)(\d*(?:_[^\W_]+)*)", symbol.name)
        stem, rest = match.groups() if match else (symbol.name, "")
        subscripts = ",".join(map(_word, filter(None, rest.split("_"))))
        return f"{_word(stem)}_{{{subscripts}}}" if subscripts else _word(stem)


def _word(word: str) -> str:
    if re.fullmatch(r"[A-Za-z]|[0-9]+", word):
        return word
    if word.isascii() and translate(word) == f"\\{word}":
        return f"{{\\{word}}}"
    return rf"\textit{{{LATEX.literal(word)}}}"


class _PaperOrder:
    def _as_ordered_terms(self, expression: Expr, order: object = None) -> list[Expr]:
        terms = expression.as_ordered_terms(order="grlex")
        return sorted(terms, key=lambda term: (term.could_extract_minus_sign(), _rank(term)))


def _rank(term: Expr) -> int:
    """A constant opens the terms that are added, or closes those that are subtracted."""
    if term.is_Number:
        return 0 if term > 0 else 10**9
    return 1 + int(term.count(sympy.Symbol))


class _PaperText(_PaperOrder, _Text):
    def _print_Relational(self, relation: sympy.Rel) -> str:
        return f"{self._print(relation.lhs)} {relation.rel_op} {self._print(relation.rhs)}"

    def _print_NaN(self, _: object) -> str:
        return "no value"

    def _print_undecided(self, _: object) -> str:
        return "undecided"


class _PaperLatex(_PaperOrder, _Latex):
    def _print_NaN(self, _: object) -> str:
        return r"\mbox{no value}"

    def _print_Function(self, function: sympy.Function, exp: object = None) -> str:
        if function == UNDECIDED:
            return r"\mbox{undecided}"
        return str(super()._print_Function(function, exp))
