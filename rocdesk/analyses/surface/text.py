"""The methods and results paragraphs of the `surface` analysis."""

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.writeup import paragraph
from rocdesk.analyses.shared import cautions
from rocdesk.analyses.shared.rules import sentences
from rocdesk.analyses.shared.sentences import polya_trees
from rocdesk.analyses.surface.figures import pair_names
from rocdesk.analyses.surface.options import Options
from rocdesk.analyses.surface.rules import Classifier
from rocdesk.data.samples.classes import ThreeClasses
from rocdesk.data.text.lists import series
from rocdesk.models.three_classes.fits import SurfaceFit
from rocdesk.results import formats, vocabulary

_VUS = "The volume under the ROC surface (VUS; Nakas and Yiannoutsos, 2004)"
_TIES = (
    "A tie between two neighbouring classes counted one half, and one among all three one sixth."
)
_WATCHED = "the VUS and the AUCs of neighbouring classes"


def design(sample: ThreeClasses) -> str:
    order = series(f"“{name}”" for name in sample.names)
    return paragraph(
        f"The reference standard was {vocabulary.label(sample.status)}, whose classes in order of "
        f"increasing severity were {order}.",
        sample.others and "Subjects in other classes were left out.",
        writeup.direction(sample.marker, sample.sign),
        writeup.missing(sample.excluded),
    )


def _empirical(fit: SurfaceFit) -> str:
    return paragraph(
        f"{_VUS} was estimated as the share of triples of subjects that were in order.",
        _TIES,
        fit.volume.method == "wald"
        and "Its confidence interval is Wald's, from the variance of the placement values.",
        "The area under the curve (AUC) was also estimated for each pair of classes.",
    )


def _model(fit: SurfaceFit, options: Options) -> str:
    draws = f"{fit.replicates.volumes.size:,}"
    if fit.posterior:
        return paragraph(
            f"{_VUS} was estimated with {polya_trees.family(fit.posterior)} for each class"
            f"{' (Inácio et al., 2011)' if fit.posterior.line.has_trees else ''}.",
            _TIES,
            polya_trees.details(fit.posterior, options, _WATCHED),
            writeup.credible(options.level),
        )
    if options.method == "trinormal":
        return (
            f"{_VUS} was estimated under a normal distribution for each class (Xiong et al., "
            "2006), with the sample means and standard deviations of the raw values. Equal-tailed "
            f"{formats.percent(options.level)} credible intervals came from {draws} independent "
            "posterior draws under the prior 1/variance."
        )
    if options.method == "bayesian-bootstrap":
        return paragraph(
            f"{_VUS} was estimated by the Bayesian bootstrap (Rubin, 1981), with {draws} draws of "
            "the subjects' weights in each class.",
            _TIES,
            writeup.credible(options.level),
            any(each.interval == "confidence" for each in (fit.volume, *fit.areas))
            and cautions.FEW_OUT_OF_ORDER,
        )
    return _empirical(fit)


def methods(rule: Classifier, options: Options) -> str:
    fit = rule.fit
    source = "the posterior draws"
    if options.method == "empirical":
        source = f"{fit.replicates.volumes.size:,} stratified bootstrap resamples (Efron, 1979)"
    counted = [each.interval == "confidence" for each in rule.rates()]
    which = "The rates" if all(counted) else "Rates that the model left in no doubt"
    return paragraph(
        design(rule.sample),
        _model(fit, options),
        "The two cut-offs maximised the sum of the three correct classification rates (Nakas et "
        f"al., 2010), and their limits are percentiles of the optimal cut-offs in {source}.",
        fit.stood_in and sentences.STOOD_IN,
        any(counted) and f"{which} are shares of the sample.",
    )


def findings(rule: Classifier, misfit: bool, checks: str) -> str:
    sample, fit = rule.sample, rule.fit
    sizes = "; ".join(
        f"{name}, n = {n:,}" for name, n in zip(sample.labels, sample.sizes, strict=True)
    )
    areas = zip(writeup.in_turn(fit.areas), pair_names(sample.labels), strict=True)
    rules = zip(sample.labels, rule.rules(fit.optima[0]), strict=True)
    rates = writeup.in_turn(rule.rates(), ["rate"] * len(sample.groups))
    return paragraph(
        f"The analysis included {formats.counted(sum(sample.sizes), 'subject')} ({sizes})"
        f"{writeup.excluded(sample.excluded)}.",
        sample.others and f"A further {writeup.was(sample.others, 'subject')} in other classes.",
        writeup.inseparable(
            f"The VUS of {sample.marker_label} was {writeup.stated(fit.volume)}, against 1/6 "
            "by chance.",
            f"The AUC was {series(f'{area} for {name}' for area, name in areas)}.",
            f"The optimal rule assigned {series(f'{text} to {name}' for name, text in rules)}, and "
            f"its correct classification rates were {series(rates)}.",
            len(fit.optima) > 1 and "Other rules were equally good.",
            not fit.modelled
            and "These rates are optimistic, since the same subjects chose the rule.",
            checks,
            misfit and cautions.POOR_FIT.format("VUS"),
        ),
    )
