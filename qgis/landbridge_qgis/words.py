"""An ecologist's words for the command's questions and options.

These only name and arrange what `landbridge describe` declares. What is missing here still appears, under a
name made from its flag.
"""

from __future__ import annotations

import html
import re
from typing import Any, NamedTuple


class Title(NamedTuple):
    group: str
    name: str
    advice: str = ""
    # Whether its raster shows what its tables do not, and so is made unless the user declines it.
    needs_raster: bool = False


MAP, MATTER, WAYS, PLANS = "1. Know the map", "2. What matters", "3. Ways between patches", "4. Where to act"
TITLES = {
    "info": Title(MAP, "List the classes of a map", "Begin here, to choose the habitat's classes."),
    "label": Title(MAP, "Find habitat patches", "Each patch comes as a polygon, with its area."),
    "nearest": Title(MAP, "Find each patch's nearest neighbour", "This says how isolated each patch is."),
    "rank": Title(
        MATTER,
        "Rank patches by importance",
        "A patch's dPC is the per cent of connectivity that is lost without it. The equivalent connected area "
        "is the size of one patch that would be as well connected as all of them.",
    ),
    "compare": Title(
        MATTER,
        "Compare before and after",
        "Give a road or a development as shapes to draw in, or give a later map.",
        needs_raster=True,
    ),
    "bridge": Title(WAYS, "Find the narrowest gap"),
    "network": Title(WAYS, "Find the shortest network", "It shows at what distance the landscape joins up."),
    "links": Title(WAYS, "Find all links between patches"),
    "corridors": Title(
        WAYS,
        "Map corridors",
        "Give core areas as your own patches, and a resistance for each class or a raster of them.",
        needs_raster=True,
    ),
    "flow": Title(
        WAYS,
        "Map current flow and pinch points",
        "Between patches, this is Circuitscape's method. With a radius it is Omniscape's.",
        needs_raster=True,
    ),
    "prioritize": Title(
        PLANS,
        "Choose parcels to plant or protect",
        "Give parcels, or an area for square sites. Without a budget, every candidate is scored.",
        needs_raster=True,
    ),
    "restore": Title(PLANS, "Make the largest patch for a budget", "It joins patches with strips of cells."),
    "join": Title(PLANS, "Join all patches at least cost", "It joins patches with strips of cells."),
    "breach": Title(PLANS, "Find single cells that join patches"),
    "plan": Title(PLANS, "Choose single cells, one after another"),
}

# The fields that are not under "Advanced", in the order of a dialog.
USUAL = {
    "map": "Land cover or habitat map",
    "land": "Habitat classes, such as 41..43,90",
    "dispersal": "Dispersal distance",
    "after": "Map afterwards",
    "burn": "Shapes to draw in, such as a road",
    "candidates": "Candidate parcels",
    "candidate_id": "Field that names each parcel",
    "price": "Field with each parcel's price",
    "sites": "Area of square sites, without parcels",
    "only": "Classes that may be planted",
    "protect": "Protect habitat, and do not plant it",
    "budget": "Budget, such as 50ha",
    "steps": "Number of cells",
    "radius": "Radius of the moving window",
    "slack": "Allowed detour, such as 5% or 300m",
    "between": "Pairs that get a corridor",
    "connectivity": "Neighbours of a cell",
    "min_area": "Smallest patch",
    "regions": "Your own patches",
    "id": "Field that names each patch",
    "block": "Barrier classes",
    "route": "How distance is measured",
    "cost": "Resistance of each class, such as 71=2,82=5",
    "cost_map": "Resistance raster",
    "clip": "Study area",
}
RARE = {
    "gap": "Classes that may be crossed",
    "nodata_as": "What NoData cells are",
    "min_cells": "Smallest patch in cells",
    "by_class": "Each class forms its own patches",
    "index": "Connectivity index",
    "probability": "Chance of crossing the dispersal distance",
    "cutoff": "Least chance that counts",
    "weight": "Field with each patch's worth",
    "weight_map": "Habitat quality raster",
    "within": "Count only habitat within",
    "min_length": "Shortest link",
    "max_length": "Longest link",
    "min_site": "Smallest site",
    "source_map": "Source strength raster",
    "stride": "Cells between window centres",
    "normalize": "Divide by the flow without resistance",
    "average": "What is averaged between cells",
    "effort": "Search effort",
    "from": "Cell that the patch must hold, as row,column",
    "moves": "Directions of movement",
    "squeeze": "Let diagonal steps pass between barriers",
    "keep_border": "Never open the map's border",
    "width": "Width of links in cells",
    "nodata": "NoData value",
    "band": "Band",
    "cell_size": "Cell size in metres",
    "format": "Format of a text map",
    "header": "A text map has a header",
    "fill": "Class for the new habitat in the output raster",
    "table": "The one table to write",
    "title": "Title of the report and figure",
    "bare": "Draw the figure without title or legend",
    "threads": "Threads",
}
BURN_VALUE = "Class that those shapes become"
# Shapes are drawn in for any question, but only these are about them.
USUAL_ONLY_FOR = {"burn": ["compare"]}

