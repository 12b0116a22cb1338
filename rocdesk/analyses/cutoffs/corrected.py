"""`cutoffs`, corrected for verification."""

from dataclasses import replace

from rocdesk.analyses.cutoffs.given import tag_of
from rocdesk.analyses.cutoffs.options import Options
from rocdesk.analyses.framework.verification import Correction
from rocdesk.analyses.shared.corrected import common, curves
from rocdesk.data.samples.partly_verified.sample import PartlyVerified
from rocdesk.data.samples.two_groups import TwoGroups
from rocdesk.results.tree import Result
from rocdesk.task import Progress


def run(sample: PartlyVerified[TwoGroups], options: Options, progress: Progress) -> Result:
    (fit,) = common.fits(sample, options, progress, options.replicates)
    marker = curves.Marker(fit, sample.verified)
    given = {
        tag_of(x): marker.fixed(x, options, x in options.cutoff) for x in options.given_cutoffs
    }
    rules = given | {f"[{name}]": rule for name, rule in marker.chosen(options).items()}
    result, _ = curves.result_of(sample, [marker], list(rules.values()), options, "rule")
    tagged = {"": rules["[youden]"]} | rules
    estimates = {
        x + tag: each for tag, rule in tagged.items() for x, each in rule.estimates.items()
    }
    return replace(result, estimates=estimates, headline="cutoff" + next(iter(given), ""))


CORRECTION = Correction(
    lambda table, sample, options: curves.graded(table, [sample], options.given_cutoffs),
    run,
    ("chosen_cutoff", *curves.CRITERIA),
)
