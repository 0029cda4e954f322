"""A small network as an ordinary model, on the list of its joint outcomes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from math import prod

import numpy as np

from exact.core.assessments import Assessment
from exact.core.gambles import MassFunction
from exact.core.products import ProductSpace, require_few_numbers
from exact.elimination.tables import Table
from exact.networks.engines import Graph
from exact.networks.factors import ancestral
from exact.previsions.credal_sets import CredalSet
from exact.previsions.lower_previsions import LowerPrevision
from polyhedra.progress import progress


def bayesian_network(graph: Graph, choices: Mapping[str, Sequence[int]]) -> MassFunction:
    """The joint mass function for a vertex in each row; by default, the first."""
    graph.space.require_listable()
    joint = np.ones(graph.space.sizes, object)
    for name in graph.space.names:
        factor = graph.factor(name)
        chosen = factor.vertices[np.arange(len(factor.counts)), choices.get(name, 0)]
        table = Table(factor.scope, chosen.reshape([graph.sizes[x] for x in factor.scope]))
        joint *= table.spread(graph.space.names)
    return MassFunction(graph.space, tuple(joint.flat), int(joint.sum()))


def strong_extension(graph: Graph) -> CredalSet:
    """The hull of all the products of vertices."""
    counts = {name: graph.factor(name).counts.tolist() for name in graph.space.names}
    total = prod(count for own in counts.values() for count in own)
    require_few_numbers(total * graph.space.size, "to list the joint credal set")
    each = product(*(product(*map(range, own)) for own in counts.values()))
    members = progress(each, "vertices", total)
    points = (bayesian_network(graph, dict(zip(counts, member))) for member in members)
    return CredalSet.from_vertices(graph.space, dict.fromkeys(points))


def irrelevant_extension(graph: Graph, variables: Sequence[str], purpose: str) -> LowerPrevision:
    """The natural extension of each row given each value of the non-descendants, on variables
    that include their own ancestors. It is the marginal of that on all the variables (De Bock and
    de Cooman, Credal networks under epistemic irrelevance: the sets of desirable gambles approach).
    """
    space = ProductSpace({name: graph.space.variables[name] for name in variables})
    require_few_numbers(space.size**2 * len(variables), purpose)
    lines = {name: ancestral(graph.parents, [name]) for name in variables}
    assessments: list[Assessment] = []
    for name in variables:
        others = [other for other in variables if name not in lines[other]]
        assessments += _given_each(graph, space, name, others)
    return LowerPrevision(space, assessments)


def _given_each(
    graph: Graph, space: ProductSpace, name: str, others: list[str]
) -> Iterator[Assessment]:
    parents = space.subspace(graph.parents[name])
    rows = [model.credal_set().assessments for model in graph.rows[name]]
    for outcome in space.subspace(others):
        values = dict(zip(others, outcome))
        given = space.where(values) if values else None
        for item in rows[parents.index(tuple(values[x] for x in graph.parents[name]))]:
            yield Assessment(space.extend(item.gamble, name), given, item.lower, item.upper)
