"""An entry's job, with what only the project knows: other datasets, and which columns are fits."""

import contextlib
from dataclasses import replace

from rocdesk.analyses.framework.analysis import Job
from rocdesk.data.samples.sets import VALIDATE_WITH
from rocdesk.data.subjects import subjects
from rocdesk.data.table.table import Table
from rocdesk.errors import InputError
from rocdesk.project.entry import Entry
from rocdesk.project.model import Project
from rocdesk.project.saved_columns import behind, out_of_date_text


def _companion(project: Project, entry: Entry) -> Table | None:
    if not (name := entry.values.get(VALIDATE_WITH.name)):
        return None
    if (key := project.companion_of(entry)) is None:
        raise InputError(
            f"The project has no other dataset “{name}” to validate in ({VALIDATE_WITH.flag})."
        )
    if stale := project.stale_columns_behind(replace(entry, dataset=key)):
        raise InputError(f"{out_of_date_text(stale)} Update {name} ({VALIDATE_WITH.flag}) first.")
    return subjects(project.datasets[key])


def job_of(project: Project, entry: Entry) -> Job:
    if (dataset := project.dataset_of(entry)) is None:
        return entry.analysis.job(None, entry.values)
    saved, fitted = project.saved_columns.get(entry.dataset or "", ()), {}
    for each in behind(dataset, saved, entry.analysis.columns(entry.values)):
        if each.analysis.score_inputs:
            with contextlib.suppress(InputError):  # it is then out of date, which is said
                fitted[each.name] = each.fitted(dataset)
    table = replace(subjects(dataset), fitted=fitted, companion=_companion(project, entry))
    return entry.analysis.job(table, entry.values)
