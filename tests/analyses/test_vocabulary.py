"""Every analysis speaks in the user's words, which change no number and no key."""

import functools
import re

import numpy as np
import pytest

from rocdesk.analyses.registry import ANALYSES
from rocdesk.project.saved_columns import offers
from rocdesk.results import formats, vocabulary
from rocdesk.results.editing import edited, figures_of, series_of
from rocdesk.results.figures import Figure, Line
from rocdesk.results.plain import json_content
from rocdesk.results.tree import Explorer, NewColumn, Note, Table
from tests.support.analyses import FOUR_COUNTS, table_with

WORDS = {
    "cases_name": "Poor outcome",
    "controls_name": "Good outcome",
    "condition": "outcome",
    "rates": "percent",
    "digits": "2",
}
# Each column's label and unit. Braces must not be taken for a legend's field.
COLUMNS = {
    "zq_marker": ("Serum S100B", "µg/L"),
    "zq_other": ("NDKA {auc}", "ng/mL"),
    "zq_floored": ("Troponin", "ng/L"),
    "zq_rating": ("Reader's score", ""),
    "zq_test": ("Rapid test", ""),
    "zq_status": ("State at 6 months", ""),
    "zq_verified": ("Biopsy", ""),
    "zq_stage": ("Stage", ""),
    "zq_age": ("Age", "years"),
    "zq_sex": ("Sex", ""),
    "zq_site": ("Centre", ""),
    "zq_id": ("Patient", ""),
    "zq_time": ("Follow-up", "days"),
    "zq_risk": ("Predicted risk", ""),
}
PAIR = ["zq_marker", "zq_other"]
USUAL = {"marker": "zq_marker", "status": "zq_status", "covariate": "zq_age", "time": "zq_time"}
USUAL |= {"chains": 2, "burn_in": 20, "draws": 100, "replicates": 200, "repeats": 1}
NEEDED = {
    "accuracy": {"marker": PAIR, "group": "zq_site", "validate_in": "year > 2020"},
    "added-value": {"base": ["zq_age", "zq_sex"], "reclassify": 0.3},
    "calibration": {"marker": "zq_risk", "time": None},
    "decision-curve": {"time": None},
    "time-dependent": {"marker": PAIR},
    "cutoffs": {"cutoff": 11},
    "detection-limit": {"marker": "zq_floored"},
    "ratings": {"marker": "zq_rating"},
    "yes-no": {"marker": "zq_test"},
    "two-by-two": FOUR_COUNTS,
    "compare-yes-no": {"marker": ["zq_test", "zq_marker"], "cutoff": "zq_marker=11"},
    "agreement": {"marker": ["zq_test", "zq_marker"], "cutoff": "zq_marker=11"},
    "latent-class": {"marker": ["zq_test", *PAIR], "cutoff": "zq_marker=11; zq_other=5"},
    "clustered": {"subject": "zq_id"},
    "surface": {"status": "zq_stage"},
    "no-gold-standard": {"verified": "zq_verified"},
    **{name: {"marker": PAIR} for name in ("compare", "bivariate", "screen", "combination")},
}
CORRECTED = {"status": "zq_verified", "verification_covariate": "zq_age"}
# Options that bring out other sentences, tables and warnings.
VARIANTS = [
    ("accuracy", {"marker": "zq_marker", "method": "dpm", "validate_in": None}),
    ("risk-score", {"marker": [*PAIR, "zq_sex"], "spline": "zq_marker", "log": "zq_other"}),
    ("calibration", {"time": "zq_time", "at": 200}),
    ("decision-curve", {"marker": PAIR, "time": "zq_time", "at": 200}),
    ("time-dependent", {"marker": "zq_marker"}),
    ("accuracy", {"cutoff": ["zq_marker=11", "zq_other=5"], "prevalence": 0.2}),
    ("accuracy", CORRECTED | {"group": None, "validate_in": None}),
    *((name, CORRECTED) for name in ("empirical", "cutoffs", "yes-no")),
    ("surface", {"sampling_weight": "zq_age", "chains": None, "burn_in": None}),
    ("latent-class", {"group": "zq_status", "dependent": PAIR, "dependence": "by-class"}),
    ("describe", {"comparison": "tests"}),
    ("empirical", {"overlay": "binormal", "min_specificity": 0.8, "at_specificity": 0.9}),
    ("empirical", {"direction": "lower", "split_by": "zq_site"}),
    ("stochastic-order", {"direction": "lower"}),
    ("compare", {"marker": [*PAIR, "zq_age"], "margin": 0.1, "resampling": "bootstrap"}),
    ("compare", {"min_specificity": 0.8, "subject": "zq_id", "opposite": "zq_other"}),
    ("compare", {"marker": "zq_marker", "group": "zq_site"}),
    ("conditional", {"covariate": ["zq_age", "zq_sex"], "by": "zq_sex", "at": "40,85"}),
    ("conditional", {"covariate": "zq_sex", "model": "linear"}),
    ("small-sample", {"min_specificity": 0.8}),
    ("surface", {"direction": "lower", "method": "trinormal"}),
    ("time-dependent", {"marker": "zq_marker", "model": "ddp", "direction": "lower"}),
    (
        "no-gold-standard",
        {"reference": "zq_test", "risk_covariate": "zq_age", "marker_covariate": "zq_sex"},
    ),
]
LEFT_OVER = re.compile(r"zq_|\b(Cases|Controls)\b|[Dd]isease")


