"""Coverage at a horizon: two markers compared, the C index, cut-offs, calibration and net benefit.

python -m benchmarks.coverage.horizons [DATA SETS A ROW]

Times follow Fine and Gray's model, so each subject's true risk is known. Other true values come
from 400,000 subjects who are not censored; Harrell's C, which depends on censoring, from as many
who are.
"""

import sys
from collections import defaultdict

import numpy as np
import pandas as pd

from rocdesk.analyses.registry import ANALYSES
from rocdesk.data.table.table import Table
from rocdesk.results.figures import Band, Figure

HORIZON, THRESHOLD, MANY = 1.0, 0.3, 400_000
# Subjects, the share whose first event is of the wanted kind, and the rate of censoring.
ROWS = [(100, 1.0, 0.4), (300, 1.0, 0.4), (300, 0.5, 0.8), (1000, 0.15, 0.4)]


def risk_at(time, share, scores):
    return 1 - (1 - share * (1 - np.exp(-0.5 * time))) ** np.exp(scores)


def study(size, share, censoring, rng):
    first, noise, chance = *rng.normal(size=(2, size)), rng.random(size)
    has_event = chance < risk_at(np.inf, share, first)
    with np.errstate(invalid="ignore", divide="ignore"):
        own = -2 * np.log1p(-(1 - (1 - chance) ** np.exp(-first)) / share)
    times = np.where(has_event, np.minimum(own, 1000), rng.exponential(2, size))
    lost = rng.exponential(1 / censoring, size) if censoring else np.full(size, np.inf)
    second = 0.7 * first + 0.51**0.5 * noise
    columns = {"a": first, "b": second, "time": np.minimum(times, lost)}
    columns["status"] = np.where(lost < times, 0, 2 - has_event)
    risks = {
        f"risk_{name}": risk_at(HORIZON, share, x) for name, x in (("a", first), ("b", second))
    }
    return pd.DataFrame(columns | risks)


def run(name, frame, **values):
    values |= {"time": "time", "status": "status", "positive": "1", "at": HORIZON}
    values |= {"competing": "2"} if (frame.status == 2).any() else {}
    return ANALYSES[name].job(Table("simulated", frame), values).run()


def band_of(result, key):
    blocks = (x for section in result.sections for x in section.blocks if isinstance(x, Figure))
    return next(mark for x in blocks if x.key == key for mark in x.marks if isinstance(mark, Band))


class Truth:
    def __init__(self, share, censoring, rng):
        self.frame = frame = study(MANY, share, 0, rng)
        self.ill = (frame.status == 1) & (frame.time <= HORIZON)
        events = frame[frame.status == 1].sort_values("time")
        self.times, count = events.time.to_numpy(), np.arange(1, len(events) + 1)
        self.areas = {
            x: (np.cumsum(frame[x].rank()[events.index].to_numpy()) - count * (count + 1) / 2)
            / (count * np.maximum(MANY - count, 1))
            for x in "ab"
        }
        both = {"marker": ["a", "b"], "censoring": "pooled"}
        uncensored = run("time-dependent", frame, **both).estimates
        censored = run("time-dependent", study(MANY, share, censoring, rng), **both).estimates
        self.values = {x: uncensored[x].estimate for x in ("c_uno[a]", "c_uno_difference[a,b]")}
        self.values["c_harrell[a]"] = censored["c_harrell[a]"].estimate
        self.values["auc_difference[time=1]"] = self.area("a", HORIZON) - self.area("b", HORIZON)
        self.values |= {"intercept": 0, "slope": 1, "observed_expected": 1}
        self.values["brier"] = ((self.ill - frame.risk_a) ** 2).mean()
        worth = self.ill - ~self.ill * THRESHOLD / (1 - THRESHOLD)
        own, other = ((worth * (frame[x] >= THRESHOLD)).mean() for x in ("risk_a", "risk_b"))
        self.values["net_benefit[threshold=0.3]"] = own
        self.values["net_benefit_difference[threshold=0.3]"] = own - other

    def area(self, marker, times):
        return np.interp(times, self.times, self.areas[marker])

    def given(self, cutoff):
        positive = self.frame.a >= cutoff
        return self.values | {
            "auc_integrated[a]": self.areas["a"][self.times <= HORIZON].mean(),
            "sensitivity_corrected[a]": positive[self.ill].mean(),
            "specificity_corrected[a]": 1 - positive[~self.ill].mean(),
        }


def row(size, share, censoring, sets):
    rng = np.random.default_rng([size, int(100 * share)])
    truth, hits = Truth(share, censoring, rng), defaultdict(list)
    for _ in range(sets):
        frame = study(size, share, censoring, rng)
        timed = run("time-dependent", frame, marker=["a", "b"])
        risks = run("calibration", frame, marker="risk_a")
        decided = run(
            "decision-curve", frame, marker=["risk_a", "risk_b"], risk="given", threshold=THRESHOLD
        )
        found, band = (
            {**timed.estimates, **risks.estimates, **decided.estimates},
            band_of(timed, "difference-over-time"),
        )
        for name, value in truth.given(found["cutoff[a]"].estimate).items():
            hits[name].append(found[name].lower <= value <= found[name].upper)
        gaps, curve = (
            truth.area("a", band.x) - truth.area("b", band.x),
            band_of(risks, "calibration"),
        )
        hits["simultaneous band"].append(((band.lower <= gaps) & (gaps <= band.upper)).all())
        hits["calibration band"].append(
            np.mean((curve.lower <= curve.x) & (curve.x <= curve.upper))
        )
    return {"events by the horizon": truth.ill.mean()} | {
        name: np.mean(x) for name, x in hits.items()
    }


if __name__ == "__main__":
    rows = [row(*each, int(sys.argv[1]) if sys.argv[1:] else 400) for each in ROWS]
    print(f"| | {' | '.join(map(str, ROWS))} |")
    for measure in rows[0]:
        print(f"| {measure} | {' | '.join(f'{each[measure]:.3f}' for each in rows)} |")
