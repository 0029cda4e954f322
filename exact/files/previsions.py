"""Files of assessments, and the saving of every model of `exact.previsions`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from exact.core.assessments import Bound, Pair
from exact.files.model_file import ModelFile
from exact.previsions import (
    CredalSet,
    DesirableGambles,
    Lexicographic,
    LowerPrevision,
    RegularGambles,
)
from exact.previsions.conditioning import Conditioned

if TYPE_CHECKING:
    from exact.files.saving import Writer


class File(ModelFile):
    keys = ("assessments",)

    def build(self) -> Any:
        return LowerPrevision(self.space, self.assessments)


def write(model: Any, writer: Writer) -> dict[str, Any]:
    from exact.previsions.hulls import Hull
    from exact.previsions.images import Image

    match model:
        case Image() if model.space == model.source.space and model.positions == range(
            len(model.space)
        ):
            return _then(
                model.source, f"condition({writer.expression(model.given)}, regular)", writer
            )
        case Hull():
            return {"vertices": [writer.values(point) for point in model.points]}
        case LowerPrevision():
            return {"assessments": [writer.assessment(x) for x in model.assessments]}
        case CredalSet():
            return _then(LowerPrevision(model.space, model.assessments), "credal_set()", writer)
        case Conditioned():
            return _then(model.model, f"condition({writer.expression(model.event)})", writer)
        case RegularGambles():
            return _then(model.credal, "regular()", writer)
        case Lexicographic():
            return {"lexicographic": [writer.values(vector) for vector in model.vectors]}
        case DesirableGambles():
            bounds = [
                writer.assessment(x.assessment()) for x in model.items if isinstance(x, Bound)
            ]
            pairs = [_pair(x, writer) for x in model.items if isinstance(x, Pair)]
            return (
                {"assessments": bounds} | {"desirable": pairs} if bounds else {"desirable": pairs}
            )
    raise writer.refusal(model)


def _then(model: Any, step: str, writer: Writer) -> dict[str, Any]:
    keys = writer.keys(model)
    return keys | {"then": [*keys.get("then", []), step]}


def _pair(pair: Pair, writer: Writer) -> Any:
    gamble = writer.expression(pair.gamble)
    if pair.margin.is_zero():
        return gamble
    return {"gamble": gamble, "margin": writer.expression(pair.margin)}
