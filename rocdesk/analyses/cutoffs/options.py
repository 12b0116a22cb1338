"""The options of the analysis of cut-offs."""

from dataclasses import dataclass

from rocdesk.analyses.shared.rules import optimal
from rocdesk.analyses.shared.rules.options import CRITERIA
from rocdesk.data.samples.partly_verified.sample import VerificationRoles
from rocdesk.data.samples.roles import TwoGroupRoles
from rocdesk.data.samples.two_groups import TwoGroups, two_groups
from rocdesk.data.table.table import Table as Data
from rocdesk.models.intervals.proportions import Counted
from rocdesk.options import option


@dataclass(frozen=True, kw_only=True)
class Options(optimal.Options, VerificationRoles, TwoGroupRoles):
    cutoff: tuple[float, ...] = option(
        "numbers",
        "Fixed cut-offs",
        "Cut-offs that were fixed before seeing these data. For an ordered marker, name a "
        "category or its code.",
        default=(),
        scale_of="marker",
        group=CRITERIA,
    )
    chosen_cutoff: float | None = option(
        "number",
        "Cut-off chosen on these data",
        "One that you picked after seeing these data, as by dragging. It is the one reported.",
        source="marker",
        scale_of="marker",
        unset="none",
        group=CRITERIA,
    )
    edges: tuple[float, ...] = option(
        "numbers",
        "Divide the marker at",
        "Where to divide the marker for interval likelihood ratios; by default, at its quintiles.",
        default=(),
        scale_of="marker",
        group=CRITERIA,
    )

    @property
    def counted(self) -> Counted:
        return Counted(self.level, self.classical)

    @property
    def given_cutoffs(self) -> list[float]:
        """The one to report comes first."""
        chosen = [] if self.chosen_cutoff is None else [self.chosen_cutoff]
        return list(dict.fromkeys([*chosen, *self.cutoff]))


def prepare(table: Data, options: Options) -> TwoGroups:
    options.check_criteria()
    return two_groups(table, options)
