"""An ecologist's words for the command's questions and options.

These only name and arrange what `landbridge describe` declares. What is missing here still appears, under a
name made from its flag.
"""

from __future__ import annotations

import html
import re
from types import MappingProxyType
from typing import Any, Mapping, NamedTuple


class Title(NamedTuple):
    group: str
    name: str
    advice: str = ""
    # Whether its raster shows what its tables do not, and so is made unless the user declines it.
    needs_raster: bool = False
    # The fields that it is about, which come early in its dialog and have these labels there.
    labels: Mapping[str, str] = MappingProxyType({})


CORES = {
    "regions": "Your own patches, such as core areas",
    "id": "Field that names each patch",
    "cost": "Resistance of each class, such as 71=2,82=5",
    "cost_map": "Resistance raster",
}
PLANTING = {
    "gap": "Classes that may be planted",
    "cost": "Price of a cell of each class, such as 71=2,82=5",
    "cost_map": "Raster of prices",
}
DISPERSAL = "The dispersal distance is the gap that the species crosses half of the time."

MAP, MATTER, WAYS, PLANS = "1. Know the map", "2. What matters", "3. Ways between patches", "4. Where to act"
TITLES = {
    "info": Title(MAP, "List the classes of a map", "The log has the list."),
    "label": Title(MAP, "Find habitat patches", "Each patch comes as a polygon, with its area."),
    "nearest": Title(MAP, "Find each patch's nearest neighbour", "This says how isolated each patch is."),
    "rank": Title(
        MATTER,
        "Rank patches by importance",
        "A patch's dPC is the per cent of connectivity that is lost without it. The equivalent connected "
        f"area is the size of one patch that would be as well connected as all of them. {DISPERSAL}",
    ),
    "compare": Title(
        MATTER,
        "Compare before and after",
        "Give a road or a development as shapes to draw in, or give a later map. A road stops movement "
        f"only if its class is a barrier or has a high resistance. {DISPERSAL}",
        needs_raster=True,
        labels={
            "burn": "Shapes to draw in, such as a road",
            "block": "Barrier classes",
            "after": "Map afterwards",
        },
    ),
    "bridge": Title(WAYS, "Find the narrowest gap"),
    "network": Title(WAYS, "Find the shortest network", "It shows at what distance the landscape joins up."),
    "links": Title(WAYS, "Find all links between patches", labels={"max_length": "Longest link"}),
    "corridors": Title(
        WAYS,
        "Map corridors",
        "Give core areas as your own patches, and a resistance for each class or a raster of them.",
        needs_raster=True,
        labels={
            **CORES,
            "slack": "Allowed detour, such as 5% or 300m",
            "between": "Pairs that get a corridor",
        },
    ),
    "flow": Title(
        WAYS,
        "Map current flow and pinch points",
        "Between patches, this is Circuitscape's method. With a radius it is Omniscape's.",
        needs_raster=True,
        labels={**CORES, "radius": "Radius of the moving window"},
    ),
    "prioritize": Title(
        PLANS,
        "Choose parcels to plant or protect",
        f"Give parcels, or an area for square sites. {DISPERSAL}",
        labels={
            "budget": "Budget, such as 300000, 5 or 50ha",
            "only": "Classes that may be planted",
            "protect": "Protect habitat, and do not plant it",
            "sites": "Area of square sites, if there are no parcels",
            "candidates": "Candidate parcels",
            "candidate_id": "Field that names each parcel",
            "price": "Field with each parcel's price",
        },
    ),
    "restore": Title(
        PLANS,
        "Make the largest patch for a budget",
        "It joins patches with strips of cells.",
        labels={"budget": "Budget, such as 50ha", **PLANTING},
    ),
    "join": Title(
        PLANS, "Join all patches at least cost", "It joins them with strips of cells.", labels=PLANTING
    ),
    "breach": Title(PLANS, "Find single cells that join patches"),
    "plan": Title(PLANS, "Choose single cells, one after another", labels={"steps": "Number of cells"}),
}

# The fields that are never under "Advanced". A question's own come between these two sets.
FIRST = {
    "map": "Land cover or habitat map",
    "land": "Habitat classes, such as 41..43,90",
    "dispersal": "Dispersal distance",
}
USUAL = {
    "connectivity": "Neighbours of a cell",
    "min_area": "Smallest patch",
    "block": "Barrier classes",
    "route": "How distance is measured",
    **CORES,
    "clip": "Study area",
}
RARE = {
    "burn": "Shapes to draw in, such as a road",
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
    "fill": "Class to fill in, for a raster of the map afterwards",
    "table": "The one table to write",
    "title": "Title of the report and figure",
    "bare": "Draw the figure without title or legend",
    "threads": "Threads",
}
BURN_VALUE = "Class that those shapes become"

