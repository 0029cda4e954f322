"""A refuted claim: in one model with rational masses it is defined, and false."""

from collections.abc import Iterable

from proofs.checker.arithmetic import Number, Vector, number
from proofs.checker.claims.trees import EVENT, NUMBER, STATEMENT, Language, Tree
from proofs.checker.reading import Record, record, sequence

from .source import NotExported, Theorem, numeral, position
from .statements import CALL, hypotheses, names_in, require_class, users_printer

PLAIN = "only_hull, upper, Pr, PrGiven, EGiven, abs, ind_decided, max_decided, lower_hull, and_true"
CONDITIONAL = "lower_within, lower_regular, natural_regular, natural_vacuous"
EVALUATIONS = {
    **dict.fromkeys(["lower", "upper", "regular_lower", "regular_upper"], CONDITIONAL),
    **dict.fromkeys(["min", "max"], "minimum, maximum, lower_vacuous, min_decided"),
    **dict.fromkeys(["var", "cov"], "covGiven, varGiven"),
    "comonotone": "Comonotone",
    "exchangeable": "equally_likely_hull, List.forall_mem_cons, List.not_mem_nil, false_implies,"
    " implies_true",
    "lower_var": "lowerVar_hull",
    "upper_var": "upperVar_hull",
}
"""The definitions and lemmas of `Counterexamples.lean` that each operator may need."""


def refuted(claim: Record, evidence: Record, label: str) -> Theorem:
    """Lean evaluates the statement. The `label` ends the names of its definitions."""
    language = Language.of(claim)
    require_class(language.models)
    if "root" in evidence:
        raise NotExported("the counterexample is irrational, so not every ordered field has it")
    statement = language.read(claim["statement"], STATEMENT)
    printer, names = users_printer(language.models, statement, "Rat"), names_in(statement)
    defined = [x for x in hypotheses(statement) if x.kind in ("statement", "possible")]
    parts = [*map(printer.hypothesis, defined), f"¬{printer.proposition(statement, CALL)}"]
    size = position(evidence["size"])
    vertices = [_function(Vector.read(x, size).values) for x in sequence(evidence["vertices"])]
    model = "(M : (Fin n → Rat) → Prop) (P : Fin n → Rat)"
    data = [
        f"def Fails{label} {model} {printer.binders(names)} : Prop :=\n  " + " ∧\n  ".join(parts),
        f"def vertices{label} : List (Fin {size} → Rat) := [\n  " + ",\n  ".join(vertices) + "]",
    ]
    lines = [
        f"(∀ p ∈ vertices{label}, IsMass p) ∧",
        f"Fails{label} (M := hull vertices{label}) (P := {vertices[0]})",
        *(f"  ({printer.name(x)} := {_value(x, record(evidence['values']), size)})" for x in names),
    ]
    proof = ["refine ⟨by decide +kernel, ?_⟩", f"unfold Fails{label}", *_evaluation(statement)]
    return Theorem("Claims", data, "\n  ".join(lines), proof)


def _evaluation(statement: Tree) -> list[str]:
    """From the inside out, replace each bound by a computation on the vertices; then compute."""
    operators = {part.operator for part in statement.walk()}
    rules = [rule for operator, rule in EVALUATIONS.items() if operator in operators]
    return [
        f"try simp (disch := decide +kernel) only [{', '.join([PLAIN, *rules])}]",
        "all_goals decide +kernel",
    ]


def _function(values: Iterable[Number]) -> str:
    return f"values [{', '.join(map(numeral, values))}]"


def _value(name: Tree, values: Record, size: int) -> str:
    if name.sort == NUMBER:
        return numeral(number(values[name.text]))
    entries = Vector.read(values[name.text], size).values
    if name.sort == EVENT:
        return f"fun ω => ω.val ∈ {[k for k, x in enumerate(entries) if x]}"
    return _function(entries)