@functools.cache
def study(labelled):
    rng, rows = np.random.default_rng(1), np.arange(120)
    status = rows % 2
    marker = np.round(rng.normal(10 + 1.3 * status), 2)
    table = table_with(
        zq_marker=marker,
        zq_other=np.round(rng.normal(5 + 0.6 * status), 2),
        zq_floored=np.maximum(marker, 9.8),
        zq_rating=np.clip(np.round(marker), 9, 13),
        zq_test=(rng.random(rows.size) < 0.15 + 0.7 * status) * 1,
        zq_status=status,
        zq_verified=np.where(rows % 13, status.astype(str), ""),
        zq_stage=np.where(rows % 3, 2 * status, 1),
        zq_age=rng.integers(30, 80, rows.size),
        zq_sex=np.where(rows % 4 < 2, "f", "m"),
        zq_site=1 + rows // 60,
        zq_id=rows // 3,
        year=2019 + rows % 5,  # for conditions, which are quoted as typed
        zq_time=np.round(rng.exponential(300 * np.exp(10 - marker))) + 1,
        zq_risk=np.round(1 / (1 + np.exp(10.6 - marker)), 3),
    )
    for name, (label, unit) in COLUMNS.items() if labelled else ():
        table = table.with_settings(name, label=label, unit=unit)
    return table


def run(name, worded=True, **changes):
    analysis, wanted = ANALYSES[name], USUAL | NEEDED.get(name, {})
    values = {each.name: wanted[each.name] for each in analysis.settings if each.name in wanted}
    table = study(worded) if analysis.needs_data else None
    return analysis.job(table, values | changes | (WORDS if worded else {})).run()


def blocks_of(result):
    for block in (block for section in result.sections for block in section.blocks):
        yield from block.blocks if isinstance(block, Explorer) else [block]


def tables_of(result):
    return [block for block in blocks_of(result) if isinstance(block, Table)]


def shown(result, key):
    return edited(figures_of(result)[key][0], {})


def legend(result, key):
    return [mark.label for mark in shown(result, key).named]


def texts_of(block):
    match block:
        case Figure():
            figure = edited(block, {})
            rules = [mark.rule for mark in figure.marks if isinstance(mark, Line)]
            return [figure.title, figure.full_caption, figure.qualifier, *figure.texts, *rules]
        case Table():
            cells = [formats.cell(cell) for row in block.rows for cell in row]
            return [block.title, block.note, *block.columns, *cells]
        case Note():
            return [block.text, block.suggestion.label if block.suggestion else ""]
        case NewColumn():
            return [block.label]


def seen(result):
    """All that a reader sees, but for the formulas that are meant for pasting."""
    texts = [result.title, result.summary, result.coding, result.methods, result.findings]
    texts += [each.label for each in result.estimates.values()]
    texts += formats.headline_of(result) or ()
    texts += [section.title for section in result.sections]
    texts += [text for block in (*result.warnings, *blocks_of(result)) for text in texts_of(block)]
    formulas = tuple(result.details.get("formulas", {}).values())
    return [text for text in texts if not text.endswith(formulas)]


def without_text(content):
    if isinstance(content, dict):
        return {key: without_text(value) for key, value in content.items() if key != "seconds"}
    if isinstance(content, list | tuple):
        return [without_text(each) for each in content]
    return "" if isinstance(content, str | None) else content


def keys_of(result):
    """What saved edits and manuscripts find things by."""
    curves = {
        key: [each.name for each in series_of(figure) if Line in map(type, each.marks)]
        for key, (figure, _, _) in figures_of(result).items()
    }
    return curves, [table.key or table.title for table in tables_of(result)], list(result.draws)


def case(name, changes):
    return pytest.param(name, changes, id=" ".join([name, *changes]))


@pytest.mark.parametrize(
    ("name", "changes"), [*(case(name, {}) for name in ANALYSES), *(case(*x) for x in VARIANTS)]
)
def test_the_user_s_words_change_all_the_text_and_nothing_else(name, changes):
    plain, worded = run(name, worded=False, **changes), run(name, **changes)
    np.testing.assert_equal(*(without_text(json_content(each)) for each in (worded, plain)))
    assert worded.headline == plain.headline and keys_of(worded) == keys_of(plain)
    assert [text for text in seen(worded) if LEFT_OVER.search(text)] == []

    table_keys = [table.key or table.title for table in tables_of(worded)]
    assert changes or {*ANALYSES[name].main} <= {*table_keys, *figures_of(worded)}
    table, figures = tables_of(worded)[0], [*figures_of(worded).values()][:1]
    captions = [figure.full_caption for figure, _, _ in figures]
    printed = " ".join([worded.methods, worded.findings, table.note, *captions])
    assert not re.findall(r"useless|[Dd]o not report|\b(?:rows?|columns?|click)\b", printed)


