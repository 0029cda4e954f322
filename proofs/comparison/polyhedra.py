"""Whether a claim is about the polyhedron of a file."""

from __future__ import annotations

from polyhedra.certificates.claims import statement
from polyhedra.formats import read
from proofs.checker import Rejected
from proofs.checker.arithmetic import Vector, primitive
from proofs.comparison.meaning import Data, fields_of, items_of

PARTS = "inequalities", "equalities", "points", "rays", "lines"


class GivenPolyhedron:
    """The polyhedron of a reader's `.ine` or `.ext` file."""

    def __init__(self, path: str) -> None:
        self.path = path
        shape = read(path)
        self._stated = statement(shape.cone, shape.is_generated)

    def relation_to(self, claim: Data) -> str:
        """Accept a claim that states the same rows, in any order; or else raise `Rejected`."""
        found, wanted = fields_of(claim.get("model")), self._stated
        if found.get("kind") != "polyhedron" or found.keys() != wanted.keys():
            raise Rejected(f"it is not about {self.path}: it states another kind of description")
        if found["coordinates"] != wanted["coordinates"]:
            raise Rejected(f"it is not about {self.path}: the numbers of coordinates differ")
        for key in PARTS:
            if _rows(found, key) != _rows(wanted, key):
                raise Rejected(f"it is not about {self.path}: the {key} differ")
        return f"about the polyhedron of {self.path}"


def _rows(model: Data, key: str) -> set[tuple[int, ...]]:
    """Each row up to a positive factor, and a point with its denominator."""
    size = int(str(model["coordinates"]))
    if key in ("inequalities", "equalities"):
        size += 1
    vectors = [Vector.read(row, size) for row in items_of(model.get(key))]
    if key == "points":
        return {(point.scale, *point.numerators) for point in vectors}
    return {primitive(vector.numerators) for vector in vectors}
