"""The manuscript paragraphs say what ran, and nothing else (pitfall 24)."""

import re
from collections import Counter

import numpy as np
import pytest

from rocdesk.analyses.framework import thinning
from rocdesk.analyses.registry import ANALYSES
from rocdesk.data.editing import edits
from rocdesk.data.subjects import subjects
from rocdesk.results import formats, references
from rocdesk.results.plain import as_text
from rocdesk.results.tree import Explorer
from tests.project.test_file import analysed
from tests.support.analyses import analyse, analyse_groups, normal_quantiles, table_with, tables
from tests.support.projects import dataset_from

CITATION = re.compile(r"[^\W\d][\w’'-]+(?: et al\.)?, (?:19|20)\d\d(?=[;)])")
CONTROLS, CASES = np.round(10 + normal_quantiles(30), 3), np.round(11.1 + normal_quantiles(20), 3)
SHORT = {"draws": 200, "burn_in": 20}
PAIR, TRIO = {"marker": ["marker", "other"]}, {"marker": ["marker", "other", "age"]}


def table(**changed):
    rng = np.random.default_rng(1)
    columns = {
        "marker": [*CONTROLS, *CASES],
        "other": np.round(rng.normal(np.repeat([0, 0.5], [30, 20])), 3),
        "status": [0] * 30 + [1] * 20,
        "age": rng.integers(30, 80, 50),
        "site": ["north", "south"] * 25,
        "id": np.arange(50) // 2,
    }
    return table_with(**columns | changed)


def check_prose(result):
    for text in (result.methods, result.findings):
        assert text.endswith(".") and text[0].isupper()
        assert not re.search(r"\b(None|nan|inf)\b|[{}]|  |\.\.| [,.;)]|\(\)", text), text
        assert text.count("(") == text.count(")")
        labels = [label for label in references.known() if label in text]
        for citation in CITATION.findall(text):
            assert any(label.endswith(citation) for label in labels), citation


COUNTED_GROUPS = {
    "surface": ("first", "second", "third"),
    "time-dependent": ("subjects", "events"),
    **dict.fromkeys(("no-gold-standard", "latent-class", "agreement"), ("subjects",)),
}


@pytest.mark.parametrize("name", ANALYSES)
def test_every_analysis_writes_both_paragraphs(name):
    result = analysed(name, None).entries["e"].result
    check_prose(result)
    if result.headline:
        estimate = result.estimates[result.headline]
        for number in re.findall(r"\d+(?:[.,]\d+)*", formats.headline(estimate)[0])[-1:]:
            assert number in result.findings
    if ANALYSES[name].needs_data:
        counts = [result.n[group] for group in COUNTED_GROUPS.get(name, ("cases", "controls"))]
        told = re.findall(r"(?<![\d.])\d+(?![.\d%])", result.findings)
        assert min(counts) > 0 and not Counter(map(str, counts)) - Counter(told)


@pytest.mark.parametrize("name", ANALYSES)
def test_bayesian_results_keep_their_draws(name):
    result = analysed(name, None).entries["e"].result
    headline = result.estimates.get(result.headline)
    if headline and headline.interval == "credible":
        assert result.headline in result.draws
    assert len({each.size for each in result.draws.values()}) <= 1
    for key, draws in result.draws.items():
        estimate = result.estimates[key]
        assert draws.size <= thinning.MOST_DRAWS
        if estimate.interval == "credible" and None not in (estimate.lower, estimate.upper):
            assert estimate.lower <= np.median(draws) <= estimate.upper


def test_the_check_of_citations_can_fail():
    result = analyse("empirical", table())
    with pytest.raises(AssertionError, match="Nobody"):
        check_prose(type(result)(**vars(result) | {"methods": "It was so (Nobody et al., 1999)."}))


def test_each_reference_has_its_label_s_author_and_year():
    for label, reference in references.known().items():
        authors, year = label.rsplit(", ", 1)
        assert reference.startswith(authors.split()[0].rstrip(",")) and year in reference, label


