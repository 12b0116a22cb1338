"""The headings, the table's note and the paragraphs of `describe`."""

from collections.abc import Sequence

from rocdesk.analyses.describe.entries import Entry
from rocdesk.analyses.describe.options import Options
from rocdesk.analyses.framework import writeup
from rocdesk.data.samples.characteristics import Categorical, Characteristics
from rocdesk.data.text.lists import series
from rocdesk.data.text.numbers import category_key, plain_number
from rocdesk.models.descriptive.differences import LEAST_EXPECTED
from rocdesk.models.descriptive.fisher import SIMULATED_TABLES
from rocdesk.results import formats, vocabulary

_MEDIAN, _MEAN, _COUNT = "median (IQR)", "mean (SD)", "n (%)"
_TESTS = {
    "mann-whitney": "the Mann–Whitney test",
    "welch": "Welch's t test",
    "pearson": "Pearson's χ² test",
    "fisher": "Fisher's exact test",
    "fisher-simulated": f"Fisher's test with {SIMULATED_TABLES:,} simulated tables",
}
# Like a number, each of these says nothing at the head of a column.
_BARE_ANSWERS = {"yes", "no", "y", "n", "true", "false"}
_MOST_NAMED = 3


def title(sample: Characteristics) -> str:
    return f"Characteristics of the subjects, by {vocabulary.label(sample.status.column)}"


def group_names(sample: Characteristics) -> list[str]:
    """The user's names for controls and cases, or else their status: "Poor", or "died: yes"."""
    words, coding, names = vocabulary.current(), sample.status.coding, []
    for own, values in ((words.controls, coding.controls), (words.cases, coding.cases)):
        name = series(values, "or")
        if all(plain_number(x) is not None or category_key(x) in _BARE_ANSWERS for x in values):
            name = f"{vocabulary.label(sample.status.column)}: {name}"
        names.append(own or name)
    return names


def summary_name(entry: Entry) -> str:
    if not entry.summaries:
        return _COUNT
    return _MEAN if entry.takes_mean else _MEDIAN


def _summaries_used(entries: Sequence[Entry]) -> list[str]:
    used = set(map(summary_name, entries))
    return [name for name in (_MEDIAN, _MEAN, _COUNT) if name in used]


def _levels(entry: Entry) -> int:
    return len(entry.variable.levels) if isinstance(entry.variable, Categorical) else 0


def _by_test(entries: Sequence[Entry]) -> dict[str, list[Entry]]:
    found = {name: [x for x in entries if x.test and x.test.name == name] for name in _TESTS}
    return {name: own for name, own in found.items() if own}


def _tests_note(entries: Sequence[Entry]) -> str:
    """The reader can tell each row's test. Only Fisher's needs its variables named."""
    tests = _by_test(entries)
    has_fisher = any(name.startswith("fisher") for name in tests)
    has_both = "mann-whitney" in tests and "welch" in tests
    rows = {
        "mann-whitney": "variables given as medians" if has_both else "continuous variables",
        "welch": "those given as means" if has_both else "continuous variables",
        "pearson": "other categorical variables" if has_fisher else "categorical variables",
    }
    clauses = [
        f"{_TESTS[name]} for {rows.get(name) or series(x.label for x in tests[name])}"
        for name in sorted(tests, key=lambda name: name == "pearson")
    ]
    if len(tests) == 1:
        clauses = [_TESTS[name] for name in tests]
    return f"The p values are from {series(clauses)}." if tests else ""


def _differences_note(sample: Characteristics, entries: Sequence[Entry]) -> str:
    controls, cases = group_names(sample)
    levels = {_levels(entry) for entry in entries if entry.is_compared}
    signed = [
        words for n, words in ((0, "mean"), (2, "share of the second category")) if n in levels
    ]
    return writeup.paragraph(
        signed
        and f"A positive standardised difference means a higher {series(signed, 'or')} under "
        f"“{cases}” than under “{controls}”.",
        max(levels, default=0) > 2 and "With three or more categories, the difference has no sign.",
    )


