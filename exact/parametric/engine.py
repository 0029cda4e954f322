"""The engine of a model with parameters: its answers are formulas, and its verdicts regions."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, NoReturn

from exact.core.assessments import LOWER, SIDES
from exact.core.certificates import Certificate, Part, Postponed, Verdict, conjunction
from exact.core.display import Inline, joined, plain
from exact.core.errors import ExactError, LossError, Undecided
from exact.core.gambles import Event, Gamble
from exact.models import NATURAL, REGULAR, Engine, Model, Polytope, Query
from exact.models.queries import no_regular_extension
from exact.parametric.answers import Answer, FormulaCertificate
from exact.parametric.assessments import ParametricBound
from exact.parametric.derivations import Derivation
from exact.parametric.domains import needs_values
from exact.parametric.evidence import written_condition, written_formula
from exact.parametric.formulas import any_of
from exact.parametric.linear import Projection
from exact.parametric.parameters import Parameter, Quantity, Values, merged
from exact.parametric.problems import Variables, limited, solved, solved_each
from exact.parametric.programs import Row
from exact.parametric.regions import Region, where_not_positive
from exact.parametric.witnesses import Constraint, Problem
from exact.polynomials.multivariate import written_polynomial
from polyhedra.progress import progress

if TYPE_CHECKING:
    from sympy import Expr

SURE_LOSS, PARTIAL_LOSS, COHERENCE = "avoids sure loss", "avoids partial loss", "is coherent"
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
        claim = self._claim(answer, Quantity.of(query.gamble), query.given, query.rule)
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
        self, variables: Variables, gamble: Quantity, given: Event | None, rule: str = NATURAL
    ) -> Problem:
        """The problem whose minimum is the lower prevision of a gamble."""
        is_own = variables is self.variables
        constraints = self._own_constraints if is_own else self._constraints(variables)
        objective = variables.row(gamble, self.states(given).lift)
        weights = self._weights(variables, given)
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
        """Where the model avoids sure loss, avoids partial loss, or is coherent."""
        if name not in self._regions or not self._regions[name].is_settled:
            with limited(self.variables.box):
                if name == COHERENCE:
                    self._regions[name] = self._where_coherent()
                else:
                    self._regions[name] = Region.of(self.variables, self._consistency(name))
        return self._regions[name]

    def known_region(self, name: str) -> Region:
        """The same, but what an earlier search has left undecided is not searched again."""
        return self._regions.get(name) or self.region(name)

    def avoids_sure_loss(self) -> Verdict:
        return self._verdict_on_loss(SURE_LOSS, Model.avoids_sure_loss)

    def avoids_partial_loss(self) -> Verdict:
        return self._verdict_on_loss(PARTIAL_LOSS, Model.avoids_partial_loss)

    def is_coherent(self) -> Verdict:
        """The certificate gives the natural extension of each bound, or else refutes one point."""
        region = self.region(COHERENCE)
        if region.is_whole:
            return _verdict(COHERENCE, region, Postponed(self._certify_coherence))
        return self._refuted(COHERENCE, region, Model.is_coherent)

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
    def _regions(self) -> dict[str, Region]:
        return {}

    @cached_property
    def _consistencies(self) -> dict[str, Projection | Derivation]:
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
            price = variables.combination([(-variables.polynomial(bound.price), states.weights)])
            gain = variables.row(bound.gamble, states.lift).plus(price)
            condition = frozenset(j for j, x in enumerate(states.weights.numerators) if x)
            constraints.append(Constraint(gain.times(bound.sign), condition, is_equality))
        return constraints

    def _consistency(self, name: str) -> Projection | Derivation:
        """The lower prevision of 0, which has a value just where the model avoids that loss."""
        if all(bound.given is None for bound in self.bounds):
            name = PARTIAL_LOSS
        if name not in self._consistencies or not self._consistencies[name].is_complete:
            self._consistencies[name] = solved(self._problem_of_consistency(name))
        return self._consistencies[name]

    def _problem_of_consistency(self, name: str) -> Problem:
        nothing = Quantity.of(self.blank.space.constant(0))
        problem = self.problem(self.variables, nothing, None)
        if name == PARTIAL_LOSS:
            return problem
        # For sure loss, a bet that is called off counts as a bet that pays nothing.
        return replace(
            problem, constraints=[x._replace(condition=problem.given) for x in problem.constraints]
        )

    def _where_coherent(self) -> Region:
        """Where the model avoids partial loss, and attains a bound on each subject."""
        if not self._subjects:
            return self.region(PARTIAL_LOSS)
        problem = self._problem_of_consistency(PARTIAL_LOSS)
        projection = Projection.of(problem)
        box, is_convex = problem.box, all(len(rivals) == 1 for rivals in self._subjects)
        if projection and (is_convex or box.size == 1):
            # A bound is attained where the model that makes it an equality avoids loss.
            attained = (
                any_of(projection.with_equality(position).region for position in rivals)
                for rivals in progress(self._subjects, "bounds")
            )
            return Region.common_to(self.variables, attained)
        conditions = {bound.given for bound, _ in self._assessed}
        by_given = {
            x: replace(problem, weights=self._weights(self.variables, x)) for x in conditions
        }
        extensions = [
            by_given[bound.given].with_objective(constraint.gain)
            for (bound, _), constraint in zip(self._assessed, problem.constraints)
        ]
        groups = [[extensions[position] for position in rivals] for rivals in self._subjects]
        return where_not_positive(self.variables, groups)

    def _weights(self, variables: Variables, given: Event | None) -> Row:
        return variables.combination([(variables.box.one, self.states(given).weights)])

    def _verdict_on_loss(self, name: str, ask: Callable[[Model], Verdict]) -> Verdict:
        region = self.region(name)
        if region.is_settled:
            return _verdict(name, region, self._certify_region(name))
        return self._refuted(name, region, ask)

    def _refuted(self, words: str, region: Region, ask: Callable[[Model], Verdict]) -> Verdict:
        """The verdict on a region that is not known to be whole, certified at a point outside."""
        values = region.point_outside()
        if values is None and not region.is_settled:
            raise Undecided(plain(["the model ", words, " for ", region.formula()]))
        if values and (refutation := ask(self.at(values)).certificate):
            return _verdict(words, region, conjunction([refutation], [["At ", _shown(values)]]))
        return _verdict(words, region, None)

    def _certify_coherence(self) -> Certificate:
        """No partial loss, and the natural extension of a bound on each subject."""
        parts, variables = [self._certify_region(PARTIAL_LOSS)], self.variables
        firsts = (self._assessed[rivals[0]][0] for rivals in self._subjects)
        for given, group in groupby(firsts, lambda bound: bound.given):
            bounds, lift = list(group), self.states(given).lift
            objectives = (variables.row(x.gamble, lift).times(x.sign) for x in bounds)
            solutions = solved_each(self.problem(variables, bounds[0].gamble, given), objectives)
            for bound in bounds:
                with limited(variables.box):
                    answer = Answer(variables, bound.sign, next(solutions))
                    claim = self._claim(answer, bound.gamble, given, NATURAL)
                parts.append(Certificate(claim, answer.solution.evidence()))
        return conjunction(parts)

    def _claim(
        self, answer: Answer, gamble: Quantity, given: Event | None, rule: str
    ) -> dict[str, Part]:
        is_own = answer.variables is self.variables
        statement = self.statement() if is_own else self._statement(answer.variables)
        claim = {"kind": f"{SIDES[answer.sign]} formula", **statement}
        claim |= self._stated_term(answer.variables, gamble, given)
        if given is not None:
            claim["rule"] = rule
        return claim | {"formula": written_formula(answer.formula)}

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
        query = Query(LOWER, gamble, given)
        claim = self.blank.engine.bound_certificate(query, Fraction(0), {}).claim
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
