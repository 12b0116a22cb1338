"""The summary and manuscript paragraphs of `combination`."""

from collections.abc import Mapping

from rocdesk.analyses.combination.options import SCORES, Options
from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.interval_methods import OWN
from rocdesk.analyses.framework.writeup import paragraph, stated
from rocdesk.analyses.shared.formulas import units_note
from rocdesk.data.samples.panel import Panel
from rocdesk.data.text.lists import series
from rocdesk.models.scores.combination import SINGLE, Rules
from rocdesk.models.scores.mixture_ratio import MOST_COMPONENTS
from rocdesk.results.formats import counted, proportion, with_interval
from rocdesk.results.tree import Estimate

NAMES = {
    "logistic": "logistic score",
    "linear": "AUC-maximising score",
    "mixture": "mixture likelihood ratio",
}
OPTIMISM = (
    "The saved score has a value in every row with all the markers. In the subjects that it was "
    "fitted to, a ROC analysis or a cut-off of it is optimistic. Report the cross-validated AUC, "
    "and test a cut-off in new subjects."
)


def summary(score: str, estimates: Mapping[str, Estimate]) -> str:
    gain = estimates["gain"]
    verdict = "That is no clear gain."
    if (gain.lower or 0) > 0:
        verdict = "Combining helps."
    elif (gain.upper or 0) < 0:
        verdict = "The combination does worse."
    return (
        f"This is how well the {NAMES[score]} tells cases from controls whom it was not fitted "
        f"to. The best single marker reaches {proportion(estimates[f'auc_{SINGLE}'].estimate or 0)}"
        f" in the same way; the difference is {with_interval(gain)}. {verdict}"
    )


def methods(panel: Panel, options: Options) -> str:
    folds, repeats = options.design(panel)
    names = [each.label for each in panel.series]
    return paragraph(
        writeup.coding(panel.status),
        writeup.missing(panel.n["excluded"]),
        f"The {len(names)} markers ({series(names)}) were combined in three ways, with the "
        f"{NAMES[options.score]} as the main one.",
        panel.constant
        and f"Markers that did not vary ({writeup.labels(panel.constant)}) were left out.",
        "Each marker entered as it was or by a logarithm, shifted if need be, whichever was nearer "
        "to normal within the groups; it was winsorised at the ends of the range that spans both "
        "groups' central 80%, each moved outwards by the distance between them (about four "
        "standard deviations from the centre), and standardised."
        if options.transform == "auto"
        else "The markers were standardised.",
        "The logistic score came from logistic regression with a ridge penalty chosen by "
        "approximate marginal likelihood (MacKay, 1992). The AUC-maximising score was the linear "
        "combination that locally maximised a smoothed area under the ROC curve (AUC) with a "
        "ridge penalty (after Ma and Huang, 2005). The likelihood ratio (McIntosh and Pepe, 2002) "
        f"came from a mixture of up to {MOST_COMPONENTS} multivariate normal distributions for "
        "each group, with covariances shrunk towards the pooled one and the number of components "
        "chosen by BIC.",
        f"These forms of the scores and of the transformation are {OWN}.",
        f"Accuracy was estimated by stratified {folds}-fold cross-validation"
        + (f", repeated {repeats} times" if repeats > 1 else "")
        + ", with AUCs computed within folds and averaged. Every data-driven choice, including "
        "that of the best single marker and its direction, was made anew within each training set.",
    )


def findings(
    panel: Panel, score: str, estimates: Mapping[str, Estimate], rules: Rules, formula: str | None
) -> str:
    others = [name for name in SCORES if name != score]
    also = writeup.in_turn(estimates[f"auc_{name}"] for name in others)
    return paragraph(
        writeup.included(panel.n),
        f"The cross-validated AUC of the {NAMES[score]} was {stated(estimates['auc'])}; its "
        "apparent AUC, in the subjects to whom it was fitted, was "
        f"{proportion(estimates[f'apparent_auc_{score}'].estimate or 0)}.",
        f"The best single marker ({panel.series[rules.best].label} in the whole sample) had a "
        f"cross-validated AUC of {stated(estimates[f'auc_{SINGLE}'])}, so the gain from combining "
        f"was {stated(estimates['gain'])}.",
        f"The cross-validated AUC was {also[0]} for the {NAMES[others[0]]} and {also[1]} for the "
        f"{NAMES[others[1]]}.",
        formula
        and f"The {NAMES[score]} was {formula}"
        + (", where log is the natural logarithm" if "log(" in formula else "")
        + f".{units_note([*panel.labels])}",
    )


def mixture_note(rules: Rules) -> str:
    controls, cases = (each.weights.size for each in rules.mixture.groups)
    return (
        f"The likelihood ratio has no short formula, and is saved as its log. Its mixtures have "
        f"{counted(controls, 'component')} for the controls and {cases} for the cases."
    )
