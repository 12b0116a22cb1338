"""Plain questions about a study, whose answers lead to an analysis."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Answer:
    """It leads to the next question, or to the name of an analysis."""

    text: str
    detail: str
    then: "Question | str"


@dataclass(frozen=True)
class Question:
    text: str
    answers: Sequence[Answer]


def _ask(text: str, *answers: tuple[str, str, Question | str]) -> Question:
    return Question(text, [Answer(*each) for each in answers])


_CURVE = _ask(
    "What kind of ROC curve do you want?",
    (
        "The usual one, with a cut-off and its rates",
        "The figure and table of most papers, for one marker or several.",
        "accuracy",
    ),
    ("The usual one, in detail", "With partial areas and the bootstrap.", "empirical"),
    (
        "A smooth one, whatever the marker's shape",
        "Bayesian, from a mixture of normal curves.",
        "dpm",
    ),
    (
        "A smooth one, for a marker that is normal",
        "Or that becomes so after a power or a logarithm.",
        "binormal",
    ),
    ("A smooth one, with no model", "Each group's values are blurred by a kernel.", "kernel"),
    (
        "Another Bayesian one",
        "With no model, with Polya trees, or never below chance.",
        _ask(
            "What do you know about the marker?",
            (
                "Nothing, and I want no model",
                "With at least 30 subjects in each group.",
                "bayesian-bootstrap",
            ),
            (
                "It may have any shape",
                "Polya trees give a second opinion on the mixture of normal curves.",
                "polya-tree",
            ),
            (
                "Cases never tend to look healthier than controls",
                "The curve is kept above the diagonal.",
                "stochastic-order",
            ),
        ),
    ),
)
_CONTINUOUS = _ask(
    "Does any of these describe your data?",
    ("None of these", "One value for each subject, and groups of a fair size.", _CURVE),
    (
        "A group has fewer than 15 subjects",
        "And I know what distribution the marker follows.",
        "small-sample",
    ),
    ("Subjects have several rows", "Two eyes, several lesions or repeated samples.", "clustered"),
    (
        "Some values lie beyond a detection limit",
        "They are known only as, say, <0.01 or >500.",
        "detection-limit",
    ),
)
_RESULT = _ask(
    "What does the test's result look like?",
    ("A measurement or a score", "A concentration, a size or a predicted risk.", _CONTINUOUS),
    ("A rating with a few steps", "Such as 1 to 5, or low, medium and high.", "ratings"),
    (
        "Positive or negative",
        "There are only two results, and perhaps indeterminate ones.",
        "yes-no",
    ),
    ("I have only the counts of a 2 × 2 table", "From a paper, say.", "two-by-two"),
)
_UNKNOWN = _ask(
    "What results do you have?",
    ("A measurement or a score", "Perhaps with an imperfect reference test.", "no-gold-standard"),
    ("Several yes/no tests", "Estimate each one's accuracy from how they agree.", "latent-class"),
    ("A new test and a comparator", "Report only how far they agree.", "agreement"),
)
_STATUS = _ask(
    "What do you know about who has the disease?",
    (
        "Each subject is a case or a control",
        "A reference standard has decided, in all or in some.",
        _RESULT,
    ),
    ("There are three ordered classes", "Such as healthy, mild and severe.", "surface"),
    (
        "Subjects were followed until an event",
        "Some were still free of it when last seen.",
        "time-dependent",
    ),
    ("The true status is unknown", "There is no gold standard.", _UNKNOWN),
)
_SEVERAL = _ask(
    "What do you want to do with them?",
    (
        "Test which is more accurate",
        "Two to twelve markers, or one marker in separate groups.",
        "compare",
    ),
    ("Compare two yes/no tests", "Their sensitivities and specificities.", "compare-yes-no"),
    ("Make a shortlist from many", "Dozens or thousands of candidates.", "screen"),
    (
        "See whether a new one adds to what is known",
        "Beyond age, sex or established markers.",
        "added-value",
    ),
    ("Combine them into one score", "And see whether it beats each alone.", "combination"),
    ("Model two of them together", "Bayesian, allowing for how they are related.", "bivariate"),
)
_USE = _ask(
    "What do you need for the clinic?",
    ("A cut-off", "Choose one, or judge one that was fixed beforehand.", "cutoffs"),
    (
        "How many positive results are true",
        "Over all cut-offs, when the disease is rare.",
        "precision-recall",
    ),
    (
        "Whether testing does more good than harm",
        "Compared with treating everyone, or no one.",
        "decision-curve",
    ),
)
_RISKS = _ask(
    "Do you have the predicted risks already?",
    (
        "No, I want to derive a score",
        "And validate it by the bootstrap, in other rows or in other data.",
        "risk-score",
    ),
    ("Yes, from a published model", "Check whether they agree with what happened.", "calibration"),
)
_PLAN = _ask(
    "What do you need for the plan?",
    ("The number of subjects", "Or the power or precision that a given number has.", "sample-size"),
    ("How intervals behave in a tiny study", "A simulation at my group sizes.", "coverage"),
)
_AIM = _ask(
    "What do you want to find out?",
    (
        "How accurate one test is",
        "Its ROC curve and AUC, or its sensitivity and specificity.",
        _STATUS,
    ),
    ("How several tests compare or combine", "Or how one test does in different groups.", _SEVERAL),
    ("Whether accuracy depends on the subject", "On age, sex or other covariates.", "conditional"),
    ("Whether a risk score holds in new patients", "Validation and calibration.", _RISKS),
    ("How to use the test", "A cut-off, predictive values or clinical benefit.", _USE),
    ("Who was in the study", "Table 1: the characteristics of cases and controls.", "describe"),
    ("How to plan a study", "I have no data yet.", _PLAN),
)


def first_question() -> Question:
    return _AIM
