"""Reading and writing exact rational numbers."""

import re
import struct
import sys
from collections.abc import Collection, Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import count
from math import gcd, lcm
from numbers import Rational
from operator import countOf, mul
from typing import NamedTuple, SupportsFloat, TypeAlias, cast
from unicodedata import normalize

from polyhedra.errors import InputError, LimitError, shorten

NumberLike: TypeAlias = Fraction | int | str | SupportsFloat
"""Whatever `rational` reads: a rational of any library, text such as "2/5", or a short float."""

MAX_DIGITS = 200_000
MAX_EXPONENT = 200_000
FLOAT_DIGITS = 12

LONG = 2000
"""From this many bits on, GMP's arithmetic is so much faster that it is worth importing."""


class _Precision(NamedTuple):
    """When a float of one size is what somebody meant, and not the result of a rounding."""

    bits: int
    short: int  # the most digits of a spelling that stands for that decimal
    whole: int  # the most digits of a spelling that is the float's very value
    halvings: int  # the most in a small binary fraction, such as 3 * 2**-20


_HALF, _SINGLE = _Precision(11, 2, 4, 8), _Precision(24, 5, 7, 20)
_DOUBLE = _Precision(53, FLOAT_DIGITS, 15, 40)
_TRUTH_VALUES = ("bool", "bool_")  # NumPy's too

_SPELLING = re.compile(
    r"(?P<sign>[-+]?)\s*"
    r"(?:(?P<top>[0-9]+)\s*/\s*(?P<bottom>[0-9]+)"
    r"|(?=\.?[0-9])(?P<whole>[0-9]*)(?:\.(?P<decimals>[0-9]*))?(?:[eE](?P<exponent>[-+]?[0-9]+))?)"
    r"\s*(?P<percent>%?)"
)
_TYPESET = str.maketrans({"−": "-", "–": "-", "⁄": "/"})

# Python converts this many digits to and from text under every interpreter setting.
_NATIVE_DIGITS = sys.int_info.str_digits_check_threshold


def rational(number: object) -> Fraction:
    """Read a number exactly, or refuse it.

    Accepts integers and rationals of Python, gmpy2, FLINT, SymPy and NumPy, `Decimal`, and text.
    A float means its shortest decimal spelling if that has at most 12 significant digits, or 5 in
    single precision. A small binary fraction, such as `2**-20`, means itself.

    >>> rational("2/5") == rational("4e-1") == rational("40%") == rational(0.4) == Fraction(2, 5)
    True
    >>> rational(1 / 3)
    Traceback (most recent call last):
    polyhedra.errors.InputError: the float 0.3333333333333333 is not exact: ... exact.rounded...
    """
    if type(number) is Fraction and type(number.numerator) is type(number.denominator) is int:
        return number
    if type(number) is int:
        return Fraction(number)
    if isinstance(number, str | Decimal):
        return _from_text(str(number))
    if precision := _precision(number):
        return _from_float(number, precision)
    if hasattr(number, "numerator") and hasattr(number, "denominator") and not is_truth(number):
        try:
            # `int` leaves behind foreign integers, which may wrap around or divide into floats.
            return Fraction(int(number.numerator), int(number.denominator))
        except TypeError:
            pass
    if _is_scalar_array(number):
        return rational(number[()])  # type: ignore[index]
    advice = ": round it with exact.rounded(…)" if _is_foreign_float(number) else ""
    raise InputError(
        f"expected an exact number, such as 2, '2/5' or '0.4', but got {excerpt(number)}{advice}"
    )


def is_number(text: str) -> bool:
    """Whether a text is spelt as a number."""
    return _SPELLING.fullmatch(_plain(text).strip()) is not None


def is_truth(value: object) -> bool:
    """Whether this is True or False, of Python or of NumPy."""
    return type(value).__name__ in _TRUTH_VALUES


def ratio(entry: object) -> tuple[int, int]:
    """The numerator and denominator of an entry of a list, where True and False are 1 and 0."""
    if type(entry) is int:
        return entry, 1
    if type(entry) is Fraction and type(entry.numerator) is type(entry.denominator) is int:
        return entry.as_integer_ratio()
    return (int(bool(entry)), 1) if is_truth(entry) else rational(entry).as_integer_ratio()


def spelt_ratio(entry: object) -> tuple[int, int]:
    """As `ratio`, but any float means its shortest spelling, however long that is.

    >>> spelt_ratio(1 / 3)
    (3333333333333333, 10000000000000000)
    """
    if _precision(entry):
        return _spelling(entry).as_integer_ratio()
    if _is_scalar_array(entry):
        return spelt_ratio(entry[()])  # type: ignore[index]
    if _is_foreign_float(entry):
        return ratio(str(entry))
    return ratio(entry)


