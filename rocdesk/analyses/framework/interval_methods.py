"""The name of every interval method, and its sentence in a methods paragraph.

A method that is rocdesk's own says so, and gives its formula. docs/validation/own-methods.md
measures those, most beside their published rivals.
"""

from collections.abc import Iterable
from typing import NamedTuple

from rocdesk.data.text.lists import series
from rocdesk.results import formats
from rocdesk.results.tree import Estimate, Method


class Wording(NamedTuple):
    """`name` is for a table's note. In `sentence`, {interval} is such as "95% confidence interval".

    A method without a sentence is described by its analysis, together with its settings.
    """

    name: str
    sentence: str = ""
    is_own: bool = False


def _scaled_score(of: str, variance: str, sizes: str = "") -> Wording:
    return Wording(
        "the scaled score interval",
        f"The {{interval}} of {of} is Newcombe's score interval (Newcombe, 2006), widened where "
        "the data were more variable than it assumes: it holds every θ with (estimate − θ)² ≤ z² k "
        f"V(θ), where V is Newcombe's variance{sizes}, reduced for ties, and k is the ratio of "
        f"{variance} to V(estimate), or 1 if that is more. Any p value inverts it.",
        is_own=True,
    )


def _partial_score(clusters: str = "") -> Wording:
    return Wording(
        "Wilson's interval at an effective sample size",
        "The {interval} of an empirical partial area is Wilson's (Wilson, 1927) for p, its share "
        "of the range's width w, at the size (p(1 − p) + u/4)/(v + u²/8), with the lower limit "
        "computed from p(1 − a/2). Here v is the variance of p, a = 1/(wm + 1), u = a + 1/(n + 1), "
        "and m and n are the sizes of the group that defines the range and of the "
        f"other{clusters}.",
        is_own=True,
    )


