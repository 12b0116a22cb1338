"""The files that ship with the program."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent.parent / "resources"
ICON = FOLDER / "icons" / "rocdesk.svg"
ICON_SET = FOLDER / "icons" / "icons.toml"
# An installed program has the manual among its resources; a checkout has it beside them.
DOCS = FOLDER / "docs" if (FOLDER / "docs").is_dir() else FOLDER.parent / "docs"


@dataclass(frozen=True)
class Example:
    """A data file, and the analysis that it opens with."""

    title: str
    description: str
    file: str
    analysis: str
    options: Mapping[str, Any]

    @property
    def path(self) -> Path:
        return FOLDER / "examples" / self.file


EXAMPLES = (
    Example(
        "Breast cytology",
        "Does the size of cell nuclei tell malignant from benign? 569 aspirates.",
        "breast_cytology.csv",
        "dpm",
        {"marker": "mean radius", "status": "diagnosis"},
    ),
    Example(
        "Biliary cirrhosis",
        "Bilirubin, a very skewed marker, against death during follow-up. 418 patients.",
        "biliary_cirrhosis.csv",
        "dpm",
        {"marker": "bili", "status": "died"},
    ),
    Example(
        "CT ratings",
        "Hanley and McNeil's five-point ratings of 109 images.",
        "ct_ratings.csv",
        "empirical",
        {"marker": "rating", "status": "status"},
    ),
)
