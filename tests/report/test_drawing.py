"""Figure files, read back as XML, as pixels, or by their own headers."""

import errno
import io
import os
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from rocdesk.errors import InputError
from rocdesk.report.figures import drawing, fonts, thinning
from rocdesk.results import palette
from rocdesk.results.editing import edited
from rocdesk.results.figures import Axis, Band, Figure, Line, Panels, Points, Rug
from tests.support import figures

ALL = Panels("All", figures.every_kind(), 3)
POINTS_PER_MM = 72 / 25.4


def pixels(figure, width=85, **how):
    return np.array(Image.open(io.BytesIO(drawing.render(figure, "png", width, 200, **how))))


def glyphs(figure):
    """The number of characters that each line of text is drawn with, by matplotlib's comments."""
    svg = drawing.render(figure, "svg", 175).decode()
    ElementTree.fromstring(svg)
    return [part.count("<use") for part in re.findall(r"<!--.*?-->(.*?)</g>", svg, re.S)], svg


def test_every_format_has_the_size_asked_for():
    size = np.array([175, drawing.height_mm(ALL, 175)])
    patterns = {
        "pdf": rb"/MediaBox \[ 0 0 (\S+) (\S+)",
        "svg": rb'width="(\S+)pt" height="(\S+)pt"',
        "eps": rb"HiResBoundingBox: \S+ \S+ (\S+) (\S+)",
    }
    for format, pattern in patterns.items():
        found = re.search(pattern, drawing.render(ALL, format, 175)).groups()
        assert list(map(float, found)) == pytest.approx(size * POINTS_PER_MM, abs=1e-3)
    for format in drawing.PIXEL_FORMATS:
        picture = Image.open(io.BytesIO(drawing.render(ALL, format, 175, 150, tall_mm=120)))
        assert (picture.format, picture.mode) == (format.upper(), "RGB")
        assert picture.size == (1033, 709)  # 175 and 120 mm at 150 dpi
        assert list(map(float, picture.info["dpi"])) == pytest.approx([150, 150], abs=0.02)


@pytest.mark.parametrize("tall_mm", [None, 60, 120])
def test_a_roc_plot_is_square_at_any_size(tall_mm):
    ends = np.array([0.0, 1.0])
    filled = replace(figures.roc(), marks=[Band(ends, 0 * ends, 0 * ends + 1)])
    picture = pixels(filled, tall_mm=tall_mm).astype(int)
    rows, columns = np.nonzero(picture[..., 2] - picture[..., 0] > 20)
    assert np.ptp(rows) > 200 and abs(np.ptp(rows) - np.ptp(columns)) <= 1


def test_a_point_lands_where_its_axes_say():
    ends, one = np.array([1.0, 100.0]), np.ones(2)
    marks = [Band(ends, 0 * one, 4 * one), Points(np.array([10.0]), one[:1], style=1, large=True)]
    picture = pixels(Figure("", "", Axis("", (1, 100), True), Axis("", (0, 4)), marks)).astype(int)
    blue = picture[..., 2] - picture[..., 0]
    (rows, columns), (row, column) = np.nonzero(blue > 20), np.mean(np.nonzero(blue < -150), 1)
    assert (column - columns.min()) / np.ptp(columns) == pytest.approx(0.5, abs=0.005)
    assert (rows.max() - row) / np.ptp(rows) == pytest.approx(0.25, abs=0.005)


def test_a_dot_at_the_end_of_an_axis_is_whole_and_one_beyond_it_is_left_out():
    def ink(*x):
        dots = Points(np.array(x), np.full(len(x), 0.5), style=1, large=True)
        picture = pixels(Figure("", "", Axis("", (0, 1)), Axis("", (0, 1)), [dots])).astype(int)
        return np.sum(picture[..., 0] - picture[..., 2] > 100)

    assert ink(0.5) > 100 and ink(1.0, 1.02) == pytest.approx(ink(0.5), rel=0.03)


def test_text_is_drawn_as_typed():
    counts, _ = glyphs(figures.density(figures.AWKWARD))
    assert counts.count(len(figures.AWKWARD)) == 3  # title, axis and legend
    assert "a b c" in glyphs(figures.density("a\tb\x00c"))[1]


@pytest.mark.parametrize("format", drawing.FORMATS)
def test_chinese_finds_a_font(format):
    if drawing.undrawable(["血清"]):
        pytest.skip("no installed font has Chinese characters")
    # matplotlib warns of a missing glyph, and a warning fails the test.
    first, second = (drawing.render(figures.density(t), format, 85, 100) for t in ("血", "清"))
    assert first != second


def test_long_text_is_wrapped_and_nothing_touches_the_edge():
    long = "A label that goes on and on about the marker, " * 2 + "W" * 40
    for figure in (
        figures.density(long),
        figures.roc((long, "b")),
        figures.forest([long, "b"]),
        ALL,
    ):
        picture = pixels(figure, drawing.usual_width_mm(figure))
        assert (picture[[0, -1]] == 255).all() and (picture[:, [0, -1]] == 255).all()