# The analysis, its options, phrases that the text must have, and phrases that it must not.
FOLLOWED = [
    ("empirical", {}, ["Higher", "Newcombe", "95% confidence"], ["logit", "bootstrap", "missing"]),
    ("empirical", {"direction": "lower", "level": 0.9}, ["Lower", "90%"], ["Higher", "95%"]),
    ("empirical", {"bootstrap": "bca", "replicates": 300}, ["BCa", "300"], ["ercentile"]),
    ("empirical", {"min_specificity": 0.8}, ["McClish", "from 0.8 to 1"], ["posterior"]),
    ("empirical", {"band": "simultaneous"}, ["Brownian"], ["posterior"]),
    ("empirical", {"overlay": "binormal"}, ["binormal", "credible"], ["Dirichlet"]),
    ("binormal", {"at_specificity": 0.9}, ["at specificity 0.9"], ["Box", "Wilson", "confidence"]),
    ("binormal", {"transform": "box-cox", "draws": 500}, ["Box–Cox power was", "500"], []),
    ("bayesian-bootstrap", {"band": "simultaneous"}, ["Brownian", "fewer than 5"], ["credible"]),
    (
        "bayesian-bootstrap",
        {"marker": "other", "band": "simultaneous"},
        ["posterior curves"],
        ["Brownian", "fewer than 5", "R-hat"],
    ),
    ("dpm", {}, ["Neal", "sampler converged", "standardised"], ["blocked", "refitted", "Tied"]),
    ("dpm", {"sampler": "blocked", **SHORT}, ["Ishwaran", "did not converge"], ["Neal"]),
    ("dpm", {"components": 2, "sampler": "blocked", **SHORT}, ["too short"], []),
    ("dpm", {"priors": "published", **SHORT}, ["raw", "Normal(0, 100)"], ["standardised"]),
    ("dpm", {"prior_a": 7, "chains": 1, **SHORT}, ["Gamma(7, 2)", "One chain"], []),
    ("dpm", {"prior_sensitivity": "yes", **SHORT}, ["refitted", "tighter"], []),
    ("cutoffs", {}, ["exploratory", "optimism", "true positives"], ["pre-spec", "redictive"]),
    ("cutoffs", {"cutoff": 10.5}, ["pre-specified rule “positive if marker ≥ 10.5”"], []),
    ("cutoffs", {"replicates": 0}, ["No allowance"], ["bootstrap", "optimism"]),
    ("cutoffs", {"method": "bayesian-bootstrap"}, ["Rubin", "credible"], ["stratified"]),
    ("cutoffs", {"method": "binormal"}, ["binormal", "modelled"], ["proportions", "bootstrap"]),
    ("cutoffs", {"method": "dpm"}, ["Dirichlet", "R-hat"], ["binormal", "proportions"]),
    ("cutoffs", {"prevalence": 0.1, "cost_ratio": 4}, ["10%", "4 times", "least-cost"], []),
    ("decision-curve", {}, ["of the sample, 40.0%", "Wilson"], ["posterior", "moved"]),
    ("decision-curve", {"method": "bayesian-bootstrap"}, ["Rubin", "beta"], ["Wilson"]),
    ("decision-curve", {"method": "binormal", "prevalence": 0.2}, ["moved"], ["beta", "Rubin"]),
    ("small-sample", {}, ["noncentral t", "F test", "two-sided"], ["partial"]),
    ("small-sample", {"model": "normal-unequal"}, ["unequal"], ["exact", "F test"]),
    ("small-sample", {"model": "exponential"}, ["F ratio", "contradicted"], ["no clear"]),
    ("small-sample", {"alternative": "less"}, ["upper confidence limit"], ["two-sided"]),
    ("precision-recall", {}, ["of the sample", "Wilson"], ["binormal", "credible"]),
    ("precision-recall", {"prevalence": 0.05}, ["5%", "placed between"], ["of the sample,"]),
    ("precision-recall", {"method": "binormal"}, ["posterior means"], ["Rubin", "placed"]),
    ("precision-recall", {"method": "bayesian-bootstrap"}, ["Rubin", "credible"], ["Wilson"]),
    ("compare", PAIR, ["same subj", "two-sided"], ["Holm", "Hotelling", "inferior", "bootstrap"]),
    ("compare", {"group": "site"}, ["independent", "10 cases and 15 con"], ["same subj"]),
    ("compare", PAIR | {"subject": "id"}, ["Obuchowski"], ["DeLong", "Satterthwaite"]),
    ("compare", PAIR | {"opposite": "other"}, ["Lower values of other"], []),
    ("compare", PAIR | {"min_specificity": 0.8}, ["Zou and Donner", "partial"], ["Satterthwaite"]),
    ("compare", PAIR | {"alternative": "worse"}, ["smaller", "one-sided test"], ["larger"]),
    ("compare", PAIR | {"margin": 0.3}, ["2.5% level", "of marker to other was shown"], []),
    ("compare", {"marker": ["other", "marker"], "margin": 0.01}, ["was not shown"], []),
    ("compare", PAIR | {"resampling": "bayesian-bootstrap"}, ["probability of"], ["Efron"]),
    ("compare", TRIO, ["Holm", "Hotelling", "After adjustment"], ["Bonferroni"]),
    ("compare", TRIO | {"adjust": "none"}, ["No adjustment"], ["Holm", "After adjustment"]),
    ("compare", TRIO | {"min_specificity": 0.8}, ["Bonferroni"], ["Hotelling"]),
    ("clustered", {"subject": "id"}, ["Obuchowski", "on 25 subjects"], ["DeLong"]),
    ("conditional", {"model": "linear"}, ["flat", "exact"], ["Dirichlet", "Gibbs", "R-hat"]),
    ("conditional", {"model": "gp", **SHORT}, ["Metropolis"], ["Dirichlet", "spline"]),
    ("conditional", {"model": "gp-mixture", **SHORT}, ["Gaussian", "diagonal"], ["spline"]),
    ("conditional", {"knots": 1, **SHORT}, ["1 interior knot", "Janes"], ["Gaussian"]),
    ("conditional", {"control_covariate": "other", **SHORT}, ["differed"], ["adjusted"]),
    ("conditional", {"at": "35,40,45,50,55,60,65,70,75", **SHORT}, ["ranged from"], []),
]


