"""Given risks, moved so that they agree with these subjects."""

import numpy as np

from rocdesk.analyses.prediction.calibration.options import Options, Risks
from rocdesk.data.text.formula_syntax import quoted
from rocdesk.models.prediction import calibration, logistic
from rocdesk.models.prediction.calibration import Calibration
from rocdesk.results.formats import general
from rocdesk.results.tree import Block, NewColumn, Note, Section

_DIGITS = 5


def _formula(name: str, intercept: float, slope: float | None, is_timed: bool) -> str:
    """As a computed column takes it."""
    risk = quoted(name)
    score = f"log(-log(1 - {risk}))" if is_timed else f"log({risk} / (1 - {risk}))"
    times = "+ " if slope is None else f"{'+-'[slope < 0]} {general(abs(slope), _DIGITS)} * "
    line = f"{general(intercept, _DIGITS)} {times}{score}"
    return f"1 - exp(-exp({line}))" if is_timed else f"1 / (1 + exp(-({line})))"


def recalibration(
    risks: Risks, found: Calibration, options: Options
) -> tuple[Section, dict[str, str]]:
    """Also the formulas, by name."""
    is_timed = bool(options.time)
    lines: dict[str, tuple[float, float | None]] = {
        "level": (found.estimates["intercept"].estimate or 0, None)
    }
    if found.line:
        lines["level and slope"] = found.line
    formulas = {name: _formula(risks.name, *line, is_timed) for name, line in lines.items()}
    blocks: list[Block] = [
        Note(f"With the {name} corrected: {text}") for name, text in formulas.items()
    ]
    blocks.append(
        Note(
            "With a positive slope, recalibration leaves the AUC as it is. It is "
            "fitted to these subjects, and needs a validation of its own."
        )
    )
    if risks.everyone and found.line:
        rows, values = risks.everyone
        inner = calibration.held_inside(risks.values)
        values = np.where(values == 0, inner.min(), np.where(values == 1, inner.max(), values))
        new = (
            calibration.from_hazard_scale(
                found.line[0] + found.line[1] * calibration.to_hazard_scale(values)
            )
            if is_timed
            else logistic.risks(found.line[0] + found.line[1] * logistic.log_odds(values))
        )
        blocks.append(
            NewColumn("Save the risk with both corrected", "recalibrated_risk", rows, new)
        )
    return Section("Recalibration", blocks), formulas
