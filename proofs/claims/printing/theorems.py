"""What to call each axiom of the checker, and why it is true.

A proof cites an axiom by name. But a claim that is nothing more than an axiom gets its argument,
or else the proof would only restate it. The checker does not see these arguments.
"""

from __future__ import annotations

from collections.abc import Iterator

from exact.core.display import Block, Equation, Paragraph
from exact.core.symbols import math, words
from proofs.claims.definitions import Axiom
from proofs.claims.translation import Known

_NAMES = {
    **dict.fromkeys(["level set", "strict level set"], "the definition of the event"),
    "least": "the definition of a minimum",
    "greatest": "the definition of a maximum",
    "nested level sets": "comonotonicity",
    "Choquet integral": "Choquet integration",
    "Bayes' rule": "the generalised Bayes rule",
    "vacuity": "the vacuity of natural extension on an event of lower probability zero",
    "regular Bayes rule": "Bayes’ rule for regular extension",
    "regular price": "the definition of regular extension",
    "regular extension": "the definitions of natural and regular extension",
    "variance envelope": "Walley’s variance envelope theorem",
    "exchange": "2-monotonicity",
    "conditional 2-monotonicity": "the 2-monotonicity of the conditioned model",
    "conditional complete monotonicity": "the complete monotonicity of the conditioned model",
    "minitivity": "the minitivity of necessity",
    "additivity": "additivity on the events that are not certain",
    "capped additivity": "the additivity of upper probabilities below 1",
    "contamination": "the definition of the model",
    "partial gain": "the coherence of desirability",
    "price": "the definition of lower previsions",
    "separation": "the separation theorem",
}
"""For the axioms whose own names do not serve in a sentence."""