@pytest.mark.parametrize(("name", "values", "present", "absent"), FOLLOWED)
def test_the_text_follows_the_options(name, values, present, absent):
    result = analyse(
        name, table(), **values, **({"covariate": "age"} if name == "conditional" else {})
    )
    check_prose(result)
    text = f"{result.methods} {result.findings}"
    assert [each for each in present if each not in text] == []
    assert [each for each in absent if each in text] == []


@pytest.mark.parametrize("goal", ["auc", "auc-width", "two-aucs", "accuracy", "accuracy-width"])
@pytest.mark.parametrize("cases", [None, 40])
def test_a_plan_names_its_own_method(goal, cases):
    result = ANALYSES["sample-size"].job(None, {"goal": goal, "cases": cases}).run()
    check_prose(result)
    assert ("Obuchowski" in result.methods) == ("auc" in goal)
    assert ("was chosen" in result.methods) == (cases is None)


@pytest.mark.parametrize("name", ["empirical", "bayesian-bootstrap"])
def test_separated_groups_name_the_interval_that_stood_in(name):
    result = analyse_groups(name, range(1, 6), range(6, 11))
    assert "(Newcombe, 2006)" in result.methods and "DeLong" not in result.methods
    assert "95% confidence interval" in result.findings and "did not overlap" in result.findings


def test_a_bootstrap_that_gave_no_interval_is_not_named():
    result = analyse_groups("empirical", range(1, 6), range(6, 11), bootstrap="percentile")
    assert "bootstrap" not in result.methods + result.findings


