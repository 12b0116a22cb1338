"""Posterior summaries of what a run watched, with their diagnostics."""

from dataclasses import replace

from rocdesk.arrays import Floats
from rocdesk.models.intervals.credible import posterior_estimate
from rocdesk.models.mcmc.diagnostics import Convergence
from rocdesk.models.mcmc.driver import Run
from rocdesk.results.tree import Estimate


def chain_estimate(run: Run, quantity: int, level: float, label: str = "AUC") -> Estimate:
    """The posterior mean and interval of a watched quantity, with its diagnostics."""
    return sampled_estimate(run.pooled(quantity), run.convergence[quantity], level, label)


def sampled_estimate(draws: Floats, check: Convergence, level: float, label: str) -> Estimate:
    estimate = posterior_estimate(label, draws, level)
    return replace(estimate, ess=check.ess, rhat=check.rhat, mcse=check.mcse)