_LEVEL_SETS = (
    r"The lower prevision is the Choquet integral. That is, for any $c \leq \min h$,",
    r"  <lower>(h) = c + \int_{c}^{\infty} <lower>(h \geq t)\, dt.",
    r"A maximum of gambles is at least $t$ on the union of their level sets at $t$, and a minimum"
    " on the intersection.",
)
_ON_GAMBLES = (
    *_LEVEL_SETS,
    "So 2-monotonicity on events gives, for any gambles $u$, $v$ and each $t$,",
    r"  <lower>(\max(u, v) \geq t) + <lower>(\min(u, v) \geq t)"
    r" \geq <lower>(u \geq t) + <lower>(v \geq t).",
    "Integrating over $t$ shows that the model is 2-monotone on gambles too.",
)
_COUNTING = (
    r"A focal set that lies in just $k \geq 1$ of some events counts $k - k(k - 1)/2 + \dots = 1$"
    " time in the alternating sum over their intersections, and once in their union. Any other does"
    " not count in that sum."
)
_BAYES_FORMULA = (
    r"Call the condition $G$. If $<lower>(G) = 0$, the conditioned model is vacuous, and so is a"
    r" belief function. Otherwise, for any event $S$, one member attains both"
    r" $x(S) = <lower>(S \cap G)$ and $z(S) = <lower>(S \cup G<complement>)$, as these events are"
    " nested. So, by the generalised Bayes rule,",
    r"  \mu(S) = <lower>(S <given> G) = x(S)/(1 - w(S)), \qquad w = z - x < 1.",
)
_ONE_CHAIN = (
    "A 2-monotone model has one member that attains the lower probabilities of all the events of a"
    " chain, and so the lower prevision of each gamble whose level sets are in that chain."
)
_ARGUMENTS = {
    "2-monotonicity": _ON_GAMBLES,
    "exchange": (
        *_ON_GAMBLES,
        "Here two of the gambles are the maximum and minimum of the others.",
    ),
    "complete monotonicity": (
        *_LEVEL_SETS,
        _COUNTING,
        "So the inequality of inclusion and exclusion holds for the level sets at each $t$, and"
        " integrating over $t$ gives it for gambles.",
    ),
    "conditional complete monotonicity": (
        *_BAYES_FORMULA,
        r"Here $x(S)$ is the mass of the focal sets $F \subseteq G$ that lie in $S$, and $w(S)$"
        r" that of the others for which $F \cap G$ does. Some sets all lie in $S$ just if their"
        " union does, so a product of such functions again has no negative Möbius mass. Hence"
        r" $\mu = x + x\,w + x\,w^{2} + \dots$ is a belief function, as Fagin and Halpern showed.",
        _COUNTING,
    ),
    "conditional 2-monotonicity": (
        *_BAYES_FORMULA,
        r"Both $x$ and $z$ are 2-monotone, and $w$ is increasing. Let $S$ and $T$ have the union"
        r" $U$ and the intersection $V$, and put $a = x(T) - x(V) \leq b = z(T) - z(V)$. Then"
        r" $x(U) - x(S) \geq a$ and $z(U) - z(S) \geq b$. As $\mu(S) \geq \mu(V)$, it follows that",
        r"  (1 - w(U))(\mu(U) - \mu(S)) \geq a + \mu(S)(b - a) \geq a + \mu(V)(b - a)"
        r" = (1 - w(T))(\mu(T) - \mu(V)).",
        r"As $w(U) \geq w(T)$, this gives $\mu(U) - \mu(S) \geq \mu(T) - \mu(V)$. So conditioning"
        " keeps the model 2-monotone, as Walley showed.",
    ),
    "Choquet integral": (_ONE_CHAIN, "The events here form a chain, and that member is linear."),
    "comonotone additivity": (
        _ONE_CHAIN,
        "The level sets of comonotone gambles and of their sum form a chain, and that member is"
        " linear.",
    ),
    "nested level sets": (
        "If neither of two level sets held the other, an outcome from each difference would order"
        " the two gambles in opposite ways.",
    ),
    "minitivity": (
        "The focal sets of a possibility measure are nested. So those that lie in each of some"
        " events are just those that lie in the event of least necessity.",
    ),
    "additivity": (
        r"Each event $S$ but the certain one has $<lower>(S) = (1 - \varepsilon) P_{0}(S)$, and"
        " $P_{0}$ is additive.",
    ),
    "capped additivity": (
        r"An event $S$ with $<upper>(S) < 1$ has $<upper>(S) = (1 + \delta) P_{0}(S)$. So have its"
        " subsets, and $P_{0}$ is additive.",
    ),
    "variance envelope": (
        "Let a member with the greatest variance of a gamble $h$ give it the mean $c$. If another"
        " member gave $(h - c)^{2}$ a greater expectation, a small step towards it would raise the"
        " variance.",
    ),
    "vacuity": (
        r"Natural extension accepts a price $\mu$ for $h$ given $G$, above the least value of $h$"
        r" on $G$, only if every member expects $<indicator>_{G}(h - \mu)$ to gain. A member that"
        " gives $G$ no mass never does.",
    ),
    "regular extension": (
        "Regular extension applies Bayes’ rule to each member that gives the condition some mass."
        " Natural extension does the same if all members do, and is otherwise vacuous.",
    ),
    "price": (
        r"By definition, $<lower>(h <given> G)$ is the supremum of the prices $\mu$ for which"
        r" $<indicator>_{G}(h - \mu)$ is desirable. A lower price adds a gamble that is nowhere"
        " negative, which keeps it desirable. So each price below the supremum is accepted, and"
        " none above it.",
    ),
}
"""Sentences, and formulas to display, which are indented."""


def name_of_theorem(known: Known) -> str:
    """What to call an axiom or a hint."""
    return _NAMES.get(known.name, known.name) if isinstance(known, Axiom) else "a hint"


def argument_for(known: Known | None) -> Iterator[Block]:
    """Why an axiom holds, unless it only repeats a definition."""
    sentences: list[str] = []
    for piece in _ARGUMENTS.get(known.name, ()) if isinstance(known, Axiom) else ():
        if piece.startswith(" "):
            yield Paragraph(words(" ".join(sentences)))
            yield Equation(math(piece.strip()))
            sentences = []
        else:
            sentences.append(piece)
    if sentences:
        yield Paragraph(words(" ".join(sentences)))
