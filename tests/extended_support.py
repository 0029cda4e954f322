"""Small random models of extended probability, with many zeros and ties."""

from fractions import Fraction

from exact import CredalSet, ExtendedCredalSet
from exact.core.set_functions import event_of


def events_of(space):
    return [event_of(space, mask) for mask in range(2 ** len(space))]


def random_prior(rng, space):
    weights = [rng.randint(0, 3) for _ in space]
    weights[rng.randrange(len(space))] += 1
    return space.mass_function([Fraction(x, sum(weights)) for x in weights])


def random_actual(rng, space):
    return rng.sample(list(space), rng.randint(0, len(space)))


def random_list(rng, space, most=3):
    priors = [random_prior(rng, space) for _ in range(rng.randint(1, most))]
    return ExtendedCredalSet(priors, random_actual(rng, space))


def by_facets(model):
    """The hull of a set, given by assessments."""
    facets = model.priors.credal_set().facets()
    return ExtendedCredalSet(CredalSet(model.space, facets), model.actual)
