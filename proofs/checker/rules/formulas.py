"""A formula for a prevision, or the region that avoids loss, throughout a box of parameters."""

from ..arithmetic import constant
from ..formulas import Branch, Quotient, read_condition, read_formula
from ..kinds import checks
from ..models.assessments import rule_in_words, rule_of
from ..models.parametric import ParametricModel, Row, Term
from ..polynomial import ONE, ZERO
from ..reading import Record, listing, one_of, record
from .epigraphs import require_epigraph
from .partitions import Asked, require_partition


@checks("lower formula", "upper formula")
def check_formula(claim: Record, evidence: Record) -> str:
    """Premises: `require_partition` or `require_epigraph` holds.
    Conclusion: at each point of the box, the prevision is what the formula gives. Where that is no
    value, the model incurs partial loss, or under the regular rule it may instead give the
    condition upper probability zero.
    """
    model, rule = ParametricModel(claim), rule_of(claim)
    side, term = str(claim["kind"]).removesuffix(" formula"), model.term(claim)
    formula = read_formula(claim["formula"], model)
    _require(Asked(model, term, 1 if side == "lower" else -1, rule == "regular", formula), evidence)
    branches = listing(formula, lambda branch: branch.in_words(model), "; otherwise ")
    return (
        f"{model.words}: the {side} value of {term.words}{rule_in_words(rule)} is"
        f" {branches or 'nowhere defined'}; and it is undefined elsewhere"
    )


@checks("region")
def check_region(claim: Record, evidence: Record) -> str:
    """Premises: the lower prevision of 0 is 0 where a condition holds, and has no value elsewhere.
    Conclusion: the model avoids partial loss just there. If each ε is added everywhere, and not
    only on its condition, it avoids sure loss just there, since a partial loss is then a sure one.
    """
    model = ParametricModel(claim)
    name = one_of(claim["property"], "property", "avoids sure loss", "avoids partial loss")
    if name == "avoids sure loss":
        model.assessments = [x._replace(condition=model.states) for x in model.assessments]
    condition = read_condition(record(claim["where"]), model)
    formula = [Branch(Quotient(ZERO, ONE), condition)]
    _require(Asked(model, _nothing(model), 1, False, formula), evidence)
    return f"{model.words}: the model {name} if and only if {condition.in_words(model)}"


def _require(asked: Asked, evidence: Record) -> None:
    if "steps" in evidence:
        require_partition(asked, evidence)
    else:
        require_epigraph(asked, evidence)


def _nothing(model: ParametricModel) -> Term:
    everything = constant(len(model.states), 1)
    return Term(Row([(ZERO, everything)]), Row([(ONE, everything)]), model.states, "0")
