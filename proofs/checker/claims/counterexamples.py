"""A counterexample is one model, with values for the names, in which a statement is false."""

from collections.abc import Sequence
from functools import reduce

from ..arithmetic import Number, Vector, combination, constant, number, quotient
from ..kinds import checks, load
from ..limits import require, spend
from ..reading import Record
from .definitions import primitive
from .evaluation import Evaluation
from .models import Systems, model_of
from .sentences import quantified
from .trees import EVENT, NUMBER, STATEMENT, Language, Tree


@checks("refuted")
def check_counterexample(claim: Record, evidence: Record) -> str:
    """Premises: the evidence is a model of the class, and the statement is defined and false in it.
    Conclusion: the claim that it holds for every model is false.
    """
    language = Language.of(claim)
    statement = language.read(claim["statement"], STATEMENT)
    if "root" in evidence:
        load("claims.algebraic")
        from .algebraic import InAlgebraicNumbers

        truths = InAlgebraicNumbers(language.models, evidence).holds(primitive(statement))
    else:
        truths = InFractions(language.models, evidence).holds(primitive(statement))
    require(not truths[0], "the claim holds in this model")
    where = f"a model of the class {language.models}, with {len(truths)} outcome(s)"
    return f"the claim that {quantified(statement)} fails for {where}"


class InFractions(Evaluation[Vector]):
    """A model with rational numbers. An extended one sees each gamble times its `weights`."""

    def __init__(self, models: str, evidence: Record) -> None:
        super().__init__(evidence)
        self.model = model_of(models, evidence, self.size)
        self.weights: Vector | None = None
        if models == "extended":
            actual = self.holds(Tree("name", (), EVENT, "Actual"))
            self.weights = Vector.of([1 if is_actual else -1 for is_actual in actual])

    def computed(self, tree: Tree) -> Vector:
        if tree.sort == EVENT:
            return Vector.of_numerators(list(map(int, self.holds(tree))), 1)
        match tree.operator, [self.value(x) for x in tree.operands]:
            case "name", _ if tree.sort == NUMBER:
                return constant(self.size, number(self.named(tree)))
            case "name", _:
                return Vector.read(self.named(tree), self.size)
            case "constant", _:
                return constant(self.size, number(tree.text))
            case "+", parts:
                return combination(self.size, [(1, part) for part in parts])
            case "-", [part]:
                return part.negated()
            case "*", parts:
                return reduce(Vector.times, parts)
            case "/", [top, bottom]:
                require(not bottom.is_zero(), "a divisor is zero")
                return combination(self.size, [(quotient(bottom.scale, bottom.jumps[0]), top)])
        return constant(self.size, self._term(tree.operator, [*map(self.value, tree.operands)]))

    def _term(self, name: str, parts: Sequence[Vector]) -> Number:
        gamble = parts[0]
        if name in ("min", "max"):
            values = [x for part in parts for x in part.values]
            spend(len(values) * max(part.bulk for part in parts) ** 2)
            return min(values) if name == "min" else max(values)
        if name in ("lower_var", "upper_var"):
            return self.model.variance(gamble, is_upper=name == "upper_var")
        if self.weights is not None:
            gamble = gamble.times(self.weights)
        if name == "P":
            return self.model.member.dot(gamble)
        sign, signed = (1, gamble) if name.endswith("lower") else (-1, gamble.negated())
        if len(parts) == 1:
            return sign * self.model.minimiser(signed).dot(signed)
        require(not parts[1].is_zero(), "a condition is empty")
        rule = self.model.natural if name in ("lower", "upper") else self.model.regular
        return sign * rule(signed, parts[1])

    def signs(self, values: Vector) -> Sequence[int]:
        return values.numerators

    def predicate(self, name: str, gambles: Sequence[Vector]) -> bool:
        if name == "desirable":
            return isinstance(self.model, Systems) and self.model.is_desirable(gambles[0])
        first, second = gambles
        spend(20 * self.size * first.bulk * second.bulk)
        ordered = [y for _, y in sorted(zip(first.numerators, second.numerators))]
        return ordered == sorted(ordered)