@pytest.mark.parametrize("name", ["cutoffs", "decision-curve"])
def test_rules_from_a_mixture_tell_of_its_point_mass(name):
    result = analyse(name, table(marker=np.maximum([*CONTROLS, *CASES], 9.8)), method="dpm")
    check_prose(result)
    assert "point mass for results at 9.8" in result.methods and "R-hat" in result.methods
    assert "censored" not in result.methods and "residuals" not in result.methods


def test_the_cross_tabulation_is_that_of_the_printed_rule():
    findings = analyse("cutoffs", table()).findings
    cutoff = float(re.search(r"marker ≥ ([\d.]+)", findings)[1])
    found, false = (cutoff <= CASES).sum(), (cutoff <= CONTROLS).sum()
    assert f"{found} true positives, {20 - found} false negatives, {false} false pos" in findings


def test_missing_values_and_preparation_are_told():
    dataset = dataset_from("marker,status\n1,0\n2,0\n4,0\n3,1\n5,1\n,1\n6,\n99,1\n")
    result = analyse("empirical", subjects(edits.set_filter(dataset, "status >= 0")))
    assert "complete-case" in result.methods and "status >= 0" in result.methods
    assert "6 subjects (3 cases and 3 controls), after excluding 1 with" in result.findings


def test_a_model_that_the_ranks_contradict_says_so():
    assert "poor fit" in analyse_groups("binormal", [*CONTROLS, 1e4], CASES).findings
    assert "poor fit" not in analyse_groups("binormal", CONTROLS, CASES).findings


def test_a_split_tells_shared_methods_once_and_others_by_group():
    apart = [x + 9 * (i >= 30 and i % 2) for i, x in enumerate([*CONTROLS, *CASES])]
    result = analyse("binormal", table(marker=apart), split_by="site")
    check_prose(result)
    assert result.methods.count("Higher values") == 1
    assert "For site = south: Where a credible interval showed" in result.methods
    assert "site = north were as follows. The analysis included 25 subjects" in result.findings
    drawn = analyse("bayesian-bootstrap", table(), split_by="site").draws
    assert list(drawn) == ["auc[site=north]", "auc[site=south]"]


def test_long_runs_are_thinned_and_still_give_the_interval():
    result = analyse("binormal", table(), draws=50_000)
    auc, draws = result.estimates["auc"], result.draws["auc"]
    assert draws.size == 10_000
    assert np.quantile(draws, [0.025, 0.975]) == pytest.approx([auc.lower, auc.upper], abs=0.01)


@pytest.mark.parametrize(("direction", "rule"), [("higher", "≥ medium"), ("lower", "≤ medium")])
def test_rules_on_an_ordered_column_name_its_categories(direction, rule):
    grades = ["low", "medium", "high"]
    names = grades[:: 1 if direction == "higher" else -1]
    rows = [f"{names[i]},0" for i in [0] * 12 + [1] * 2 + [2]]
    rows += [f"{names[i]},1" for i in [0] * 2 + [1] * 6 + [2] * 7]
    dataset = dataset_from("\n".join(["marker,status", *rows]))
    data = subjects(edits.configure_column(dataset, "marker", kind="ordered", levels=grades))
    result = analyse("cutoffs", data, direction=direction)
    assert result.estimates["cutoff"].text == f"Positive if marker {rule}"
    assert not re.search(r"marker [≥≤] \d|[≥≤<>] [123]\b(?!\.)", as_text(result) + result.findings)
    assert [row[0] for row in tables(result)["Every cut-off of marker"].rows] == names[::-1]
    explorer = result.sections[0].blocks[0]
    assert isinstance(explorer, Explorer) and rule in explorer.blocks[0].text
    ratings = tables(analyse("ratings", data, direction=direction))
    assert [row[0] for row in ratings["Ratings, from the most abnormal"].rows] == names[::-1]