def relative_error(entry: object) -> Fraction:
    """The spacing, near 1, of the floats that this number seems to come from; else zero.

    A float of single precision is still recognised after it has been widened, or written as text.

    >>> relative_error(0.10000000149011612), relative_error("0.33333334"), relative_error("1/3")
    (Fraction(1, 8388608), Fraction(1, 8388608), Fraction(0, 1))
    """
    precision = _precision(entry)
    if precision is None and isinstance(entry, str | Decimal):
        is_decimal = re.fullmatch(r"[-+]?[0-9.]{1,30}(?:[eE][-+]?[0-9]{1,2})?", str(entry))
        entry, precision = (float(entry), _DOUBLE) if is_decimal else (entry, None)
    if precision is None:
        return Fraction(0)
    if precision is _DOUBLE and _was_single(_spelling(entry)):
        precision = _SINGLE
    return Fraction(2, 2**precision.bits)


def over_one_denominator(numbers: Iterable[object]) -> tuple[tuple[int, ...], int]:
    """Read numbers as integers over their least common denominator.

    >>> over_one_denominator(["1/2", 2, "1/3"])
    ((3, 12, 2), 6)
    """
    values = tuple(numbers)
    if countOf(map(type, values), int) == len(values):
        return cast("tuple[int, ...]", values), 1
    ratios = [(x, 1) if type(x) is int else ratio(x) for x in values]
    denominator = lcm(*{bottom for _, bottom in ratios})
    return tuple(top * (denominator // bottom) for top, bottom in ratios), denominator


@Rational.register
class _LowestTerms(NamedTuple):
    """`Fraction` copies the parts of a `Rational`, without looking for a common factor again."""

    numerator: int
    denominator: int


def fraction(numerator: int, denominator: int) -> Fraction:
    """The quotient by a positive integer, without Python's quadratic gcd on long numbers."""
    if denominator.bit_length() < LONG:
        return Fraction(numerator, denominator)
    from gmpy2 import mpq

    return exact_fraction(mpq(numerator, denominator))


def exact_fraction(quotient: Rational) -> Fraction:
    """One of GMP's rationals, which are in lowest terms, as a Fraction of Python's integers."""
    return Fraction(
        cast(Rational, _LowestTerms(int(quotient.numerator), int(quotient.denominator)))
    )


def common_factor(first: int, others: Sequence[int]) -> int:
    """The greatest common divisor, quickly also if every few of many long numbers share much more.

    >>> common_factor(12, [18, 30])
    6
    """
    if first.bit_length() <= 3 * _NATIVE_DIGITS:
        return gcd(first, *others)
    # A combination of them all has little else in common with the first.
    return gcd(first, sum(map(mul, others, count(1))), *others)


def short_common_multiple(denominators: Collection[int], spare_bits: int) -> int | None:
    """Their least common multiple, unless it has this many bits more than two of them together.

    >>> short_common_multiple({4, 6}, 0), short_common_multiple(range(1, 100), 64)
    (12, None)
    """
    multiple, most = 1, 2 * max(denominators).bit_length() + spare_bits
    for denominator in denominators:
        multiple = lcm(multiple, denominator)
        if multiple.bit_length() > most:
            return None
    return multiple


def spell(number: Fraction | int) -> str:
    """Write a rational as `p` or `p/q`, however long it is.

    >>> spell(Fraction(-2, 5)), len(spell(10**5000))
    ('-2/5', 5001)
    """
    top, bottom = number.numerator, number.denominator
    return _digits(top) if bottom == 1 else f"{_digits(top)}/{_digits(bottom)}"


def spell_each(numerators: Iterable[int], denominator: int) -> list[str]:
    """Write many numbers over one positive denominator, without making Fractions of them.

    >>> spell_each([0, -2, 6], 6)
    ['0', '-1/3', '1']
    """
    return [
        _digits(top // denominator)
        if (common := gcd(top, denominator)) == denominator
        else f"{_digits(top // common)}/{_digits(denominator // common)}"
        for top in numerators
    ]


def excerpt(value: object) -> str:
    """A short `repr` for a message, even of what is too long or too deep for `repr` itself.

    >>> excerpt("win"), excerpt(10**5000)[:4], excerpt([10**5000])
    ("'win'", '1000', 'a huge list')
    """
    try:
        return shorten(repr(value))
    except (ValueError, RecursionError):
        if isinstance(value, int | Fraction):
            return shorten(spell(value))
        return f"a huge {type(value).__name__}"


def _from_text(text: str) -> Fraction:
    if text.isascii() and text.isdigit():
        return Fraction(_integer(text))
    if len(text) > 2 * MAX_DIGITS + 100:
        raise _too_many_digits(text)
    parts = _SPELLING.fullmatch(" ".join(_plain(text).split()))
    if parts is None:
        raise InputError(f"{shorten(text)!r} is not a number: write it like 2, 2/5, 0.4 or 40%")
    if parts["top"]:
        top, bottom = _integer(parts["top"]), _integer(parts["bottom"])
    else:
        decimals = parts["decimals"] or ""
        shift = _exponent(parts["exponent"] or "0") - len(decimals)
        top = _integer(parts["whole"] + decimals) * 10 ** max(shift, 0)
        bottom = 10 ** max(-shift, 0)
    if bottom == 0:
        raise InputError(f"{shorten(text)!r} divides by zero")
    return Fraction(
        -top if parts["sign"] == "-" else top, bottom * (100 if parts["percent"] else 1)
    )


def _plain(text: str) -> str:
    """A typeset number, such as −1½ or 2×10⁻³, in the spelling of a keyboard."""
    if text.isascii():
        return text
    text = re.sub(r"\s*[×·⋅]\s*10\^?(?=[⁻⁺⁰¹²³⁴-⁹]|(?<=\^))", "e", text)
    text = re.sub(r"^(\s*[-−–+]?)10(?=[⁻⁺⁰¹²³⁴-⁹])", r"\g<1>1e", text)
    text = re.sub(r"(?<![0-9./])([0-9]{0,100})\s?([¼-¾⅐-⅞])", _improper, text)
    # Any other superscript would pass for one more digit.
    text = re.sub(r"(?<=e)[⁻⁺]?[⁰¹²³⁴-⁹]+|(?<![0-9])[⁰¹²³⁴-⁹]+⁄[₀-₉]+", _lowered, text)
    return text.translate(_TYPESET)


def _improper(mixed: re.Match[str]) -> str:
    top, bottom = map(int, normalize("NFKC", mixed[2]).split("⁄"))
    return f"{int(mixed[1] or 0) * bottom + top}/{bottom} "


def _lowered(digits: re.Match[str]) -> str:
    return normalize("NFKC", digits[0])


def _precision(number: object) -> _Precision | None:
    """That of a float of Python or NumPy, and None for anything else."""
    if isinstance(number, float):
        return _DOUBLE
    by_name = {"float16": _HALF, "float32": _SINGLE, "longdouble": _DOUBLE}
    return by_name.get(type(number).__name__)


def _is_scalar_array(number: object) -> bool:
    return type(number).__name__ == "ndarray" and getattr(number, "ndim", None) == 0


def _is_foreign_float(number: object) -> bool:
    return type(number).__name__ in ("Float", "mpf", "mpfr")  # of SymPy, mpmath and gmpy2


def _spelling(number: object) -> Decimal:
    """The shortest decimal that gives this float in its own precision."""
    if isinstance(number, float):
        spelling = Decimal(float.__repr__(number))
    else:
        import numpy

        # Unlike `str`, this ignores the user's options for printing.
        spelling = Decimal(numpy.format_float_scientific(cast(float, number), unique=True))
    if not spelling.is_finite():
        missing = ", which marks a missing value" if spelling.is_nan() else ""
        raise InputError(f"expected a finite number, but got {number}{missing}")
    return spelling


def _significant_digits(spelling: Decimal) -> int:
    return len(bytes(spelling.as_tuple().digits).strip(b"\0"))


def _was_single(spelling: Decimal) -> bool:
    """Whether a decimal is the value, or the spelling, of a rounded float of single precision."""
    digits, double = _significant_digits(spelling), float(spelling)
    if digits < _SINGLE.whole or abs(double) > 1e38:
        return False
    (single,) = struct.unpack("f", struct.pack("f", double))
    return bool(single == double or (digits <= 9 and float(f"{single:.{digits}g}") == double))


def _from_float(number: object, precision: _Precision) -> Fraction:
    spelling = _spelling(number)
    digits, spelt = _significant_digits(spelling), Fraction(*spelling.as_integer_ratio())
    if digits <= precision.short:
        return spelt
    value = Fraction(*cast(float, number).as_integer_ratio())
    is_binary = abs(value.numerator) < 2**8 and value.denominator <= 2**precision.halvings
    if is_binary or (value == spelt and digits <= precision.whole):
        return value
    raise InputError(
        f"the float {spelling:g} is not exact: write it as text, such as '1/3', or round the data"
        " with exact.rounded(data); for mass functions, with exact.rounded(data, total=1)"
    )


def _exponent(text: str) -> int:
    size = _integer(text.lstrip("+-"))
    if size > MAX_EXPONENT:
        raise LimitError(f"the exponent {shorten(text)} is past the limit of {MAX_EXPONENT:,}")
    return -size if text.startswith("-") else size


def _integer(digits: str) -> int:
    if len(digits) <= _NATIVE_DIGITS:
        return int(digits)
    if len(digits) > MAX_DIGITS:
        raise _too_many_digits(digits)
    from gmpy2 import mpz

    return int(mpz(digits, 10))


def _digits(integer: int) -> str:
    if integer.bit_length() <= 3 * _NATIVE_DIGITS:
        return str(integer)
    from gmpy2 import mpz

    return str(mpz(integer))


def _too_many_digits(text: str) -> LimitError:
    return LimitError(f"the number {shorten(text, 20)} is past the limit of {MAX_DIGITS:,} digits")