TERMS = {"land": "habitat", "region": "patch", "regions": "patches", "bridge": "link", "bridges": "links"}
GLOSSARY = (
    "The log calls habitat <i>land</i>, a patch a <i>region</i>, a link a <i>bridge</i>, the matrix <i>gap</i>, "
    "and resistance <i>cost</i>."
)


def title(question: str) -> Title:
    return TITLES.get(question, Title("5. Other", question.capitalize(), needs_raster=True))


def label(option: str) -> str:
    return USUAL.get(option) or RARE.get(option) or option.replace("_", " ").capitalize()


def short_label(option: str) -> str:
    """A label in quotes and without its example, as a sentence names it."""
    return f"“{label(option).split(', ')[0]}”"


def is_advanced(option: dict[str, Any], question: str) -> bool:
    """An option that is not listed here is in view if it is the question's own, and so has no heading."""
    name = option["name"]
    if name in USUAL:
        return question not in USUAL_ONLY_FOR.get(name, [question])
    return not option["required"] and (name in RARE or option["heading"] is not None)


def place(option: dict[str, Any]) -> int:
    """Where an option comes in a dialog."""
    order = [*USUAL, *RARE]
    return order.index(option["name"]) if option["name"] in order else len(USUAL)


def in_own_terms(help_text: str) -> str:
    """The command's help as a sentence, with an ecologist's terms, and labels for flags."""

    def replace(match: re.Match[str]) -> str:
        word = match[0]
        if word.startswith("--"):
            return short_label(word[2:].replace("-", "_"))
        term = TERMS.get(word.lower(), word)
        return term.capitalize() if word.istitle() else term

    text = re.sub(r" \[default: (.*)\]", r". By default: \1", help_text)
    return re.sub(r"--[a-z-]+|\w+", replace, text) + "."


def help_of(option: dict[str, Any]) -> str:
    """An option's help in HTML, with the meaning of each choice."""
    if option["name"] == "map":
        return "Any raster of classes, of habitat or of resistance."
    # A dialog has widgets where the command's help spells out units, symbols and repeats.
    text = re.sub(r", or symbols such as '[^']*'|; may be repeated[^\[]*", "", option["help"])
    if option["value"] in ("AREA", "LENGTH", "LENGTHS"):
        text = re.sub(r"^([^\[:]*): .*?(?= \[|$)", r"\1", text)
    lines = [in_own_terms(text)]
    lines += [f"{choice}: {in_own_terms(meaning)}" for choice, meaning in option["choice_help"].items()]
    return "<br>".join(html.escape(line, quote=False) for line in lines)


def sentence(parts: list[Any], layer_names: dict[str, str]) -> str:
    """A message of the command, which names fields for its options, and layers for their files."""

    def spell(part: Any) -> str:
        if isinstance(part, str):
            for path, name in layer_names.items():
                part = part.replace(path, name)
            return str(part)
        if "question" in part:
            return f"“{title(part['question']).name}”"
        return short_label(part["option"]) + (f" set to {part['value']}" if part["value"] else "")

    return "".join(map(spell, parts))