_OBUCHOWSKI = "Obuchowski's variance for clustered data (Obuchowski, 1997)"
_MOVER = "the method of variance estimates recovery"
METHODS: dict[Method, Wording] = {
    "equal-tailed": Wording("equal-tailed, from the posterior draws"),
    "scaled-score": _scaled_score(
        "an empirical AUC", "the Mann–Whitney statistic's unbiased variance (Bamber, 1975)"
    ),
    "scaled-score-clusters": _scaled_score(
        "an empirical AUC",
        _OBUCHOWSKI,
        " for the groups' sizes over their design effects, less any covariance within subjects",
    ),
    "scaled-score-weighted": _scaled_score(
        "a weighted AUC",
        "the influence functions' variance, which allows for estimating the weights, less its "
        "bias (Bamber, 1975),",
        " for Kish's effective sizes",
    ),
    "scaled-score-cross-validated": _scaled_score(
        "a cross-validated AUC",
        "the influence functions' variance (LeDell et al., 2015), times min(3, 1 + (K − 1)(1 − r)) "
        "for K folds whose scores have a mean rank correlation of r or, for the best single "
        "marker, times the factor by which choosing it raises the error in an empirical Bayes "
        "bootstrap (Laird and Louis, 1987),",
    ),
    "scaled-score-volume": _scaled_score(
        "the VUS", "the placement values' variance", " for the smaller pair of neighbouring classes"
    ),
    "newcombe": Wording(
        "Newcombe's score interval",
        "Where a credible interval showed next to no doubt, lying within 0.001 of 0 or 1 or "
        "being narrower than 0.1/n for n subjects in the smaller group, Newcombe's {interval} "
        "(Newcombe, 2006) took its place if that was wider.",
        is_own=True,
    ),
    "delong": Wording(
        "DeLong's",
        "The {interval}s and tests of empirical areas and their differences are Wald's, with "
        "DeLong's variance (DeLong et al., 1988).",
    ),
    "obuchowski": Wording(
        "Wald's, with Obuchowski's variance",
        f"The {{interval}}s and tests of empirical areas are Wald's, with {_OBUCHOWSKI}.",
    ),
    "wald": Wording("Wald's"),
    "probit-wald": Wording("Wald's on the probit scale"),
    "percentile": Wording("the percentile bootstrap"),
    "expanded-percentile": Wording("the expanded percentile bootstrap"),
    "bca": Wording("the BCa bootstrap"),
    "partial-score": _partial_score(),
    "partial-score-clusters": _partial_score(
        f", in subjects; v is {_OBUCHOWSKI}, and Student's t takes the place of z"
    ),
    "curve-point": Wording(
        "Wilson's interval, joined with the other group's error",
        "Each limit of the {interval} at a fixed point of the empirical curve lies √(a² + b²) from "
        "the estimate (Zou and Donner, 2008), where a is the distance to Wilson's limit (Wilson, "
        "1927) for one group, and b how far the curve moves across Wald's interval for the other's "
        "rate. Where that interval reaches an end of the curve, so does the limit.",
        is_own=True,
    ),
    "delong-t": Wording(
        "DeLong's, with t on Satterthwaite's degrees of freedom",
        "The {interval}s and tests of differences used DeLong's variance (DeLong et al., 1988), "
        "with a t distribution on Satterthwaite's degrees of freedom.",
    ),
    "obuchowski-t": Wording(
        "Obuchowski's, with t",
        f"The {{interval}}s and tests of differences used {_OBUCHOWSKI}, with a t distribution on "
        "one degree of freedom fewer than the smaller group had subjects.",
    ),
    "margin-t": Wording(
        "a t interval with the variance at the margin",
        "For non-inferiority, the variance of the difference A₁ − A₂ was multiplied by (g(A₀) + "
        "g(A₂))/(g(A₁) + g(A₂)) where that exceeded 1, with g(A) = A(1 − A) and A₀ the larger of "
        "0.5 and A₂ less the margin.",
        is_own=True,
    ),
    "mover": Wording(
        "MOVER",
        f"The {{interval}} of a difference in AUC was recovered from those of its terms and their "
        f"correlation, by {_MOVER} (MOVER; Zou and Donner, 2008).",
    ),
    "mover-partial": Wording(
        "MOVER, adjusted for few subjects in the range",
        "The {interval} of a difference of partial areas was recovered from theirs (Zou and "
        "Donner, 2008), each taken at the level where z equals Student's t on Satterthwaite's "
        "degrees of freedom, with a positive correlation multiplied by k/(k + 1), where k, the "
        "range's width times the group's size, was at most 2; p values invert it.",
        is_own=True,
    ),
    "wilson": Wording(
        "Wilson's for proportions",
        "The {interval}s of observed proportions are Wilson's score intervals (Wilson, 1927).",
    ),
    "wilson-corrected": Wording(
        "Wilson's around the corrected value",
        "The {interval} of an optimism-corrected rate is Wilson's (Wilson, 1927) at that rate and "
        "the group's size.",
        is_own=True,
    ),
    "wilson-simulation": Wording("Wilson's, for the error of the simulation"),
    "mover-ratio": Wording(
        "MOVER for likelihood ratios",
        f"The {{interval}}s of observed likelihood ratios were recovered from Wilson's by {_MOVER} "
        "(MOVER; Donner and Zou, 2012).",
    ),
    "bayes-mover": Wording(
        "Bayes's theorem on the ratios' limits for predictive values",
        "The limits of predictive values follow from those of the likelihood ratios.",
    ),
    "clopper-pearson": Wording(
        "Clopper and Pearson's for proportions",
        "The {interval}s of observed proportions are exact (Clopper and Pearson, 1934).",
    ),
    "log-ratio": Wording(
        "the log method for likelihood ratios",
        "The {interval}s of observed likelihood ratios are by the log method (Simel et al., 1991).",
    ),
    "bayes-logit": Wording(
        "the standard logit method for predictive values",
        "The {interval}s of predictive values are standard logit intervals "
        "(Mercaldo et al., 2007).",
    ),
    "cutoff-score": Wording(
        "the inverted binomial score test for a target's cut-off",
        "The {interval}s of the rule-out and rule-in cut-offs inverted the binomial score test.",
    ),
    "cutoff-percentile": Wording(
        "percentiles of the resampled optimum (out to the next healthier value)"
    ),
    "precision-union": Wording(
        "the union of Wilson's and the Bayesian bootstrap's",
        "The {interval} of the average precision spans the estimate and two intervals of the plain "
        "sum: Wilson's (Wilson, 1927) for the number of cases, and the Bayesian bootstrap's "
        "(Rubin, 1981), whose lower limit adds one control above all others.",
        is_own=True,
    ),
    "precision-cautious": Wording(
        "the Bayesian bootstrap's, with one more control for the lower limit",
        "The {interval} of the average precision is the Bayesian bootstrap's (Rubin, 1981), but "
        "its lower limit adds one control above all others.",
        is_own=True,
    ),
    "mover-benefit": Wording(
        "MOVER",
        f"The {{interval}}s of net benefit were recovered, by {_MOVER} (MOVER; Zou and Donner, "
        "2008), from Wilson's score intervals (Wilson, 1927) for the true and false positives.",
    ),
    "mover-accuracy": Wording(
        "MOVER for overall accuracy",
        "The {interval} of overall accuracy was recovered from those of sensitivity and "
        "specificity (MOVER; Zou and Donner, 2008).",
    ),
    "woolf": Wording(
        "Woolf's for the odds ratio",
        "The {interval} of the diagnostic odds ratio is Woolf's (Woolf, 1955), with a half added "
        "to every count if one is zero.",
    ),
    "bonett-wright": Wording(
        "Bonett and Wright's",
        "The {interval} of Spearman's correlation is Fisher's, with the variance of Bonett and "
        "Wright (Bonett and Wright, 2000).",
    ),
    "profile": Wording(
        "the profile likelihood",
        "The {interval}s and p values of odds ratios are from the profile likelihood.",
    ),
    "optimism": Wording(
        "from the spread of the bootstrap's optimism",
        "The standard error of an optimism-corrected measure is the standard deviation of its "
        "optimism over the bootstrap samples. With it, the {interval} of an AUC is the score "
        "interval after Newcombe (Newcombe, 2006), that of a Brier score Wilson's (Wilson, 1927) "
        "at the effective sample size, and any other Wald's; the variance of a net benefit "
        "includes that of one more true and one more false positive for each model.",
        is_own=True,
    ),
    "wilson-effective": Wording(
        "Wilson's at the effective sample size",
        "The {interval} of a weighted share, a C index, a Brier score or an observed risk p is "
        "Wilson's (Wilson, 1927) for the effective sample size p(1 − p)/v (Kish, 1965), where the "
        "variance v comes from influence functions that allow for estimating any weights.",
    ),
    "weighted-t": Wording(
        "Student's t",
        "The {interval}s, tests and bands of differences in weighted AUC used a t distribution, "
        "with one degree of freedom fewer than the smaller group's effective size (Kish, 1965).",
    ),
    "padded-wald": Wording(
        "Wald's, with one subject added to each way of disagreeing",
        "The {interval} of a difference in net benefit is Wald's, with the variance of one more "
        "case and one more control whom only the first rule treats, and only the second (after "
        "Bonett and Price, 2012).",
        is_own=True,
    ),
    "paired-score": Wording(
        "score intervals for paired proportions",
        "The {interval}s of differences and ratios of paired proportions are score intervals "
        "(Tango, 1998; Tang et al., 2003).",
    ),
    "unpaired-score": Wording(
        "Miettinen and Nurminen's",
        "The {interval}s of differences and ratios of independent proportions are score intervals "
        "(Miettinen and Nurminen, 1985).",
    ),
    "mover-scores": Wording(
        "MOVER for ratios of likelihood ratios",
        "The {interval} of a ratio of likelihood ratios was recovered, on the log scale, from the "
        "score intervals of the cases' and the controls' ratios of rates (Zou and Donner, 2008).",
    ),
    "mover-predictive": Wording(
        "MOVER for differences of predictive values",
        "The {interval} of a difference of predictive values was recovered from their own limits "
        "(Zou and Donner, 2008), with the correlation that the delta method gives once a half is "
        "added to each count.",
        is_own=True,
    ),
    "kappa-dirichlet": Wording(
        "from Dirichlet draws of the table for kappa",
        "The {interval} of kappa is the equal-tailed one of Dirichlet draws of the table, under a "
        "prior worth one subject spread over the cells that agree and one over the others, in "
        "ordered categories by the inverse square of their distance (after Basu et al., 2000), "
        "extended if need be to the estimate.",
        is_own=True,
    ),
    "kappa-wald": Wording(
        "Wald's for kappa", "The {interval} of kappa is Wald's (Fleiss et al., 1969)."
    ),
    "melded": Wording(
        "the Bayesian bootstrap's, with one subject added on each side",
        "The {interval} of a corrected rate or ratio is the percentile interval of Bayesian "
        "bootstrap replicates (Rubin, 1981) of the whole correction. In each, every result of the "
        "test gains one verified subject of its typical weight, whose class is drawn at "
        "random, as in a mid-p melded interval (Fay et al., 2015).",
        is_own=True,
    ),
    "cutoff-verified": Wording(
        "the cut-offs that the data do not rule out",
        "The {interval} of a corrected cut-off spans every one that did as well as it in enough "
        "Bayesian bootstrap replicates, with one verified subject of a random class added between "
        "the two; or under a target, every one whose rate did not differ from that by "
        "a score test.",
        is_own=True,
    ),
    "scaled-score-verified": _scaled_score(
        "a corrected area or volume",
        "the variance of Bayesian bootstrap replicates (Rubin, 1981) of the whole correction",
        " for each class's estimated size over the largest typical weight in a class",
    ),
    "rstar": Wording("the modified signed likelihood ratio r*"),
    "likelihood-ratio": Wording("the likelihood ratio"),
    "exact": Wording("an exact pivot"),
}
OWN = "rocdesk's own"
_NEWCOMBE = f"{OWN} adaptation of Newcombe's (Newcombe, 2006)"
_WILSON = f"{OWN} adaptation of Wilson's (Wilson, 1927)"
_ZOU = "MOVER intervals (Zou and Donner, 2008)"
# For a manuscript, which leaves formulas to its supplement: each method that has a sentence, and
# what it was used for.
BRIEFLY: dict[Method, tuple[str, str]] = {
    "scaled-score": (_NEWCOMBE, "AUCs"),
    "scaled-score-clusters": (_NEWCOMBE, "AUCs of clustered data"),
    "scaled-score-weighted": (_NEWCOMBE, "weighted AUCs"),
    "scaled-score-cross-validated": (_NEWCOMBE, "cross-validated AUCs"),
    "scaled-score-volume": (_NEWCOMBE, "the VUS"),
    "newcombe": (_NEWCOMBE, "areas whose posterior showed next to no doubt"),
    "delong": ("DeLong's (DeLong et al., 1988)", "areas and their differences"),
    "obuchowski": ("Obuchowski's (Obuchowski, 1997)", "areas of clustered data"),
    "partial-score": (_WILSON, "partial areas"),
    "partial-score-clusters": (_WILSON, "partial areas of clustered data"),
    "curve-point": (_WILSON, "points of the curve"),
    "delong-t": ("DeLong's (DeLong et al., 1988), with Satterthwaite's t,", "differences in AUC"),
    "obuchowski-t": ("Obuchowski's (Obuchowski, 1997), with t,", "differences in AUC"),
    "margin-t": (f"{OWN} adaptation of DeLong's (DeLong et al., 1988)", "non-inferiority"),
    "mover": (_ZOU, "differences of areas"),
    "mover-partial": (f"{OWN} adaptation of {_ZOU}", "differences of partial areas"),
    "wilson": ("Wilson's (Wilson, 1927)", "proportions"),
    "wilson-corrected": (_WILSON, "optimism-corrected rates"),
    "mover-ratio": ("MOVER intervals (Donner and Zou, 2012)", "likelihood ratios"),
    "bayes-mover": ("derived from those of the likelihood ratios", "predictive values"),
    "clopper-pearson": ("exact (Clopper and Pearson, 1934)", "proportions"),
    "log-ratio": ("by the log method (Simel et al., 1991)", "likelihood ratios"),
    "bayes-logit": ("standard logit intervals (Mercaldo et al., 2007)", "predictive values"),
    "cutoff-score": ("inverted binomial score tests", "cut-offs with a target"),
    "precision-union": (_WILSON, "the average precision"),
    "precision-cautious": (
        f"{OWN} adaptation of the Bayesian bootstrap's (Rubin, 1981)",
        "the average precision",
    ),
    "mover-benefit": (_ZOU, "net benefit"),
    "mover-accuracy": (_ZOU, "overall accuracy"),
    "profile": ("from the profile likelihood", "odds ratios"),
    "optimism": (f"{OWN}, from the spread of the optimism,", "optimism-corrected measures"),
    "wilson-effective": (
        "Wilson's (Wilson, 1927) at the effective sample size",
        "weighted or averaged shares",
    ),
    "weighted-t": ("from influence functions, with t,", "differences in weighted AUC"),
    "padded-wald": (f"{OWN} adaptation of Wald's", "differences in net benefit"),
    "paired-score": ("score intervals (Tango, 1998; Tang et al., 2003)", "paired contrasts"),
    "unpaired-score": ("score intervals (Miettinen and Nurminen, 1985)", "unpaired contrasts"),
    "mover-predictive": (
        f"{OWN} adaptation of MOVER intervals (Zou and Donner, 2008)",
        "differences in predictive value",
    ),
    "mover-scores": ("MOVER intervals (Zou and Donner, 2008)", "ratios of likelihood ratios"),
    "kappa-dirichlet": (f"{OWN} adaptation of Bayesian ones (Basu et al., 2000)", "kappa"),
    "kappa-wald": ("Wald's (Fleiss et al., 1969)", "kappa"),
    "melded": (f"{OWN} adaptation of the Bayesian bootstrap's (Rubin, 1981)", "corrected rates"),
    "scaled-score-verified": (_NEWCOMBE, "corrected areas"),
    "woolf": ("Woolf's (Woolf, 1955)", "diagnostic odds ratios"),
    "bonett-wright": ("Bonett and Wright's (Bonett and Wright, 2000)", "correlations"),
}


