"""Every analysis, on the bundled data, against a value that rocdesk did not compute.

The peers are pROC 1.18.0, ROCnReg 1.0-9, ProbYX 1.1-0.1, timeROC 0.4.1, bcROCsurface 1.0-6 and
ordinal 2022.11-16 in R 4.2.2; and scikit-learn 1.9.1, statsmodels 0.15.0 and dcurves 1.1.7.
In pROC's calls, a marker's name stands for roc(status, marker).

Three numbers are an estimate and its 95% limits. A tolerance has its reason in its row, or in
`same`, `same_family` or `consistent`.
"""

from typing import NamedTuple

import pandas as pd
import pytest

from rocdesk.analyses.registry import ANALYSES
from rocdesk.data.editing import edits
from rocdesk.data.readers.reading import read
from rocdesk.data.subjects import subjects
from rocdesk.data.table.table import Table
from rocdesk.resources import FOLDER
from tests.support.analyses import numbers


class Data(NamedTuple):
    """A bundled file, with a computed column (its name and formula) or a filter if need be."""

    file: str
    computed: tuple[str, str] | None = None
    filter: str = ""

    def table(self):
        dataset = read(FOLDER / "examples" / self.file).dataset
        if self.computed:
            dataset = edits.add_computed(dataset, *self.computed)
        if self.filter:
            dataset = edits.set_filter(dataset, self.filter)
        return subjects(dataset)


class Row(NamedTuple):
    analysis: str
    data: Data | None
    options: dict[str, object]
    expected: dict[str, list]


def within(tolerance, *values):
    return [pytest.approx(value, abs=tolerance) for value in values]


def same(*values):
    """The peer computes the same thing, and its values are rounded to six decimals."""
    return within(1e-6, *values)


def near(share, standard_error, estimate, *limits):
    """Within a share of the standard error, and for a limit three Monte Carlo errors more.

    A run has at least 1,000 effective draws, whose 2.5% quantile errs by 0.085 standard errors.
    """
    return [
        *within(share * standard_error, estimate),
        *within((share + 3 * 0.085) * standard_error, *limits),
    ]


def same_family(*values, standard_error):
    """The peer fits the same kind of model, under other priors or penalties.

    With hundreds of subjects those should matter far less than the sampling error: a quarter of
    a standard error is allowed.
    """
    return near(0.25, standard_error, *values)


def consistent(*values, standard_error):
    """No peer fits this model, so the values are the empirical ones, with DeLong's interval.

    On hundreds of subjects, a flexible model that is consistent must come near them: within half
    a standard error. This shows that it finds the right area and uncertainty, and not that it is
    exactly the model described, which the samplers' own tests show.
    """
    return near(0.5, standard_error, *values)


CYTOLOGY = Data("breast_cytology.csv")
CIRRHOSIS = Data("biliary_cirrhosis.csv")
TEXTURE = {"marker": "mean texture", "status": "diagnosis"}
RADIUS_AND_TEXTURE = {"marker": ["mean radius", "mean texture"], "status": "diagnosis"}
BILIRUBIN = {"marker": "bili", "status": "died"}
ALBUMIN = {"marker": "albumin", "direction": "lower"}
CLASSICAL = {"intervals": "classical"}

# pROC: ci.auc(marker) and roc.test(radius, texture), from which the standard errors come too.
RADIUS_AUC = 0.937517, 0.917021, 0.958012
TEXTURE_AUC = 0.775824, 0.737146, 0.814503
BILIRUBIN_AUC = 0.788276, 0.743560, 0.832993
DIFFERENCE = 0.161692, 0.118332, 0.205052
TWO_RULES = {"marker": ["bili", "albumin"], "cutoff": "bili=2; albumin=3.3", "opposite": "albumin"}
FOUR_RULES = {
    "worst perimeter": 105,
    "worst texture": 26,
    "worst smoothness": 0.135,
    "worst concavity": 0.26,
}

