"""A figure as a file of an exact size. Any thread may call; matplotlib loads on first use."""

import threading
from collections.abc import Callable, Iterable
from pathlib import Path

from rocdesk import atomic
from rocdesk.errors import InputError
from rocdesk.report.file_names import ending
from rocdesk.results.figures import Figure, Panels
from rocdesk.results.user_text import font_notice

VECTOR_FORMATS, PIXEL_FORMATS = ("pdf", "svg", "eps"), ("png", "tiff")
FORMATS = VECTOR_FORMATS + PIXEL_FORMATS
MM_PER_INCH = 25.4
ONE_COLUMN_MM, TWO_COLUMNS_MM = 85.0, 175.0
_MOST_PIXELS = 150e6

# matplotlib's settings and open fonts are shared by all threads.
_LOCK = threading.Lock()


def has_columns(figure: Figure | Panels) -> bool:
    return isinstance(figure, Panels) and min(figure.columns, len(figure.figures)) > 1


def usual_width_mm(figure: Figure | Panels) -> float:
    return TWO_COLUMNS_MM if has_columns(figure) else ONE_COLUMN_MM


def texts(figure: Figure | Panels, titled: bool = True) -> list[str]:
    """What `render` writes, but for numbers."""
    written = [figure.title] if titled else []
    if isinstance(figure, Figure):
        return written + figure.texts
    return written + [text for panel in figure.figures for text in texts(panel)]


def undrawable(written: Iterable[str]) -> list[str]:
    """The characters that no installed font has."""
    characters = sorted(set().union(*written))
    with _LOCK:
        from rocdesk.report.figures import fonts

        return [each for each in characters if fonts.is_undrawable(each)]


def notice(written: Iterable[str]) -> str:
    """What the user must be told of the characters that a file could not show, if any."""
    return font_notice(undrawable(written), "Figures and PDF pages show the codes in their place.")


def height_mm(figure: Figure | Panels, width_mm: float, titled: bool = True) -> float:
    """The height that `render` gives, unless it is told another."""
    with _LOCK:
        from rocdesk.report.figures import layout

        return layout.lay_out(figure, _points(width_mm), titled).height / _points(1)


def render(
    figure: Figure | Panels,
    format: str,
    width_mm: float,
    dpi: int = 300,
    titled: bool = True,
    tall_mm: float | None = None,
) -> bytes:
    """The caption is never drawn. Panels keep their own titles when not `titled`."""
    if format not in FORMATS:
        raise InputError(f"A figure can be saved as {', '.join(FORMATS)}, but not as {format}.")
    with _LOCK:
        from rocdesk.report.figures import layout, painter

        page = layout.lay_out(figure, _points(width_mm), titled, _points(tall_mm or 0))
        if format in PIXEL_FORMATS and page.width * page.height * (dpi / 72) ** 2 > _MOST_PIXELS:
            raise InputError(
                f"The picture would have over {_MOST_PIXELS / 1e6:.0f} million pixels. "
                "Choose a smaller size or resolution, or a vector format."
            )
        resolution = dpi if format in PIXEL_FORMATS else None
        return painter.paint(page, format, resolution)


def save(
    figure: Figure | Panels,
    path: Path,
    width_mm: float,
    dpi: int = 300,
    titled: bool = True,
    tall_mm: float | None = None,
    last_check: Callable[[], None] = lambda: None,
) -> None:
    """In the format that the name ends in. A failure leaves any earlier file whole."""
    format = "tiff" if path.suffix.lower() == ".tif" else ending(path, FORMATS)
    content = render(figure, format, width_mm, dpi, titled, tall_mm)
    with atomic.replacing(path, last_check=last_check) as stream:
        stream.write(content)


def _points(mm: float) -> float:
    return mm * 72 / MM_PER_INCH