def test_greyscale_has_no_colour_and_per_cent_changes_the_numbers():
    grey = replace(ALL, figures=[edited(each, {"greyscale": True}) for each in ALL.figures])
    assert not np.ptp(pixels(grey, 175), axis=2).any()
    _, svg = glyphs(edited(figures.roc(), {"x_percent": True}))
    assert "<!-- 100 -->" in svg and svg.count("<!-- 1.0 -->") == 1


def test_panels_share_a_legend_and_say_whose_it_is():
    panels = [figures.roc(), figures.roc(["other"]), figures.roc()]
    _, svg = glyphs(Panels("", panels, 3))
    assert [svg.count(f"<!-- {text} -->") for text in ("first", "other", "(a, c)")] == [1, 1, 1]
    panels[2] = edited(panels[2], {"colours": {"first": "#ff0000"}})
    assert glyphs(Panels("", panels, 3))[1].count("<!-- first -->") == 2


def test_eps_tints_bands_and_their_overlap_as_transparency_would():
    eps = drawing.render(figures.roc(), "eps", 85).decode()
    used = np.array(re.findall(r"(\S+) (\S+) (\S+) setrgbcolor", eps), float)
    blue, orange = np.array([0, 114, 178]) / 255, np.array([213, 94, 0]) / 255
    for tint in (0.8 + 0.2 * blue, 0.8 + 0.2 * orange, 0.8 * (0.8 + 0.2 * blue) + 0.2 * orange):
        assert np.abs(used - tint).max(axis=1).min() < 0.005


@pytest.mark.parametrize("format", drawing.VECTOR_FORMATS)
def test_a_million_rows_stay_under_a_megabyte(format):
    random = np.random.default_rng(0)
    x, noise = np.sort(random.random(10**6)), random.normal(size=10**6)
    marks = [Band(x, x**2, x**0.5), Line(x, noise, thin=True), Points(x, noise[::-1]), Rug(x)]
    assert len(drawing.render(Figure("", "", Axis("x"), Axis("y"), marks), format, 175)) < 10**6


def test_thinning_keeps_extremes_gaps_and_shape():
    x = np.linspace(0, 1, 100_000)
    y = np.sqrt(x) * 0.9
    kept = thinning.of_line(x, y, 5000)
    assert kept.size <= 5000 and np.abs(np.interp(x, x[kept], y[kept]) - y)[50:].max() < 1e-3
    y[[40_001, 60_001]] = 1, np.nan
    assert {0, 40_001, 60_001, 99_999} <= set(thinning.of_line(x, y, 5000))
    assert 40_001 in thinning.of_points(x, y, 500)


def test_threads_draw_what_one_would():
    each = figures.every_kind()
    alone = [drawing.render(figure, "pdf", 85) for figure in each]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda figure: drawing.render(figure, "pdf", 85), each)) == alone


@pytest.mark.parametrize("label", ["β-hCG", "β 血清"])
def test_no_file_has_a_type_3_font(label, tmp_path):
    drawing.save(figures.density(label), path := tmp_path / "figure.PDF", 85)
    assert b"/FontFile2" in path.read_bytes() and b"/Type3" not in path.read_bytes()
    assert b"/FontType" not in drawing.render(figures.density(label), "eps", 85)


def test_a_font_installed_after_matplotlib_listed_them_is_found(monkeypatch):
    bundled = Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSerif.ttf")
    manager = fonts.fontManager
    monkeypatch.setattr(
        manager, "ttflist", [f for f in manager.ttflist if f.name != "DejaVu Serif"]
    )
    monkeypatch.setattr(fonts, "findSystemFonts", lambda: [str(bundled), __file__])
    assert "DejaVu Serif" in fonts._files.__wrapped__()


def test_a_failed_save_says_why_and_leaves_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (path := tmp_path / "figure.tif").write_bytes(b"old")
    with pytest.raises(InputError, match="million pixels"):
        drawing.save(figures.roc(), path, 600, 2400)
    with pytest.raises(InputError, match="no room"):
        drawing.save(ALL, path, 30)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="no space left"):
        drawing.save(figures.roc(), path, 85)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


_END = st.floats(-1e149, 1e149) | st.sampled_from([0.5, 0.5 + 1e-16, 1e-300, 1 - 1e-15])
_EDITS = st.fixed_dictionaries(
    {},
    optional={
        **dict.fromkeys(("title", "x", "y", "font"), st.text("a $\\{_\n\té%(", max_size=30)),
        **dict.fromkeys(("x_from", "x_to", "y_from", "y_to"), _END),
        **dict.fromkeys(("x_percent", "y_percent", "bands", "greyscale"), st.booleans()),
        "legend": st.sampled_from(palette.LEGENDS),
        "shown": st.fixed_dictionaries({"#0": st.booleans(), "Marker": st.booleans()}),
    },
)


@given(st.sampled_from(ALL.figures), _EDITS, st.sampled_from(drawing.FORMATS))
def test_any_edits_can_be_drawn(figure, edits, format):
    assert len(drawing.render(edited(figure, edits), format, 175, 72)) > 500