def test_the_groups_are_introduced_once_and_counted_by_name():
    result = run("empirical")
    assert result.method_sentences[:2] == (
        "The outcome was given by the variable “State at 6 months”: subjects with the value “1” "
        "were cases (Poor outcome) and those with “0” were controls (Good outcome).",
        "Higher values of Serum S100B were taken to indicate the outcome.",
    )
    assert result.finding_sentences[0] == (
        "The analysis included 120 subjects (Poor outcome, n = 60; Good outcome, n = 60)."
    )
    assert result.coding.startswith("Poor outcome: State at 6 months = 1 (60). Good outcome: ")


def test_analyses_word_what_they_share_alike():
    empirical, compare, dpm, conditional = map(run, ("empirical", "compare", "dpm", "conditional"))
    for result in (compare, dpm, conditional):
        assert result.method_sentences[0] == empirical.method_sentences[0]
        assert result.finding_sentences[0] == empirical.finding_sentences[0]

    def shared(first, second):
        return " ".join({*first.method_sentences} & {*second.method_sentences})

    assert "from the empirical curve" in shared(empirical, compare)
    for words in ("Higher values", "R-hat", "posterior means", "shape and rate"):
        assert words in shared(dpm, conditional)


def test_a_remark_on_one_fit_is_no_sentence_that_another_could_have_said():
    (sentence,) = (each for each in run("dpm").finding_sentences if "residuals" in each)
    assert "Serum S100B" in sentence


def test_values_and_axes_have_their_units():
    result = run("conditional", model="linear", at="40")
    axes = shown(result, "cutoff-by-zq_age")
    assert (axes.x.label, axes.y.label) == ("Age, years", "Cut-off, µg/L")
    table = tables_of(result)[0]
    assert (table.rows[0][0], table.columns[-1]) == ("Age = 40 years", "Cut-off, µg/L")
    assert re.search(r"Serum S100B ≥ [\d.]+ µg/L", run("surface").findings)
    assert "at 9.8 ng/L" in run("detection-limit").findings
    assert "Follow-up = 200 days" in run("time-dependent", at=200).findings
    assert "Serum S100B in µg/L" in run("combination").findings


def test_rates_are_percentages_and_areas_are_not():
    result = run("empirical", at_specificity=0.9)
    assert re.search(r"AUC of Serum S100B was 0\.\d\d \(", result.findings)
    assert re.search(r"sensitivity at specificity 90% was \d+% \(", result.findings)
    assert shown(result, "roc").y.percent


@pytest.mark.parametrize(
    ("name", "figure", "keys"),
    [
        ("compare", "roc", ["auc[zq_marker]", "auc[zq_other]"]),
        ("bivariate", "roc", ["auc[zq_marker]", "auc[zq_other]"]),
        ("clustered", "roc", ["auc"]),
        ("ratings", "roc", ["auc"]),
        ("no-gold-standard", "roc", ["auc"]),
        ("conditional", "roc-adjusted", ["adjusted_auc", "pooled_auc"]),
        ("surface", "pairs@", ["auc[0,1]", "auc[1,2]", "auc[0,2]"]),
    ],
)
def test_a_legend_gives_each_curve_s_own_area(name, figure, keys):
    result = run(name)
    with vocabulary.using(result.vocabulary):
        areas = [formats.with_interval(result.estimates[key]) for key in keys]
    assert [text.rpartition("AUC ")[2] for text in legend(result, figure)] == areas


def test_a_label_in_a_legend_is_no_template():
    assert legend(run("compare"), "roc")[1].startswith("NDKA {auc}: AUC ")
    assert legend(run("compare", min_specificity=0.8), "roc") == ["Serum S100B", "NDKA {auc}"]


@pytest.mark.parametrize(
    ("covariate", "first"), [("zq_age", "auc-by-zq_age"), ("zq_sex", "roc-together")]
)
def test_a_regression_s_first_figure_is_the_one_for_a_paper(covariate, first):
    assert next(iter(figures_of(run("conditional", covariate=covariate, model="linear")))) == first


def test_a_formula_for_pasting_keeps_the_real_names():
    result = run("combination")
    formula = result.details["formulas"]["logistic"]
    assert "zq_marker" in formula
    assert any(isinstance(x, Note) and x.text.endswith(formula) for x in blocks_of(result))


@pytest.mark.parametrize("name", ["surface", "combination"])
def test_a_label_on_the_split_loses_no_saved_edit_or_column(name):
    plain, worded = (run(name, each, split_by="zq_site") for each in (False, True))
    assert keys_of(worded) == keys_of(plain)
    assert [section for section, _ in offers(worded)] == [section for section, _ in offers(plain)]