def _with_limits(estimates: Iterable[Estimate]) -> dict[Method, Estimate]:
    """One estimate of each method, in the order of their first use."""
    found: dict[Method, Estimate] = {}
    for each in estimates:
        if each.method and (each.lower is not None or each.upper is not None):
            found.setdefault(each.method, each)
    return found


def named(methods: Iterable[Method]) -> str:
    """The sentence that ends a table's note."""
    wordings = (METHODS[each] for each in methods)
    names = dict.fromkeys(f"{x.name} ({OWN})" if x.is_own else x.name for x in wordings)
    return f"Intervals: {series(names)}." if names else ""


def note(estimates: Iterable[Estimate]) -> str:
    return named(_with_limits(estimates))


def sentences(estimates: Iterable[Estimate]) -> list[str]:
    """For a methods paragraph: one on each method that gave one of these intervals."""
    found = []
    for method, each in _with_limits(estimates).items():
        wording = METHODS[method]
        text = wording.sentence.format(interval=formats.interval_name(each))
        found.append(f"{text} This method is {OWN}." if wording.is_own else text)
    return found


def briefly(estimates: Iterable[Estimate]) -> str:
    """What `sentences` says, in one, and without the formulas of rocdesk's own methods."""
    used = {method: each for method, each in _with_limits(estimates).items() if method in BRIEFLY}
    if not used:
        return ""
    purposes: dict[str, list[str]] = {}
    for name, purpose in map(BRIEFLY.__getitem__, used):
        purposes.setdefault(name, []).append(purpose)
    clauses = "; ".join(f"{name} for {series(dict.fromkeys(x))}" for name, x in purposes.items())
    return f"Confidence intervals were {clauses}."
