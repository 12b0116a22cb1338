"""What must hold of every analysis's result, however awkward its data and options."""

import math
import os
import re

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from rocdesk.analyses.registry import ANALYSES
from rocdesk.errors import InputError
from rocdesk.models.core.spans import Span
from rocdesk.results.figures import Figure
from rocdesk.results.plain import as_text
from rocdesk.results.tree import Explorer
from tests.support.analyses import FOUR_COUNTS, table_with

EXAMPLES = int(os.environ.get("ROCDESK_AWKWARD_EXAMPLES", 12))
SHAPES = {
    "plain": lambda x: x,
    "tied": np.round,
    "mostly zero": lambda x: np.where(x > 1, x, 0),
    "yes or no": lambda x: (x > 0.5) * 1.0,
    "tiny": lambda x: np.exp(x) * 1e-9,
    "skewed": lambda x: np.exp(2 * x),
}
SIZES = [(2, 2), (3, 3), (6, 6), (2, 40), (40, 3), (25, 25)]
GAPS = [-1.5, 0, 1, 3, 30]


@st.composite
def studies(draw):
    sizes, gap = draw(st.sampled_from(SIZES)), draw(st.sampled_from(GAPS))
    shape = SHAPES[draw(st.sampled_from(list(SHAPES)))]
    rng, status = np.random.default_rng(draw(st.integers(0, 99))), np.repeat([0, 1], sizes)
    rows = np.arange(status.size)
    stage = np.where(rows % 3 == 0, 1, 2 * status)
    marker, other, graded = rng.normal([gap * status, status, gap * stage])
    return table_with(
        marker=shape(marker),
        other=shape(other),
        graded=shape(graded),
        rating=np.clip(np.round(marker), -2, 3),
        risk=1 / (1 + np.exp(-shape(marker).clip(-40, 40))),
        test=(marker > 0.5) * 1,
        second=(other > 0.5) * 1,
        third=(graded > 0.5) * 1,
        partly=np.where(rows % 3 == 2, "", status.astype(str)),
        weight=1 + 9 * (marker < 0),
        status=status,
        stage=stage,
        id=rows // 2,
        age=rng.integers(30, 80, rows.size),
        time=rng.exponential(np.exp(-status)),
    )


def roles(name):
    wanted = {"marker": "marker", "status": "status", "covariate": "age", "time": "time"}
    wanted |= {"chains": 2, "burn_in": 20, "draws": 100, "replicates": 200, "repeats": 1}
    wanted |= {
        "ratings": {"marker": "rating"},
        "yes-no": {"marker": "test"},
        "two-by-two": FOUR_COUNTS,
        "compare-yes-no": {"marker": ["test", "second"]},
        "agreement": {"marker": ["test", "second"]},
        "latent-class": {"marker": ["test", "second", "third"]},
        "clustered": {"subject": "id"},
        "describe": {"variable": ["marker", "rating", "test", "stage"], "categorical": "stage"},
        "surface": {"marker": "graded", "status": "stage", "order": "0,1,2"},
        "no-gold-standard": {"verified": "status"},
        "added-value": {"base": "other"},
        "risk-score": {"marker": ["marker", "other"]},
        "calibration": {"marker": "risk", "time": None},
        "decision-curve": {"time": None},
        "bivariate": {"marker": ["marker", "other"]},
        "combination": {"marker": ["marker", "other"]},
        "compare": {"marker": ["marker", "other"]},
        "screen": {"marker": ["marker", "other", "age"]},
    }.get(name, {})
    return {o.name: wanted[o.name] for o in ANALYSES[name].settings if o.name in wanted}


# Their extremes only cost time.
EFFORT = {"chains", "burn_in", "draws", "replicates", "repeats", "components", "seed", "levels"}
EFFORT |= {"controls", "cases", "prior_sensitivity", "choose", "overlay"}


def extremes(option):
    if option.kind in ("choice", "choices"):
        return list(option.choices)
    low, high = np.clip(option.limits, -1e20, 1e20).tolist()
    return [low, high] if option.kind == "integer" else [low, high, min(max(0.1, low), high)]


