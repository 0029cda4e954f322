"""The engine of a model with parameters: its answers are formulas, and its verdicts regions."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, NoReturn

from exact.core.assessments import LOWER, SIDES
from exact.core.certificates import Certificate, Part, Verdict, conjunction
from exact.core.display import Inline, joined, plain
from exact.core.errors import ExactError, LossError
from exact.core.gambles import Event, Gamble
from exact.models import NATURAL, REGULAR, Engine, Model, Polytope, Query
from exact.models.queries import no_regular_extension
from exact.parametric.answers import Answer, FormulaCertificate, Region
from exact.parametric.assessments import ParametricBound
from exact.parametric.coherence import where_coherent
from exact.parametric.deferral import deferred
from exact.parametric.derivations import Derivation, point_outside, region_of
from exact.parametric.domains import needs_values
from exact.parametric.evidence import written_condition, written_formula
from exact.parametric.linear import Projection
from exact.parametric.parameters import Parameter, Quantity, Values, merged
from exact.parametric.problems import Variables, limited, solved
from exact.parametric.witnesses import Constraint, Problem
from exact.polynomials.multivariate import written_polynomial

if TYPE_CHECKING:
    from sympy import Expr

SURE_LOSS, PARTIAL_LOSS = "avoids sure loss", "avoids partial loss"
ANSWERS_KEPT = 16


class Formulas(Engine):
    """The natural extension of some bounds, on the states of a `blank` model that has none."""

    def __init__(
        self, blank: Model, bounds: Sequence[ParametricBound], parameters: Sequence[Parameter]
    ) -> None:
        self.blank = blank
        self.bounds = bounds
        self.variables = Variables(parameters)

    def at(self, values: Values) -> Model:
        """The ordinary model for some values of the parameters."""
        return with_assessments(self.blank, [x.at(values).assessment() for x in self.bounds])

    # Formulas

    def value(self, query: Query) -> Expr:
        return self.answer(query).expression

    def certify(self, query: Query) -> Certificate:
        return self.certificate_of(query, self.answer(query))

    def certificate_of(self, query: Query, answer: Answer) -> Certificate:
        """The certificate of a query's answer."""
        gamble = Quantity.of(query.gamble)
        is_own = answer.variables is self.variables
        statement = self.statement() if is_own else self._statement(answer.variables)
        claim = {"kind": f"{SIDES[query.sign]} formula", **statement}
        claim |= self._stated_term(answer.variables, gamble, query.given)
        if query.given is not None:
            claim["rule"] = query.rule
        claim["formula"] = written_formula(answer.formula)
        return FormulaCertificate(claim, answer.solution.evidence(), expression=answer.expression)

    def answer(self, query: Query) -> Answer:
        """The answer to a query. A complete one is kept, as its certificate is often asked next."""
        gamble = Quantity.of(query.gamble)
        name = query.sign, gamble, query.given, query.rule
        if name in self._answers:
            return self._answers[name]
        variables = self.variables
        if not set(gamble.parameters) <= set(variables.parameters):
            variables = Variables(merged(variables.parameters, gamble.parameters))
        with limited(variables.box):
            problem = self.problem(
                variables, gamble if query.sign == LOWER else -gamble, query.given, query.rule
            )
            answer = Answer(variables, query.sign, solved(problem))
            if not answer.solution.has_value:
                self.refuse(query.given)
            _ = answer.expression  # which is also work, and belongs within the time limit
        if answer.solution.is_complete:
            if len(self._answers) >= ANSWERS_KEPT:
                self._answers.clear()
            self._answers[name] = answer
        return answer

    def problem(
        self, variables: Variables, gamble: Quantity, given: Event | None, rule: str
    ) -> Problem:
        """The problem whose minimum is the lower prevision of a gamble."""
        is_own = variables is self.variables
        constraints = self._own_constraints if is_own else self._constraints(variables)
        states = self.states(given)
        weights = variables.combination([(variables.box.one, states.weights)])
        objective = variables.row(gamble, states.lift)
        return Problem(variables.box, constraints, objective, weights, rule == REGULAR)

    def states(self, given: Event | None) -> Polytope:
        """The blank model given an event, which lifts gambles to the states."""
        if given not in self._polytopes:
            query = Query(LOWER, self.blank.space.everything() if given is None else given, given)
            polytope = self.blank.engine.polytope(query._replace(rule=REGULAR))
            if polytope is None:
                raise ExactError("assessments make a polytope, yet none was found")
            self._polytopes[given] = polytope
        return self._polytopes[given]

    def refuse(self, given: Event | None) -> None:
        """Raise the error for a query that has a value nowhere."""
        self.require_no_loss()
        if given is not None:
            raise no_regular_extension(given)

    # Regions

    def region(self, name: str) -> Region:
        """Where the model avoids sure loss, or partial loss."""
        with limited(self.variables.box):
            return Region(self.variables, region_of(self._consistency(name)))

    @property
    def gave_up_on_region(self) -> bool:
        """Whether a search for where the model avoids partial loss has ended without an answer."""
        return PARTIAL_LOSS in self._regions and not self._regions[PARTIAL_LOSS].is_complete

    @cached_property
    def coherent(self) -> Region:
        """Where the model is coherent."""
        if not self._subjects:
            return self.region(PARTIAL_LOSS)
        problem = self._problem_of_consistency(PARTIAL_LOSS)
        subjects = [[(i, self._extending(problem, i)) for i in rivals] for rivals in self._subjects]
        with limited(self.variables.box):
            return Region(self.variables, where_coherent(problem, subjects))

    def avoids_sure_loss(self) -> Verdict:
        return _verdict(SURE_LOSS, self.region(SURE_LOSS), self._certify_region(SURE_LOSS))

    def avoids_partial_loss(self) -> Verdict:
        return _verdict(PARTIAL_LOSS, self.region(PARTIAL_LOSS), self._certify_region(PARTIAL_LOSS))

    def is_coherent(self) -> Verdict:
        """The certificate gives the natural extension of each bound, or else refutes one point."""
        region, certificate = self.coherent, None
        if region.is_whole:
            certificate = deferred(self._certify_coherence)
        elif point := point_outside(self.variables.box, region.condition):
            values = self.variables.values(point)
            if refutation := self.at(values).is_coherent().certificate:
                certificate = conjunction([refutation], [["At ", _shown(values)]])
        return _verdict("is coherent", region, certificate)

    def require_no_loss(self) -> None:
        """Raise `LossError` if the model incurs loss at every value."""
        lowest = self.variables.values([low for low, _ in self.variables.box.ranges])
        verdict = self.at(lowest).avoids_partial_loss()
        if verdict:
            return
        with limited(self.variables.box):
            has_value = self._consistency(PARTIAL_LOSS).has_value
        if not has_value:
            names = ", ".join(lowest)
            message = f"for every value of {names}. At {plain(_shown(lowest))}: {verdict}"
            raise LossError(f"The model incurs loss {message}", self._certify_region(PARTIAL_LOSS))

    def statement(self) -> dict[str, Part]:
        return dict(self._own_statement)

    # What needs numbers

    def obeys_bayes_rule(self, given: Event, rule: str) -> bool:
        raise needs_values()

    def lowest(self, space: object, rows: object) -> NoReturn:
        raise needs_values()

    def bracket(self, query: Query, width: object) -> NoReturn:
        raise needs_values()

    def certify_bracket(self, query: Query, width: object) -> Certificate:
        raise needs_values()

    def minimiser(self, query: Query) -> NoReturn:
        raise needs_values()

    def polytope(self, query: Query) -> Polytope | None:
        raise needs_values()

    @cached_property
    def _assessed(self) -> list[tuple[ParametricBound, bool]]:
        """The distinct bounds, each with whether its other side is assessed at the same price."""
        found: dict[Hashable, tuple[ParametricBound, bool]] = {}
        for bound in self.bounds:
            first, _ = found.setdefault(bound.statement(), (bound, False))
            if first.sign != bound.sign:
                found[bound.statement()] = first._replace(sign=LOWER), True
        return list(found.values())

    @cached_property
    def _subjects(self) -> list[list[int]]:
        """The positions of the bounds on each subject, but for those that an equality settles."""
        subjects: dict[Hashable, list[int]] = {}
        for position, (bound, _) in enumerate(self._assessed):
            subjects.setdefault(bound.subject(), []).append(position)
        for bound, is_equality in self._assessed:
            for sign in (1, -1) if is_equality else ():
                subjects.pop(bound._replace(sign=sign).subject(), None)
        return list(subjects.values())

    @cached_property
    def _answers(self) -> dict[Hashable, Answer]:
        return {}

    @cached_property
    def _polytopes(self) -> dict[Event | None, Polytope]:
        return {}

    @cached_property
    def _regions(self) -> dict[str, Projection | Derivation]:
        return {}

    @cached_property
    def _own_constraints(self) -> list[Constraint]:
        return self._constraints(self.variables)

    @cached_property
    def _own_statement(self) -> dict[str, Part]:
        return self._statement(self.variables)

    def _constraints(self, variables: Variables) -> list[Constraint]:
        constraints = []
        for bound, is_equality in self._assessed:
            states = self.states(bound.given)
            price = variables.combination([(variables.polynomial(bound.price), states.weights)])
            gain = variables.row(bound.gamble, states.lift).plus(price.times(-1))
            condition = frozenset(j for j, x in enumerate(states.weights.numerators) if x)
            constraints.append(Constraint(gain.times(bound.sign), condition, is_equality))
        return constraints

    def _consistency(self, name: str) -> Projection | Derivation:
        """The lower prevision of 0, which has a value just where the model avoids that loss."""
        if all(bound.given is None for bound in self.bounds):
            name = PARTIAL_LOSS
        if name not in self._regions or not self._regions[name].is_complete:
            self._regions[name] = solved(self._problem_of_consistency(name))
        return self._regions[name]

    def _problem_of_consistency(self, name: str) -> Problem:
        nothing = Quantity.of(self.blank.space.constant(0))
        problem = self.problem(self.variables, nothing, None, NATURAL)
        if name == PARTIAL_LOSS:
            return problem
        # For sure loss, a bet that is called off counts as a bet that pays nothing.
        return replace(
            problem, constraints=[x._replace(condition=problem.given) for x in problem.constraints]
        )

    def _extending(self, problem: Problem, position: int) -> Problem:
        """The problem whose minimum is the natural extension of a bound, less its price."""
        states = self.states(self._assessed[position][0].given)
        weights = self.variables.combination([(problem.box.one, states.weights)])
        return replace(problem, objective=problem.constraints[position].gain, weights=weights)

    def _certify_coherence(self) -> Certificate:
        bounds = (self._assessed[rivals[0]][0] for rivals in self._subjects)
        queries = [Query(x.sign, x.gamble, x.given) for x in bounds]  # type: ignore[arg-type]
        return conjunction([self._certify_region(PARTIAL_LOSS), *map(self.certify, queries)])

    def _certify_region(self, name: str) -> Certificate:
        region = self.region(name)
        claim = {"kind": "region", **self.statement(), "property": name}
        claim["where"] = written_condition(region.condition)
        evidence = self._consistency(name).evidence()
        return FormulaCertificate(claim, evidence, expression=region.expression)

    def _statement(self, variables: Variables) -> dict[str, Part]:
        assessments = [
            self._stated_term(variables, bound.gamble, bound.given)
            | {
                "equals" if is_equality else SIDES[bound.sign]: written_polynomial(
                    variables.polynomial(bound.price)
                )
            }
            for bound, is_equality in self._assessed
        ]
        parameters = [{"name": x.name, "between": list(x.range)} for x in variables.parameters]
        stated = {"kind": "parametric", "parameters": parameters, **self.blank.statement()}
        return {"model": stated | {"assessments": assessments}}

    def _stated_term(
        self, variables: Variables, gamble: Quantity, given: Event | None
    ) -> dict[str, Part]:
        """A gamble as a sum of monomials times gambles, with its condition and their spaces."""
        parts = [
            (names, x) for names, x in gamble.parts.items() if gamble.is_fixed or not x.is_zero()
        ]
        summands = [[written_polynomial(variables.monomial(names)), x] for names, x in parts]
        return self._keys_of_term(parts[0][1], given) | {"gamble": summands}

    def _keys_of_term(self, gamble: Gamble, given: Event | None) -> dict[str, Part]:
        """The keys by which the blank model's certificates state a gamble and a condition."""
        claim = self.blank.engine.bound_certificate(Query(LOWER, gamble, given), 0, {}).claim  # type: ignore[arg-type]
        return {key: claim[key] for key in ("on", "gamble", "given on", "given") if key in claim}


def with_assessments(model: Model, assessments: Sequence[object]) -> Model:
    """A model of the same kind with other assessments."""
    return type(model)(**{**model.definition().fields, "assessments": assessments})


def _verdict(words: str, region: Region, certificate: Certificate | None) -> Verdict:
    """Whether the region is the whole box. The witness is the region."""
    where = " for " if region.is_whole or region.is_empty else " only for "
    reason = ["The model ", words, where, region.formula(), "."]
    return Verdict(region.is_whole, reason, certificate, region.expression)


def _shown(values: dict[str, Fraction]) -> Inline:
    return joined([name, " = ", value] for name, value in values.items())
