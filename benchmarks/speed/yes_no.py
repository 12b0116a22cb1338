"""Latent classes beside JAGS, and the corrected surface beside bcROCsurface.

python -m benchmarks.speed.yes_no
"""

import subprocess
import tempfile
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.coverage.yes_no import marker_study, study
from benchmarks.speed.timing import SEGFR, report, time_ours, time_r
from rocdesk.data.table.table import Table
from rocdesk.models.latent.classes.design import all_patterns

# On the counts of the patterns, which is much faster for JAGS than a class for each subject.
JAGS = """
suppressMessages(library(rjags)); a <- commandArgs(TRUE)
d <- as.matrix(read.csv(a[1])); x <- d[, -ncol(d)]; n <- d[, ncol(d)]; k <- ncol(x)
model <- "model { p ~ dbeta(1, 1)
  for (j in 1:k) { se[j] ~ dbeta(s[j, 1], s[j, 2])
    sp[j] ~ dbeta(s[k + j, 1], s[k + j, 2]) }
  for (i in 1:length(n)) {
    for (j in 1:k) { u[i, j] <- ifelse(x[i, j], se[j], 1 - se[j])
      v[i, j] <- ifelse(x[i, j], 1 - sp[j], sp[j]) }
    q[i] <- p * prod(u[i, ]) + (1 - p) * prod(v[i, ]) }
  n ~ dmulti(q, total) }"
s <- matrix(as.numeric(a[-1]), ncol = 2, byrow = TRUE)
data <- list(x = x, n = n, k = k, total = sum(n), s = s)
start <- list(p = 0.4, se = rep(0.8, k), sp = rep(0.8, k))
seconds <- system.time({
  fit <- jags.model(textConnection(model), data, start, n.chains = 4, n.adapt = 500, quiet = TRUE)
  draws <- coda.samples(fit, c("p", "se", "sp"), 10000, progress.bar = "none")
})[["elapsed"]]
cat(min(effectiveSize(draws)) / seconds)
"""
SURFACE = (
    "{x <- pre_data(d$D, d$CA125, plot = FALSE); f <- x$dise; "
    "rho <- rho_mlogit(f ~ CA125 + CA153 + Age, data = d, trace = FALSE); "
    "pi <- psglm(V ~ CA125 + CA153 + Age, data = d, trace = FALSE); "
    'vus_mar("spe", d$CA125, x$dise_vec, d$V, rho, pi, boot = TRUE, n_boot = 250, trace = FALSE)}'
)


def latent(job, frame, shapes=None):
    """The slowest parameter's effective draws a second. `shapes` are by rate and then by test."""
    names, values = list(frame), {}
    for rate, own in (shapes or {}).items():
        values[f"{rate}_beta"] = [f"{x}={a} {b}" for x, (a, b) in zip(names, own, strict=True)]
    ours = []
    for draws in ({}, {"draws": 40_000}):  # the default, and as many as JAGS makes
        table = Table(job, frame)
        seconds, result = time_ours("latent-class", table, marker=names, **values, **draws)
        ours.append((min(each.ess for each in result.estimates.values()) / seconds, seconds))
    patterns = pd.DataFrame(all_patterns(len(names)))
    cells = np.ravel_multi_index(frame.to_numpy().T, [2] * len(names))
    patterns["n"] = np.bincount(cells, minlength=len(patterns))
    priors = np.ravel(list(shapes.values())) if shapes else [0.5] * 4 * len(names)
    with tempfile.TemporaryDirectory() as folder:
        patterns.to_csv(path := Path(folder) / "counts.csv", index=False)
        (script := Path(folder) / "model.R").write_text(JAGS)
        command = ["Rscript", script, path, *map(str, priors)]
        peer = subprocess.run(command, capture_output=True, text=True).stdout
    theirs = float(peer or "nan")
    cells = (f"{rate:,.0f} ({seconds:.2f} s) | {rate / theirs:.1f}×" for rate, seconds in ours)
    print(f"| {job} | {theirs:,.0f} | {' | '.join(cells)} |", flush=True)


def counted(name):
    frame = pd.read_csv(SEGFR.with_name(f"{name}_latent.csv"))
    return frame.loc[frame.index.repeat(frame.pop("freq"))].reset_index(drop=True)


def growth():
    for size in (500, 5000, 50_000, 500_000):
        rng = np.random.default_rng(size)
        frame = marker_study((0, 1.5), size, True, "threshold", rng)
        table = Table("simulated", frame.assign(age=rng.integers(30, 80, len(frame))))
        for covariates in ([], ["age"])[: 1 + (size < 500_000)]:
            values = {"marker": "a", "status": "status", "verification_covariate": covariates}
            seconds = time_ours("accuracy", table, 1, **values)[0]
            tracemalloc.start()
            time_ours("accuracy", table, 1, **values)
            peak = tracemalloc.get_traced_memory()[1] / 1e6
            tracemalloc.stop()
            print(f"{len(frame):,} rows, {covariates}: {seconds:.3g} s, {peak:.0f} MB", flush=True)


if __name__ == "__main__":
    if (ovarian := SEGFR.with_name("eoc_3class.csv")).exists():
        beliefs = {"sensitivity": [(4.44, 13.31), (21.96, 5.49)]}
        latent(
            "Strongyloides",
            counted("strongyloides"),
            beliefs | {"specificity": [(71.25, 3.75), (4.1, 1.76)]},
        )
        latent("Myocardial infarction", counted("myocardial"))
        latent("Dentists", counted("dentistry"))
        given = {"marker": "CA125", "status": "D", "verification_covariate": ["CA153", "Age"]}
        report(
            "Doubly robust surface, 250 replicates",
            time_ours("surface", Table("ovarian", pd.read_csv(ovarian)), draws=250, **given)[0],
            time_r("bcROCsurface", SURFACE, ovarian, 1),
        )
    simulated = study([0.9, 0.7, 0.8], [0.85, 0.95, 0.9], 0, 6000, 14_000, np.random.default_rng(1))
    latent("Three tests, 20,000 subjects", simulated.drop(columns="status"))
    growth()
