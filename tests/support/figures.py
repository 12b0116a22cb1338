"""Figures that between them hold every kind of mark."""

import numpy as np

from rocdesk.results.figures import (
    GUIDE,
    Axis,
    Band,
    Bars,
    Facets,
    Figure,
    Handle,
    Line,
    Points,
    Rug,
    Text,
)

AWKWARD = "_<b>α</b> $x^2$ #1 é & \\frac{ --"


def roc(labels=("first", "second"), points=101):
    x = np.linspace(0, 1, points)
    marks = [Line(x[[0, -1]], x[[0, -1]], style=GUIDE, thin=True)]
    for style, label in enumerate(labels):
        y = x ** (0.3 + 0.1 * style)
        marks += [Band(x, y**1.3, y**0.7, style), Line(x, y, label, style)]
    axes = Axis("1 − specificity", (0, 1)), Axis("Sensitivity", (0, 1))
    return Figure("roc", "ROC curve", *axes, marks, "Two curves.", square=True)


def density(label="Marker"):
    edges, x = np.logspace(-1, 2, 16), np.logspace(-1, 2, 80)
    y = np.exp(-((np.log10(x) - 0.5) ** 2) * 2)
    marks = [Bars(edges, y[2:77:5]), Band(x, 0.8 * y, 1.2 * y), Line(x, y, label), Rug(x[10:70:3])]
    return Figure("density", label, Axis(label, (0.1, 100), log=True), Axis("Density"), marks)


def scatter(count=200):
    random = np.random.default_rng(1)
    marks = [Points(*random.normal(i, 1, (2, count)), f"Group {i}", i) for i in range(2)]
    marks += [Handle("at", 0, np.ones(1)), Handle("at", 0, np.zeros(1), np.zeros(1))]
    return Figure("scatter", "Scatter", Axis("Age"), Axis("Marker"), marks)


def forest(names=("A", "A rather long name for a marker in a plot")):
    marks = [Line(np.array([0.6, 0.9]), np.full(2, float(i))) for i in range(len(names))]
    marks.append(Points(np.full(len(names), 0.75), np.arange(len(names)) * 1.0, large=True))
    rows = Axis("", (-0.5, len(names) - 0.5), categories=names)
    return Figure("forest", "Areas", Axis("AUC", (0.5, 1)), rows, marks)


def surface():
    u, v = (each.reshape(-1, 1) / 10 for each in np.meshgrid(np.arange(10), np.arange(10)))
    u, v = u + np.array([0, 0.1, 0.1, 0]), v + np.array([0, 0, 0.1, 0.1])
    marks = [Facets(u - v, (u + v) / 2 - u * v / 3, u[:, 0]), Text(0.6, 0.15, "<b>Class</b>", 35)]
    axes = Axis("", (-1.1, 1.1), hidden=True), Axis("", (-0.2, 1.2), hidden=True)
    return Figure("surface", "Surface", *axes, marks, square=True)


def every_kind():
    return [roc(), density(), scatter(), forest(), surface()]
