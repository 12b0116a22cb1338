"""The options of `decision-curve`, and the subjects that they ask for."""

from dataclasses import dataclass

import numpy as np

from rocdesk.analyses.shared.figures.decision import threshold_option
from rocdesk.analyses.shared.rules.options import PrevalenceOptions
from rocdesk.analyses.shared.rules.source import CurveOptions
from rocdesk.arrays import Floats
from rocdesk.data.samples.follow_up import FollowUp, FollowUps
from rocdesk.data.samples.horizon import HorizonRoles, panel_or_follow_up, require_risks
from rocdesk.data.samples.panel import Panel, PanelRoles
from rocdesk.data.samples.two_groups import TwoGroups
from rocdesk.data.table.table import Table
from rocdesk.errors import InputError
from rocdesk.options import option

MOST_MARKERS = 6


@dataclass(frozen=True, kw_only=True)
class Options(HorizonRoles, PrevalenceOptions, CurveOptions, PanelRoles):
    risk: str = option(
        "choice",
        "Risk",
        "How a value of the marker becomes a probability of disease.",
        default="logistic",
        choices={"logistic": "By logistic regression", "given": "The marker is a risk (0 to 1)"},
    )
    threshold: tuple[float, ...] = threshold_option()


def markers_of(sample: Panel | FollowUps) -> list[tuple[TwoGroups | FollowUp, Floats]]:
    """Each with its values, in one order of the subjects."""
    if isinstance(sample, FollowUps):
        return [(each, each.values) for each in sample.markers]
    return [(each.sample, np.concatenate(each.values)) for each in sample.series]


def prepare(table: Table, options: Options) -> Panel | FollowUps:
    if len(options.marker) > MOST_MARKERS:
        raise InputError(f"Choose {MOST_MARKERS} markers (--marker) at most.")
    if options.method != "empirical" and (options.time or len(options.marker) > 1):
        raise InputError(
            "A Bayesian curve (--method) takes one marker and no times. Choose the empirical one."
        )
    if options.time and (options.prevalence or options.design == "case-control"):
        raise InputError(
            "With times (--time), the subjects must be a cohort, whose own risk is used. Clear the "
            "prevalence, and check the study design."
        )
    options.require_prevalence()
    sample = panel_or_follow_up(table, options, options)
    for own, values in markers_of(sample) if options.risk == "given" else ():
        otherwise = ", or set Risk (--risk) to logistic regression"
        require_risks(own.marker, values.min(), values.max(), otherwise)
        if own.sign < 0:
            raise InputError(
                f"A higher risk means disease, but “{own.marker}” has the direction “lower”. "
                f"Correct that{otherwise}."
            )
    return sample
