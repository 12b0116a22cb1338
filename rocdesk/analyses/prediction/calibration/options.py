"""The options of `calibration`, and the risks that they ask for."""

from dataclasses import dataclass

import numpy as np

from rocdesk.analyses.framework.analysis import Level
from rocdesk.analyses.framework.settings import Design
from rocdesk.analyses.shared.follow_up import Censoring
from rocdesk.arrays import Floats, Integers
from rocdesk.data.samples.follow_up import FollowUp, FollowUps
from rocdesk.data.samples.horizon import HorizonRoles, panel_or_follow_up, require_risks
from rocdesk.data.samples.panel import Panel, PanelRoles
from rocdesk.data.samples.roles import chosen_columns, role
from rocdesk.data.samples.two_groups import exclusion_text
from rocdesk.data.table.table import Table
from rocdesk.errors import InputError
from rocdesk.options import option


@dataclass(frozen=True, kw_only=True)
class Roles:
    marker: str | None = option(
        "column", "Predicted risk", "The column with each subject's predicted risk, from 0 to 1."
    )
    status: str | None = role("status")
    positive: str | tuple[str, ...] | None = role("positive")
    negative: str | tuple[str, ...] | None = role("negative")


@dataclass(frozen=True, kw_only=True)
class Options(Censoring, Level, HorizonRoles, Design, Roles):
    """The risks are as they are, so there is little to choose."""


@dataclass(frozen=True)
class Risks:
    """`everyone` has the rows of the grid with a risk, even those left out, and their risks."""

    name: str
    values: Floats
    subjects: Panel | FollowUp
    everyone: tuple[Integers, Floats] | None

    @property
    def n(self) -> dict[str, int]:
        return self.subjects.n

    def describe(self) -> str:
        if isinstance(self.subjects, FollowUp):
            return self.subjects.describe("")
        n = self.n
        groups = self.subjects.status.describe(n["controls"], n["cases"])
        return groups + exclusion_text("risk or status", n["excluded"])


def prepare(table: Table, options: Options) -> Risks:
    name, status = chosen_columns(table, marker=options.marker, status=options.status)
    roles = PanelRoles(
        marker=(name,), status=status, positive=options.positive, negative=options.negative
    )
    found = panel_or_follow_up(table, roles, options)
    subjects = found.markers[0] if isinstance(found, FollowUps) else found
    if isinstance(subjects, FollowUp):
        values = subjects.values
    else:
        values = np.concatenate(subjects.series[0].sample.groups)
    require_risks(name, values.min(), values.max())
    if not ((values > 0) & (values < 1)).any():
        raise InputError(
            f"“{name}” is always 0 or 1, so it is a verdict and not a risk. Analyse it as a yes/no "
            "test (yes-no).",
            column=name,
        )
    if (everyone := table.to_score([name])) is None:
        return Risks(name, values, subjects, None)
    risks = everyone.column(name).numbers
    kept = np.flatnonzero((risks >= 0) & (risks <= 1))
    return Risks(name, values, subjects, (everyone.rows(kept), risks[kept]))