def table_note(sample: Characteristics, entries: Sequence[Entry], options: Options) -> str:
    used = _summaries_used(entries)
    meanings = {_MEDIAN: "IQR, interquartile range", _MEAN: "SD, standard deviation"}
    abbreviations = "; ".join(meanings[name] for name in used if name in meanings)
    return writeup.paragraph(
        f"Values are {series(used, 'or')}.",
        any(_levels(entry) and entry.missing[0] for entry in entries)
        and "Percentages are of those with a value.",
        options.comparison == "tests" and _tests_note(entries),
        options.comparison == "standardised" and _differences_note(sample, entries),
        options.comparison != "none"
        and not all(entry.is_compared for entry in entries)
        and "A dash marks a comparison that the data do not allow.",
        abbreviations and f"{abbreviations}.",
    )


def _summaries_sentence(entries: Sequence[Entry]) -> str:
    used = _summaries_used(entries)
    ways = {
        _MEDIAN: "the median and interquartile range (type 7 of Hyndman and Fan, 1996)",
        _MEAN: "the mean and standard deviation",
    }
    continuous = " or by ".join(ways[name] for name in used if name in ways)
    if not continuous:
        text = "Categorical variables were summarised by counts and percentages"
    else:
        text = f"Continuous variables were summarised by {continuous}"
        if _COUNT in used:
            text += ", and categorical variables by counts and percentages"
    if any(entry.missing[0] for entry in entries):
        text += ", each among the subjects with a value"
    return f"{text}."


def _tests_sentence(entries: Sequence[Entry]) -> str:
    tests = _by_test(entries)
    sources = {"mann-whitney": "Mann and Whitney, 1947", "welch": "Welch, 1947"}
    continuous = [f"{_TESTS[name]} ({sources[name]})" for name in tests if name in sources]
    categorical = []
    if "pearson" in tests:
        categorical.append(f"{_TESTS['pearson']} without continuity correction")
    if exact := [*tests.get("fisher", ()), *tests.get("fisher-simulated", ())]:
        asides = [f"if an expected count was below {LEAST_EXPECTED}"]
        if simulated := tests.get("fisher-simulated"):
            names = series(entry.label for entry in simulated)
            asides.append(f"with {SIMULATED_TABLES:,} simulated tables for {names}")
        if any(_levels(entry) > 2 for entry in exact):
            asides.append("Freeman and Halton, 1951")
        categorical.append(f"{_TESTS['fisher']} ({'; '.join(asides)})")
    clauses = [
        f"for {kind} variables by {series(names, 'or')}"
        for kind, names in (("continuous", continuous), ("categorical", categorical))
        if names
    ]
    if not clauses:
        return ""
    ending = "p values were two-sided and not adjusted for multiplicity"
    return f"The groups were compared {', and '.join(clauses)}; {ending}."


def _differences_sentence(entries: Sequence[Entry]) -> str:
    levels = {_levels(entry) for entry in entries if entry.is_compared}
    sources = []
    if measures := [words for n, words in ((0, "means"), (2, "proportions")) if n in levels]:
        sources.append(f"in {series(measures)} (Austin, 2009)")
    if max(levels, default=0) > 2:
        sources.append("across three or more categories (Yang and Dalton, 2012)")
    if not sources:
        return ""
    return f"The groups were compared by standardised differences {' and '.join(sources)}."


def methods(sample: Characteristics, entries: Sequence[Entry], options: Options) -> str:
    return writeup.paragraph(
        writeup.coding(sample.status),
        _summaries_sentence(entries),
        options.comparison == "tests" and _tests_sentence(entries),
        options.comparison == "standardised" and _differences_sentence(entries),
        *sample.remarks,
    )


def findings(sample: Characteristics, entries: Sequence[Entry]) -> str:
    gaps = [entry for entry in entries if entry.missing[0]]
    which = series(f"{entry.label} (n = {entry.missing[0]:,})" for entry in gaps)
    if len(gaps) > _MOST_NAMED:
        which = f"{len(gaps):,} of the {formats.counted(len(entries), 'characteristic')}"
    return writeup.paragraph(
        writeup.included(sample.n), gaps and f"Some values were missing for {which}."
    )
