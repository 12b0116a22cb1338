"""One Methods and one Results section, merged from the paragraphs of several results."""

import re
from collections.abc import Collection, Iterator, Mapping

from rocdesk.analyses.framework import interval_methods
from rocdesk.data.text.lists import series
from rocdesk.options import as_tuple
from rocdesk.project.entry import Entry
from rocdesk.results.tree import Result

Analysed = Mapping[str, tuple[Entry, Result]]


def _subjects(entry: Entry, result: Result) -> tuple[object, ...]:
    """What decides who the cases and the controls are."""
    deciding = ("status", "positive", "negative", "subset")
    return entry.dataset, *map(result.options.get, deciding)


def methods(analysed: Analysed) -> Iterator[str]:
    """A paragraph for what each analysis adds, and one for the intervals and the software."""
    # Only what the analysis before also says goes without saying: any other may have undone it.
    before: tuple[object, Collection[str]] = None, ()
    kinds: set[str] = set()
    for entry, result in analysed.values():
        subjects, sentences = _subjects(entry, result), result.method_sentences or [result.methods]
        said = {*interval_methods.sentences(result.shown_estimates)}
        said.update(before[1] if subjects == before[0] else ())
        if own := [each for each in sentences if each not in said]:
            opening = (
                ["A further analysis was made as follows."] if result.analysis in kinds else []
            )
            yield " ".join([*opening, *own])
        before = subjects, sentences
        kinds.add(result.analysis)
    results = [result for _, result in analysed.values()]
    intervals = interval_methods.briefly(x for each in results for x in each.shown_estimates)
    versions = series(dict.fromkeys(each.version for each in results))
    software = (
        f"Calculations were made in rocdesk {versions}; the supplement has the formulas of its own "
        "methods, and every option, random seed and diagnostic."
    )
    yield f"{intervals} {software}".strip()


def findings(analysed: Analysed) -> dict[str, str]:
    """Each analysis's paragraph, by its entry's key, less what has just been said.

    Its first sentence says who was analysed. The others can repeat only an analysis of the same
    markers: “The two groups did not overlap” may be true of two.
    """
    paragraphs, last_opening = {}, None
    said: dict[str, set[str]] = {}
    for key, (entry, result) in analysed.items():
        opening, *others = result.finding_sentences or [result.findings]
        subjects = _subjects(entry, result)
        known = said.setdefault(
            repr((subjects, sorted(as_tuple(entry.values.get("marker"))), opening)), set()
        )
        sentences = [] if (subjects, opening) == last_opening else [opening]
        paragraphs[key] = " ".join([*sentences, *(x for x in others if x not in known)])
        known.update(others)
        last_opening = subjects, opening
    return paragraphs


def tidied(text: str) -> str:
    """Turns "Wilson's (Wilson, 1927)" into "Wilson's (1927)", once the references are found."""
    return re.sub(r"\b(\w+)('s(?: method)?) \(\1, (\d{4})\)", r"\1\2 (\3)", text)
