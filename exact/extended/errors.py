"""The refusals that finite and countable spaces share."""

from exact.core.display import Inline, plain
from exact.core.errors import InputError


def zero_condition(given: Inline) -> InputError:
    """The error for a condition whose value is zero."""
    return InputError(f"cannot condition on {plain(given)}, because its value is zero")


def no_actual_mass(actual: Inline) -> InputError:
    """The error for actual outcomes that induce no probability."""
    return InputError(
        f"no probability is induced, because the actual outcomes, {plain(actual)}, have no mass"
    )
