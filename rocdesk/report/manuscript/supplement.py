"""The manuscript's supplement: the STARD checklist, and the full record of each analysis."""

import tomllib
from collections.abc import Sequence
from dataclasses import replace

from rocdesk.project.manuscript import FLOW
from rocdesk.project.model import Project
from rocdesk.report.content.numbering import Numbering
from rocdesk.report.content.outline import outline
from rocdesk.report.content.parts import Report
from rocdesk.report.manuscript import items, paper
from rocdesk.report.manuscript.items import Exhibit
from rocdesk.resources import FOLDER
from rocdesk.results.tree import Table
from rocdesk.task import Progress

_OPEN = "For the authors"


def _filled_in(project: Project, exhibits: Sequence[Exhibit]) -> dict[str, str]:
    """Where the manuscript answers an item, by its number."""
    results = [result for _, result in paper.results_in(project, exhibits).values()]
    ran = {result.analysis for result in results}
    has_flow = any(each.item == FLOW for each in exhibits)
    has_rule = any(result.crosstabs for result in results)
    has_accuracy = bool(ran - {"describe", "sample-size", "coverage"})
    has_subgroups = any(x.options.get("group") or x.options.get("split_by") for x in results)
    answers = {
        "12a": has_rule and ran != {"two-by-two"} and "Methods; the rationale is for the authors",
        "14": has_accuracy and "Methods",
        "15": any("indeterminate" in x.estimates for x in results) and "Methods and Results",
        "16": has_accuracy and "Methods and Results, if any were missing",
        "17": (has_subgroups or "conditional" in ran)
        and "Methods and Results; the authors say which were planned",
        "18": "sample-size" in ran and "Methods and Results",
        "19": has_flow and "The flow diagram",
        "20": "describe" in ran and "The table of characteristics",
        "23": has_flow and has_rule and "The flow diagram",
        "24": has_accuracy and "Results",
    }
    return {number: answer for number, answer in answers.items() if answer}


def checklist(project: Project, exhibits: Sequence[Exhibit]) -> Table:
    topics = tomllib.loads((FOLDER / "report" / "stard.toml").read_text("utf-8"))
    answers = _filled_in(project, exhibits)
    rows = [[number, topic, answers.get(number, _OPEN)] for number, topic in topics.items()]
    note = (
        f"The manuscript answers {len(answers)} of the {len(rows)} items, wholly or in part. The "
        "numbers are those of STARD 2015 (Bossuyt et al., 2015), which has the full wording."
    )
    return Table("STARD checklist", ["Item", "Topic", "Where"], rows, note)


def supplement(project: Project, progress: Progress) -> Report:
    exhibits = items.chosen(project, items.on_offer(project))
    entries = {key: entry for key, (entry, _) in paper.results_in(project, exhibits).items()}
    number = Numbering("S")
    stard = number.table(checklist(project, exhibits))
    # The user's notes are their own, and no part of what they submit.
    kept = replace(project, entries=entries or project.entries, figures={}, notes="")
    title = f"Supplement to “{project.manuscript.title or paper.usual_title(project)}”"
    return outline(kept, None, title, progress, number=number, front=[stard])
