"""A file of every kind of model, in which `@` stands for a number near 1/3."""

ABC = 'outcomes = ["a", "b", "c"]\nqueries = ["P(a)", "E(@*a - c | not b)"]\n'
BOUNDS = 'assessments = ["P(a) >= @", "@/2 <= P(b) <= 1/2"]\n'
MASSES = '["@", "1/2", "1/2 - @"]'
COIN = 'outcomes = ["H", "T"]\nqueries = ["P(X1 = H)", "P(X2 = H | X1 = H)"]\n'
PAIR = 'variables = { x = ["H", "T"], y = ["H", "T"] }\nqueries = ["P(x = y)"]\n'
FIRST = 'models.x.assessments = ["@ <= P(H) <= 1/2"]\n'
SECOND = 'models.y.assessments = ["P(H) >= @"]'


def standard(kind, keys, head=ABC):
    return f'{head}[standard]\nkind = "{kind}"\n{keys}'


FILES = {
    "lower prevision": ABC + BOUNDS,
    "incoherent": ABC + 'assessments = ["P(a) >= @", "P(b) <= 1 - @/2"]',
    "sure loss": ABC + 'assessments = ["P(a) >= @", "P(b) >= 1 - @/2"]',
    "conditional": ABC + 'assessments = ["P(a | not c) >= @", "P(c) >= @"]',
    "conditioned": ABC + BOUNDS + 'then = ["condition(not c)"]',
    "credal set": ABC + BOUNDS + 'then = ["credal_set()"]',
    "regular": ABC + BOUNDS + 'then = ["regular()"]',
    "vertices": ABC + f"vertices = [{MASSES}, [1, 0, 0], [0, 0, 1]]",
    "desirable": ABC + 'desirable = [["@", -1, 0], { gamble = "b - @*c", margin = "c" }]',
    "lexicographic": ABC + f"lexicographic = [{MASSES}, [1, 0, 0], [0, 1, 0]]",
    "decision": ABC + BOUNDS + '[options]\nf = ["@", 0, 1]\ng = [0, 1, "@"]\nh = [0, 0, "-@"]',
    "parametric": ABC
    + 'parameter = { name = "t", between = [0, "@"] }\nassessments = ["@*t <= P(a) <= 1 - t"]',
    "precise": standard("precise", f"masses = {MASSES}"),
    "linear-vacuous": standard("linear-vacuous", f'masses = {MASSES}\nepsilon = "@"'),
    "pari-mutuel": standard("pari-mutuel", f'masses = {MASSES}\ndelta = "@"'),
    "intervals": standard("intervals", 'lower = ["@", 0, 0]\nupper = [1, "@", 1]'),
    "possibility": standard("possibility", 'distribution = ["@", 1, 0.5]'),
    "p-box": standard("p-box", 'lower = [0, "@", 1]\nupper = ["@", 1, 1]'),
    "belief": standard("belief-function", 'masses = { a = "@", "b or c" = "1 - @" }'),
    "2-monotone": standard("lower-probability", 'values = [0, "@", 0, "@", 0, "@", "@", 1]'),
    "unknown dependence": standard("unknown-dependence", FIRST + SECOND, PAIR),
    "independent": standard("independent-natural-extension", FIRST + SECOND, PAIR),
    "strong": standard("strong-product", FIRST + SECOND, PAIR),
    "marginal extension": standard(
        "marginal-extension",
        FIRST + "\n".join(SECOND.replace(".y.", f".y.given.{x}.") for x in "HT"),
        PAIR,
    ),
    "finite length": COIN + 'length = 4\nassessments = ["P(X1 = H) == @"]',
    "observed": COIN + 'length = 4\nassessments = ["P((H, T)) >= @/2"]\nobserved = ["H"]',
    "infinite length": COIN + 'length = "infinite"\nassessments = ["P(X1 = H) == @"]',
    "imprecise Dirichlet": COIN + 'exchangeable = { imprecise_dirichlet = "@" }\nobserved.H = 2',
    "Dirichlet": COIN + 'exchangeable = { dirichlet = [["@", 1], [2, 2]], weights = [0.5, 0.5] }',
    "independent draws": COIN + 'exchangeable = { independent = [["@", "1 - @"], [0.5, 0.5]] }',
    "extended": ABC + f'prior = {MASSES}\nactual = ["a"]\nobservations = ["c"]',
    "extended list": ABC + f'priors = [{MASSES}, [1, 0, 0]]\nactual = ["a"]\nobservations = ["c"]',
    "extended set": ABC + BOUNDS + 'actual = ["a"]\nobservations = ["c"]',
    "pooling": ABC
    + f'prior = {MASSES}\nactual = ["a", "b", "c"]\n'
    + '[pooling]\npersuader = [1, 0, 0]\nweights = "@"\nsteps = 2',
    "set function": 'extended = "set function"\noutcomes = ["a", "b"]\nactual = ["a"]\n'
    + 'values = { a = "@", b = 0, "a or b" = "@" }\nqueries = ["P(a)", "core()"]',
    "species": 'extended = "species"\np = ["@", 0.5]\nactual = [1]\nobservations = [2]\n'
    + 'likelihood = [1, 2]\nqueries = ["P(1)"]',
}


def near_a_third(digits):
    return "0." + "3" * (digits - 1) + "7"
