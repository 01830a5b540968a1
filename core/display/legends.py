"""What the lines and boxes of a network's picture mean. A legend lists only those that its picture has."""

from dataclasses import dataclass

from phraseweave.core.networks.diagram import FIXED_SHARE, Arrow, Diagram
from phraseweave.core.networks.structure import FEW_CONTEXTS
from phraseweave.core.networks.web import Thread, Web

COLOURS = {"forward": "#0072B2", "backward": "#D55E00", "mutual": "#009E73", "weak": "#8A8F98"}
_PALE = {"forward": "#7FB0D0", "backward": "#E5A67A"}  # in a web, only the colour tells which word comes first
_BOXES = {
    "fixed": f"fixed slot: one word has {FIXED_SHARE:.0%} or more",
    "open": "open slot",
    "given": "fixed by you",
}


@dataclass(frozen=True)
class Stroke:
    colour: str
    width: float
    dashes: str = "none"


def stroke_of(link: Arrow | Thread) -> Stroke:
    dashes = "3 4" if link.figure.total < FEW_CONTEXTS else "none"
    if not link.is_strong:
        return Stroke(_PALE[link.kind] if isinstance(link, Thread) else COLOURS["weak"], 1.2, dashes)
    if isinstance(link, Arrow) and link.is_example:
        return Stroke(COLOURS[link.kind], 3)
    return Stroke(COLOURS[link.kind], round(1.6 + 2.6 * link.figure.share, 1), dashes)


def legend_of(picture: Diagram | Web) -> list[tuple[Stroke | str, str]]:
    """Each entry shows a stroke, a kind of box, `joint` or `class`."""
    links = [*picture.arrows] if isinstance(picture, Diagram) else [*picture.threads]
    kinds = {each.kind for each in links if each.is_strong or isinstance(each, Thread)}
    meanings = {
        "forward": "predicts a later word" if picture.threshold is not None else "the second depends on the first",
        "backward": "predicts an earlier word",
        "mutual": "each predicts the other" + ("; the share is the rarer word's" if isinstance(picture, Web) else ""),
    }
    entries: list[tuple[Stroke | str, str]] = [
        (Stroke(COLOURS[k], 3), each) for k, each in meanings.items() if k in kinds
    ]
    entries += [(Stroke(stroke_of(each).colour, 1.2), "a weaker link") for each in links if not each.is_strong][:1]
    if any(stroke_of(each).dashes != "none" for each in links):
        entries.append((Stroke(COLOURS["weak"], 2, "3 4"), f"rests on fewer than {FEW_CONTEXTS} cases"))
    if isinstance(picture, Web):
        return entries + [("given", "shown with its strongest partners")] * bool(picture.grown)
    entries += [("joint", "two together")] * any(len(each.sources) > 1 for each in picture.arrows)
    entries += [(kind, meaning) for kind, meaning in _BOXES.items() if any(box.kind == kind for box in picture.boxes)]
    return entries + [("class", "word classes")] * any(bar.kind == "class" for box in picture.boxes for bar in box.bars)
