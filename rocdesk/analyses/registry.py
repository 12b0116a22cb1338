"""Every analysis, in the order in which the window lists them."""

from rocdesk.analyses.accuracy import (
    bayesian_bootstrap,
    binormal,
    clustered,
    detection_limit,
    dpm,
    empirical,
    kernel,
    polya_tree,
    ratings,
    stochastic_order,
)
from rocdesk.analyses.accuracy.overview import analysis as accuracy
from rocdesk.analyses.agreement import analysis as agreement
from rocdesk.analyses.combination import analysis as combination
from rocdesk.analyses.compare import analysis as compare
from rocdesk.analyses.compare import screen
from rocdesk.analyses.compare.bivariate import analysis as bivariate
from rocdesk.analyses.compare.yes_no import analysis as compare_yes_no
from rocdesk.analyses.covariates import analysis as conditional
from rocdesk.analyses.cutoffs import analysis as cutoffs
from rocdesk.analyses.describe import analysis as describe
from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.analyses.no_gold_standard import analysis as no_gold_standard
from rocdesk.analyses.no_gold_standard.latent_class import analysis as latent_class
from rocdesk.analyses.prediction.calibration import analysis as calibration
from rocdesk.analyses.prediction.models import analysis as risk_models
from rocdesk.analyses.sample_size import analysis as sample_size
from rocdesk.analyses.small_sample import analysis as small_sample
from rocdesk.analyses.small_sample.coverage import analysis as coverage
from rocdesk.analyses.surface import analysis as surface
from rocdesk.analyses.time_dependent import analysis as time_dependent
from rocdesk.analyses.usefulness import precision_recall
from rocdesk.analyses.usefulness.decision_curve import analysis as decision_curve
from rocdesk.analyses.yes_no import analysis as yes_no
from rocdesk.analyses.yes_no import calculator

ANALYSES = {
    analysis.name: analysis
    for analysis in (
        accuracy.ANALYSIS,
        empirical.ANALYSIS,
        dpm.ANALYSIS,
        polya_tree.ANALYSIS,
        bayesian_bootstrap.ANALYSIS,
        binormal.ANALYSIS,
        kernel.ANALYSIS,
        stochastic_order.ANALYSIS,
        detection_limit.ANALYSIS,
        ratings.ANALYSIS,
        clustered.ANALYSIS,
        yes_no.ANALYSIS,
        calculator.ANALYSIS,
        describe.ANALYSIS,
        cutoffs.ANALYSIS,
        compare.ANALYSIS,
        bivariate.ANALYSIS,
        compare_yes_no.ANALYSIS,
        screen.ANALYSIS,
        agreement.ANALYSIS,
        conditional.ANALYSIS,
        risk_models.ADDED_VALUE,
        combination.ANALYSIS,
        risk_models.RISK_SCORE,
        calibration.ANALYSIS,
        precision_recall.ANALYSIS,
        decision_curve.ANALYSIS,
        time_dependent.ANALYSIS,
        surface.ANALYSIS,
        small_sample.ANALYSIS,
        coverage.ANALYSIS,
        no_gold_standard.ANALYSIS,
        latent_class.ANALYSIS,
        sample_size.ANALYSIS,
    )
}


def by_question() -> dict[str, list[Analysis]]:
    grouped: dict[str, list[Analysis]] = {}
    for analysis in ANALYSES.values():
        grouped.setdefault(analysis.question, []).append(analysis)
    return grouped
