"""Summaries of simulated intervals, as rows of Markdown tables."""

import numpy as np


def limits(estimate):
    return estimate.lower, estimate.upper


def cells(intervals, truth, null):
    """For each method: the coverage in percent, the mean width, and the power in percent.

    `intervals` is indexed by study, method and limit. `truth` is one value, or one for each study.
    Power is the share of lower limits above `null`.
    """
    found = []
    for lower, upper in np.array(intervals, float).transpose(1, 2, 0):
        coverage, power = np.mean((lower <= truth) & (truth <= upper)), np.mean(lower > null)
        found.append(f"{100 * coverage:.1f}/{np.mean(upper - lower):.3f}/{100 * power:.0f}")
    return found


def print_row(*row):
    print("|", " | ".join(map(str, row)), "|", flush=True)


def print_heading(*headings):
    print()
    print_row(*headings)
    print_row(*["---"] * len(headings))