def options(name):
    free = [
        each
        for each in ANALYSES[name].settings
        if each.kind in ("choice", "choices", "integer", "number", "numbers")
        and each.name not in EFFORT
    ]
    one = st.sampled_from([(each.name, value) for each in free for value in extremes(each)])
    more = [{}]
    if name == "compare":
        more += [{"marker": ["marker", "other", "age"]}, {"subject": "id"}]
    if name in ("calibration", "decision-curve"):
        more += [{"time": "time", "at": 0.5}]
    if name in ("time-dependent", "decision-curve"):
        more += [{"marker": ["marker", "other"]}]
    if name in ("added-value", "risk-score", "accuracy", "combination"):
        more += [{"validate_in": "age > 55"}]
    if name in ("accuracy", "empirical", "cutoffs", "yes-no"):
        more += [{"status": "partly", "verification": "corrected"}]
        more += [{"status": "partly", "verification_covariate": "age"}]
    if ANALYSES[name].correction:
        more += [{"sampling_weight": "weight"}]
    if name == "agreement":
        more += [{"marker": ["rating", "stage"]}]
    if name in ("added-value", "risk-score"):
        more += [{"spline": "marker"}]
    return st.builds(
        lambda picked, extra: roles(name) | dict(picked) | extra,
        st.lists(one, max_size=3),
        st.sampled_from(more),
    )


STAGE = "(apparent_|corrected_|validated_|adjusted_|pooled_)?"
SHARES = re.compile(STAGE + r"(p?auc|vus|sens|spec|[pn]pv|corr?ect(?!ed_)|aver|prev)")
DIFFERENCES = re.compile(
    STAGE + r"(p?auc_gain|(p?auc|c_)\w*difference|gain|non_inferiority|correlation"
    r"|\w+_difference$|kappa(?!_test)|pabak)"
)


def bounds(key):
    if DIFFERENCES.match(key):
        return -1, 1
    if re.search("_(ratio|test)$", key) and re.match("sens|spec|[pn]pv", key):
        return 0, math.inf
    if SHARES.match(key):
        return 0, 1
    return (0, math.inf) if re.match("(interval_)?lr|odds", key) else (-math.inf, math.inf)


def check_numbers(key, each):
    low, high = bounds(key)
    known = [x for x in (each.lower, each.estimate, each.upper) if x is not None]
    # Only a ratio may be infinite: a result that one group never has.
    is_ratio = "lr" in key or re.search("(odds|sensitivity|specificity)_ratio", key)
    assert all(math.isfinite(x) or (x == math.inf and is_ratio) for x in known), (key, each)
    assert [low, *known, high] == sorted([low, *known, high]), (key, each)
    assert each.p_value is None or 0 <= each.p_value <= 1, (key, each)


def check_test(key, each, options):
    """The interval leaves out the null value if, and only if, p is below its level."""
    if None in (each.p_value, each.lower, each.upper):
        return
    alternative, tail = options.get("alternative", "different"), 1 - each.level
    null = options.get("null_auc", 0.5)
    if key.startswith("pauc") and "null_pauc" in options:
        useless = Span(
            low=options["min_specificity"] or 0, high=options["max_specificity"] or 1
        ).chance
        null = useless if options["null_pauc"] is None else options["null_pauc"]
    if key.startswith("non_inferiority"):
        alternative, null = "better", -options["margin"]
    elif DIFFERENCES.match(key):
        null = 0
    elif key.startswith("odds_ratio"):
        null = 1
    above, below = each.lower > null, each.upper < null
    excluded = {"better": above, "greater": above, "worse": below, "less": below}
    if alternative in ("better", "worse"):  # their intervals stay two-sided
        tail /= 2
    # A resampled p moves in steps, of which the interval interpolates one.
    step = 4 / options["replicates"] if "bootstrap" in key else 1e-6 * tail
    if abs(each.p_value - tail) > step:
        assert (each.p_value < tail) == excluded.get(alternative, above or below), (key, each)


def words(result):
    blocks = [block for section in result.sections for block in section.blocks]
    blocks += [inner for block in blocks if isinstance(block, Explorer) for inner in block.blocks]
    shown = (getattr(block, "text", "") for block in blocks)
    captions = (f"{b.title} {b.caption}" for b in blocks if isinstance(b, Figure))
    return " ".join([as_text(result), result.methods, result.findings, *shown, *captions])


@pytest.mark.parametrize("name", ANALYSES)
@settings(max_examples=EXAMPLES, phases=[Phase.generate])
@given(data=st.data())
def test_every_number_means_something(name, data):
    analysis, values = ANALYSES[name], data.draw(options(name))
    table = data.draw(studies()) if analysis.needs_data else None
    try:
        result = analysis.job(table, values).run()
    except InputError as refusal:
        assert not re.search(r"\b(nan|inf)\b", str(refusal))
        return
    for key, each in result.estimates.items():
        check_numbers(key, each)
        check_test(key, each, result.options)
    text = words(result)
    assert not re.findall(r".{0,40}\b(?:nan|inf|None)\b.{0,20}", text.replace("None ", ""))
    assert not re.findall(r".{0,40}\.\d*[1-9]\d{12}", text)