def three_classes(marker, **values):
    data = table_with(marker=marker, status=np.repeat([1, 2, 3], len(marker) // 3))
    return analyse("surface", data, order="1,2,3", **values)


def test_a_surface_that_the_ranks_contradict_says_so():
    marker = np.add.outer([0, 1.5, 3], CONTROLS).ravel()
    assert "poor fit" not in three_classes(marker, method="trinormal").findings
    assert "poor fit" in three_classes([1e4, *marker[1:]], method="trinormal").findings


def test_a_surface_of_ratings_names_no_trees():
    ratings = np.add.outer([0, 1, 2], [1, 2, 3] * 10).ravel().clip(2, 4)
    result = three_classes(ratings, method="polya-tree")
    check_prose(result)
    assert "multinomial" in result.methods and "burn-in" not in result.methods
    assert "Polya" not in result.methods + tables(result)["Volume and areas"].note


@pytest.mark.parametrize("name", ["cutoffs", "precision-recall", "decision-curve"])
def test_rules_from_a_model_that_the_ranks_contradict_say_so(name):
    assert "poor fit" in analyse_groups(name, [*CONTROLS, 1e4], CASES, method="binormal").findings


def test_only_a_whole_area_s_margin_has_a_wider_interval():
    def note(**span):
        result = analyse("compare", table(), margin=0.05, **PAIR, **span)
        return tables(result)["Non-inferiority"].note

    assert "wider" in note() and "wider" not in note(min_specificity=0.5)


def test_few_draws_claim_no_more_certainty_than_they_have():
    age = np.tile(np.arange(25.0), 2)
    marker = np.tile(normal_quantiles(25)[np.arange(25) * 7 % 25], 2)
    marker[25:] += (age[25:] - 8) / 3
    data = table_with(marker=marker, age=age, status=np.repeat([0, 1], 25))
    result = analyse("conditional", data, covariate="age", model="linear", draws=100)
    assert "under 0.010" in result.summary and "under 0.010" in result.findings


def test_no_move_under_other_priors_exceeds_the_stated_bound():
    result = analyse("dpm", table(), prior_sensitivity="yes", **SHORT)
    own, *others = (result.estimates[f"auc{x}"].estimate for x in ("", "[tighter]", "[looser]"))
    (bound,) = set(re.findall(r"by more\s+than\s+(0\.\d+)", as_text(result) + result.findings))
    assert 0 <= float(bound) - np.abs(np.subtract(others, own)).max() < 0.001


def test_thresholds_that_print_alike_share_a_row():
    result = analyse("decision-curve", table(), threshold=[0.2, 0.20000001])
    assert [x for x in result.estimates if "benefit" in x] == ["net_benefit[threshold=0.2]"]


@pytest.mark.parametrize("name", ANALYSES)
def test_two_people_s_names_are_joined_by_an_en_dash(name):
    result = analysed(name, None).entries["e"].result
    text = f"{as_text(result)} {result.methods} {result.findings}"
    assert not re.findall(r"-(?:Cox|Whitney|Meier|Hastings|Hochberg)|\d{4}[ab]\b", text)


def test_the_stated_r_hat_is_the_table_s():
    result = analyse("dpm", table(), **SHORT)
    (row,) = tables(result)["Convergence diagnostics"].rows
    assert f"R-hat {formats.cell(row[1])};" in result.findings


def test_a_surface_accounts_for_subjects_in_other_classes():
    data = table_with(marker=np.arange(40) * 7 % 40, status=np.repeat([1, 2, 3, 4], 10))
    findings = analyse("surface", data, order="1,2,3").findings
    assert "30 subjects" in findings and "A further 10 subjects were in other" in findings


def test_a_score_is_worded_without_the_syntax_of_formulas():
    data = table(**{"mean size": np.arange(50) * 7 % 50, "a * b": np.arange(50) * 3 % 50})
    result = analyse("combination", data, marker=["mean size", "a * b"], transform="none")
    assert "× mean size " in result.findings and "× “a * b”" in result.findings
    assert "* [mean size]" in result.details["formulas"]["logistic"]