TERMS = {
    "land": "habitat",
    "region": "patch",
    "regions": "patches",
    "bridge": "link",
    "bridges": "links",
    "gap": "matrix",
    "burns": "shapes drawn in",
    "burnt": "drawn-in",
    "MAP": "the first map",
}
GLOSSARY = (
    "The log calls habitat <i>land</i>, a patch a <i>region</i>, a link a <i>bridge</i>, the matrix "
    "<i>gap</i>, and resistance <i>cost</i>."
)


def title(question: str) -> Title:
    return TITLES.get(question, Title("5. Other", question.capitalize(), needs_raster=True))


class Words:
    """The words of one question's dialog, and the order of its fields."""

    def __init__(self, question: str) -> None:
        self.question = question
        own = title(question).labels
        self.in_view = {**FIRST, **own, **{name: label for name, label in USUAL.items() if name not in own}}

    def label(self, option: str) -> str:
        return self.in_view.get(option) or RARE.get(option) or option.replace("_", " ").capitalize()

    def short_label(self, option: str) -> str:
        """A label without its example."""
        return self.label(option).split(", ")[0]

    def mention(self, option: str) -> str:
        return f"“{self.short_label(option)}”"

    def is_hidden(self, option: dict[str, Any]) -> bool:
        """QGIS reads text maps itself, and `info` finds patches only to draw them in a terminal."""
        is_unused = self.question == "info" and option["heading"] == "Regions"
        return is_unused or option["name"] in ("format", "header")

    def is_advanced(self, option: dict[str, Any]) -> bool:
        return not (option["required"] or option["name"] in self.in_view)

    def place(self, option: dict[str, Any]) -> int:
        order = [*self.in_view, *RARE, option["name"]]
        return order.index(option["name"])

    def in_own_terms(self, help_text: str) -> str:
        """The command's help as a sentence, with an ecologist's terms, and labels for flags."""

        def replace(match: re.Match[str]) -> str:
            word = match[0]
            if word.startswith("--"):
                return self.mention(word[2:].replace("-", "_"))
            return TERMS.get(word.lower(), word).capitalize() if word.istitle() else TERMS.get(word, word)

        text = re.sub(r" \[default: (.*)\]", r". By default: \1", help_text)
        return re.sub(r"--[a-z-]+|\w+", replace, text) + "."

    def help_of(self, option: dict[str, Any]) -> str:
        """An option's help in HTML, with the meaning of each choice."""
        if option["name"] == "map":
            instead = "" if self.question == "info" else " With your own patches, it may be left empty."
            return f"Any raster of classes, of habitat or of resistance.{instead}"
        # A dialog has widgets where the command's help spells out units, boxes, symbols and repeats.
        spelt_out = r", or symbols such as '[^']*'|, or inside the box .*|; may be repeated.*"
        text = re.sub(spelt_out, "", option["help"])
        if option["value"] in ("AREA", "LENGTH", "LENGTHS"):
            text = re.sub(r"^([^\[:]*?)(: |, such as ).*?(?= \[|$)", r"\1", text)
        lines = [self.in_own_terms(text)]
        lines += [f"{name}: {self.in_own_terms(meaning)}" for name, meaning in option["choice_help"].items()]
        return "<br>".join(html.escape(line, quote=False) for line in lines)

    def sentence(self, parts: list[Any], layer_names: dict[str, str]) -> str:
        """A message of the command, which names fields for its options, and layers for their files."""

        def spell(part: Any) -> str:
            if isinstance(part, str):
                for path, name in layer_names.items():
                    part = part.replace(path, name)
                return str(part)
            if "question" in part:
                return f"“{title(part['question']).name}”"
            return self.mention(part["option"]) + (f" set to {part['value']}" if part["value"] else "")

        # A message may begin with a word, which gets a capital, or with a path, which must not.
        if parts and isinstance(parts[0], str) and re.match("[a-z]+ ", parts[0]):
            parts = [parts[0][0].upper() + parts[0][1:], *parts[1:]]
        return "".join(map(spell, parts))