ROWS = [
    # ROCnReg: pooledROC.dpm("mean.texture", "diagnosis", "benign", data)
    Row(
        "dpm",
        CYTOLOGY,
        TEXTURE,
        {"auc": same_family(0.7731, 0.7327, 0.8115, standard_error=0.0197)},
    ),
    Row(
        "polya-tree",
        CIRRHOSIS,
        BILIRUBIN,
        {"auc": consistent(*BILIRUBIN_AUC, standard_error=0.0228)},
    ),
    # pROC: also coords(bili, 0.9, input = "specificity")
    Row(
        "empirical",
        CIRRHOSIS,
        {**BILIRUBIN, **CLASSICAL, "at_specificity": 0.9},
        {"auc": same(*BILIRUBIN_AUC), "sensitivity[specificity=0.9]": same(0.443478)},
    ),
    # ROCnReg: pooledROC.BB("mean.texture", "diagnosis", "benign", data, B = 20000). A 2.5% quantile
    # of so many draws has a Monte Carlo error of 0.00037. Allowed are three errors of a
    # difference, and the 0.00024 that ROCnReg gains by counting a tied pair as rightly ordered.
    Row(
        "bayesian-bootstrap",
        CYTOLOGY,
        {**TEXTURE, "draws": 20_000},
        {"auc": within(3 * 2**0.5 * 0.00037 + 0.00024, 0.77615, 0.73643, 0.81331)},
    ),
    # ROCnReg: cROC.sp(mean.texture ~ 1, mean.texture ~ 1, "diagnosis", "benign", data, B = 0)
    Row("binormal", CYTOLOGY, TEXTURE, {"auc": same(0.748885)}),
    # ROCnReg: pooledROC.kernel("mean.texture", "diagnosis", "benign", data, bw = "SRT"), at p = 0.1
    Row(
        "kernel",
        CYTOLOGY,
        {**TEXTURE, "smoothing": "plain", "at_specificity": 0.9},
        {"sensitivity[specificity=0.9]": within(1e-4, 0.290514)},  # ours is a polygon
    ),
    # pROC: ci.auc(pmax(bili, 1))
    Row(
        "detection-limit",
        CIRRHOSIS,
        {**BILIRUBIN, "lower_limit": 1},
        {"auc": consistent(0.7820, 0.7368, 0.8272, standard_error=0.0231)},
    ),
    # pROC: ci.auc(albumin), with direction = ">"
    Row(
        "stochastic-order",
        CIRRHOSIS,
        {**ALBUMIN, "status": "died"},
        {"auc": consistent(0.6437, 0.5882, 0.6992, standard_error=0.0283)},
    ),
    # ordinal: clm(factor(rating) ~ abnormal, scale = ~ abnormal, link = "probit"), with
    # b = exp(-zeta), a = beta * b and the area pnorm(a / sqrt(1 + b^2)). Hanley and McNeil (1982)
    # have 0.911.
    Row(
        "ratings",
        Data("ct_ratings.csv"),
        {"marker": "rating", "status": "status"},
        {"auc": same(0.911331), "a": same(1.656782), "b": same(0.713002)},
    ),
    # statsmodels: proportion_confint(107, 161, method="beta"), the same for 202 of 257, and
    # Table2x2([[107, 54], [55, 202]]).riskratio_confint()
    Row(
        "yes-no",
        Data("biliary_cirrhosis.csv", computed=("raised", "bili > 2")),
        {"marker": "raised", "status": "died", **CLASSICAL},
        {
            "sensitivity": same(107 / 161, 0.586034, 0.736971),
            "specificity": same(202 / 257, 0.730737, 0.834520),
            "lr_positive": same(3.105477, 2.397537, 4.022457),
        },
    ),
    # epiR 2.0.57: epi.tests(c(670, 202, 74, 640), method = "wilson")
    Row(
        "two-by-two",
        None,
        {"true_positives": 670, "false_positives": 202, "false_negatives": 74}
        | {"true_negatives": 640, "design": "cohort"},
        {
            "sensitivity": same(0.900538, 0.876932, 0.920028),
            "npv": same(0.896359, 0.871840, 0.916635),
            "diagnostic_odds_ratio": same(28.686112, 21.518192, 38.241736),
        },
    ),
    # testCompareR 1.1.1: compareR; and PropCIs: scoreci.mp(16, 58, 161, 0.95)
    Row(
        "compare-yes-no",
        CIRRHOSIS,
        {**TWO_RULES, "status": "died"},
        {
            "sensitivity_difference": same(42 / 161, 0.161775, 0.355766),
            "rates_test": same(29.746361),
            "sensitivity_test": same(22.716216),
            "specificity_test": same(1.449275),
            "ppv_test": same(2.004432),
            "npv_test": same(17.874714),
            "lr_test": same(20.893508),
        },
    ),
    # epiR 2.0.57: epi.kappa(method = "fleiss")
    Row(
        "agreement",
        CIRRHOSIS,
        TWO_RULES | CLASSICAL,
        {
            "kappa": same(0.252096),
            "kappa_test": same(5.364319),
            "pabak": same(0.315789, 0.220448, 0.406624),
        },
    ),
    # JAGS 4.3.1, 200,000 sweeps of the same model: medians, limits and standard deviations. The
    # median of 1,000 effective draws errs by 0.04 of those, and three such errors are allowed.
    Row(
        "latent-class",
        CYTOLOGY,
        {"marker": list(FOUR_RULES), "cutoff": [f"{x}={at}" for x, at in FOUR_RULES.items()]},
        {
            "prevalence": near(0.12, 0.0242, 0.3914, 0.3453, 0.4400),
            "sensitivity[worst perimeter]": near(0.12, 0.0318, 0.8580, 0.7908, 0.9162),
            "specificity[worst concavity]": near(0.12, 0.0240, 0.9149, 0.8655, 0.9590),
        },
    ),
    # The Cleveland Clinic's R code for Obuchowski (1997), as in the FDA's package
    # mitoticFigureCounts 1.0: doAUCcluster(score, response = diseased, clusterID = id)
    Row(
        "clustered",
        Data("simulated_eyes.csv"),
        {"marker": "score", "status": "diseased", "subject": "id", **CLASSICAL},
        {"auc": same(0.801312, 0.717925, 0.884698)},
    ),
    # R: median, mean and wilcox.test(age ~ died)
    Row(
        "describe",
        CIRRHOSIS,
        {"status": "died", "comparison": "tests"},
        {
            "median[age,cases]": same(53.5),
            "mean[age,controls]": same(48.749494),
            "p_value[age]": within(1e-12, 1.547016e-6),
        },
    ),
    # ROCnReg: cROC.bnp with log(bili) ~ f(age, K = 0) in both groups, and mcmccontrol(nsave = 2000,
    # nburn = 1000, nskip = 3). A standard error is the width of its interval over 3.92.
    Row(
        "conditional",
        CIRRHOSIS,
        {**BILIRUBIN, "covariate": "age", "at": "40,50,60", "knots": 0},
        {
            "auc[age=40]": same_family(0.7999, 0.7175, 0.8664, standard_error=0.0380),
            "auc[age=50]": same_family(0.8348, 0.7742, 0.8836, standard_error=0.0279),
            "auc[age=60]": same_family(0.8132, 0.7431, 0.8731, standard_error=0.0332),
        },
    ),
    # ProbYX: the values of psi at which rpstar(benign, malignant, psi, "norm_EV") is qnorm of 0.5,
    # 0.975 and 0.025. Its call of optim was given factr = 10 and ndeps = 1e-5; by default that
    # stops early, and the estimate is 0.900124.
    Row(
        "small-sample",
        Data("breast_cytology.csv", filter="[mean smoothness] > 0.125"),
        TEXTURE,
        {"auc_rstar": same(0.900126, 0.626674, 0.988148)},
    ),
    # Cortese and Ventura (2009), the table for the normal model. They do not state their number of
    # replicates, so their Monte Carlo error is taken as ours, which is 0.0025 for r and 0.0022 for
    # r*. Allowed are three errors of a difference.
    Row(
        "coverage",
        None,
        {"auc": 0.8, "controls": 10, "cases": 10, "replicates": 10_000},
        {
            "coverage_rp[level=0.95]": within(3 * 2**0.5 * 0.0025, 0.932),
            "coverage_rstar[level=0.95]": within(3 * 2**0.5 * 0.0022, 0.951),
        },
    ),
    # With every status verified. A test below hides half of them.
    Row(
        "no-gold-standard",
        CYTOLOGY,
        {"marker": "mean radius", "verified": "diagnosis"},
        {"auc": consistent(*RADIUS_AUC, standard_error=0.0105)},
    ),
    # pROC: coords(bili, "best") gives these rates at 1.75, midway between the observed 1.7 and 1.8.
    # R: binom.test(117, 161) and binom.test(191, 257)
    Row(
        "cutoffs",
        CIRRHOSIS,
        {**BILIRUBIN, **CLASSICAL, "replicates": 0},
        {
            "cutoff": same(1.8),
            "sensitivity": same(0.726708, 0.650990, 0.793878),
            "specificity": same(0.743191, 0.685212, 0.795465),
        },
    ),
    # The same sources.
    Row(
        "accuracy",
        CIRRHOSIS,
        {**BILIRUBIN, **CLASSICAL},
        {
            "auc[bili]": same(*BILIRUBIN_AUC),
            "sensitivity[bili]": same(0.726708, 0.650990, 0.793878),
            "specificity[bili]": same(0.743191, 0.685212, 0.795465),
        },
    ),
    Row(
        "compare",
        CYTOLOGY,
        {**RADIUS_AND_TEXTURE, **CLASSICAL},
        {"auc_difference": same(*DIFFERENCE)},
    ),
    Row(
        "bivariate",
        CYTOLOGY,
        RADIUS_AND_TEXTURE,
        {
            "auc[mean radius]": consistent(*RADIUS_AUC, standard_error=0.0105),
            "auc[mean texture]": consistent(*TEXTURE_AUC, standard_error=0.0197),
            "auc_difference": consistent(*DIFFERENCE, standard_error=0.0221),
        },
    ),
    # pROC: ci.auc(marker), with direction = "<" even for the marker that is below one half
    Row(
        "screen",
        CYTOLOGY,
        {"status": "diagnosis", **CLASSICAL},
        {
            "auc[worst perimeter]": same(0.975451, 0.964422, 0.986479),
            "auc[mean texture]": same(*TEXTURE_AUC),
            "auc[mean fractal dimension]": same(0.484534, 0.432998, 0.536071),
        },
    ),
    # scikit-learn: the mean of cross_val_score(scoring="roc_auc") for StandardScaler and
    # LogisticRegression on the logarithms, with RepeatedStratifiedKFold(n_splits=10, n_repeats=5,
    # random_state=1). The standard error is pROC's for the score fitted to everybody.
    Row(
        "combination",
        CYTOLOGY,
        {"marker": ["mean radius", "mean texture", "mean smoothness"], "status": "diagnosis"},
        {"auc_logistic": same_family(0.9818, standard_error=0.0042)},
    ),
    # timeROC: timeROC(time, died, bili, cause = 1, times = c(365, 1825, 3650), iid = TRUE). The
    # limits are Wald's from its influence functions, mat_iid_rep_1. It multiplies their variance by
    # n / (n - 1) for all subjects; here that is done for the cases (at Kish's effective size) and
    # the rest apart, as in DeLong's. Its own standard errors are therefore up to 1.4% smaller.
    Row(
        "time-dependent",
        CIRRHOSIS,
        {**BILIRUBIN, **CLASSICAL, "time": "time", "at": "365,1825,3650"},
        {
            "auc[time=365]": same(0.822981, 0.750555, 0.895407),
            "auc[time=1825]": same(0.862284, 0.820058, 0.904511),
            "auc[time=3650]": same(0.810871, 0.740126, 0.881616),
        },
    ),
    # bcROCsurface: vus_mar("full", -albumin, stages 2, 3 and 4), with its ci_norm
    Row(
        "surface",
        CIRRHOSIS,
        {**ALBUMIN, **CLASSICAL, "status": "stage", "order": "2,3,4"},
        {"vus": same(0.283187, 0.228080, 0.338293)},
    ),
    # scikit-learn: average_precision_score(malignant, radius)
    Row(
        "precision-recall",
        CYTOLOGY,
        {"marker": "mean radius", "status": "diagnosis"},
        {"average_precision": same(0.922925)},
    ),
    # dcurves: dca(data, "died", ["risk"], thresholds=[0.1, 0.3, 0.5]), where the risks are those of
    # statsmodels' Logit on norm.ppf((rankdata(bili) - 0.5) / 418)
    Row(
        "decision-curve",
        CIRRHOSIS,
        BILIRUBIN,
        {
            "net_benefit[threshold=0.1]": same(0.318448),
            "net_benefit[threshold=0.3]": same(0.207450),
            "net_benefit[threshold=0.5]": same(0.110048),
        },
    ),
    # R: anova of glm(died ~ age + sex, binomial) and the same with bili; exp(coef()).
    Row(
        "added-value",
        CIRRHOSIS,
        {"base": ["age", "sex"], **BILIRUBIN},
        {"likelihood_ratio": same(92.105604), "odds_ratio[bili]": same(1.392108)},
    ),
    # The larger of those models, with Hmisc's somers2.
    Row(
        "risk-score",
        CIRRHOSIS,
        {"marker": ["age", "sex", "bili"], "status": "died"},
        {"apparent_auc": same(0.814788), "apparent_brier": same(0.171750)},
    ),
    # R: glm(died ~ offset(qlogis(risk)), binomial), and the same with a slope.
    Row(
        "calibration",
        CIRRHOSIS._replace(computed=("risk", "1 / (1 + exp(1 - 0.9 * log(bili)))")),
        {"marker": "risk", "status": "died"},
        {"intercept": same(-0.039033), "slope": same(1.286569), "brier": same(0.181425)},
    ),
    # pROC: power.roc.test(auc = 0.7, power = 0.8, kappa = 2) asks for 22.97 cases and 45.93
    # controls, which are rounded up. The power is that of power.roc.test for the whole numbers.
    Row(
        "sample-size",
        None,
        {"auc": 0.7, "null_auc": 0.5, "power": 0.8, "ratio": 2},
        {"cases": same(23), "controls": same(46), "power": same(0.800599)},
    ),
]


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row.analysis)
def test_against_an_outside_value(row):
    table = row.data.table() if row.data else None
    estimates = ANALYSES[row.analysis].job(table, row.options).run().estimates
    for name, expected in row.expected.items():
        assert list(numbers(estimates[name])[: len(expected)]) == expected, name


def test_no_gold_standard_with_half_of_the_status_hidden():
    """Each half is verified in turn, since either alone is far from the whole by chance.

    The odd rows have an empirical AUC of 0.964 and the even ones 0.911. Together they hold every
    status, so those errors cancel in the mean.
    """
    frame = pd.read_csv(FOLDER / "examples" / CYTOLOGY.file)
    options = {"marker": "mean radius", "verified": "known"}
    areas = []
    for half in (0, 1):
        known = frame["diagnosis"].where(frame.index % 2 == half)
        table = Table("cytology", frame.assign(known=known))
        result = ANALYSES["no-gold-standard"].job(table, options).run()
        areas.append(result.estimates["auc"].estimate)
    assert [sum(areas) / 2] == consistent(RADIUS_AUC[0], standard_error=0.0105)


def test_every_analysis_has_a_row():
    assert {row.analysis for row in ROWS if row.expected} == set(ANALYSES)
