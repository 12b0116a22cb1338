"""The `yes-no` analysis."""

from dataclasses import replace

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.analyses.yes_no.corrected import CORRECTION
from rocdesk.analyses.yes_no.counts import MAIN, QUESTION, result_of
from rocdesk.analyses.yes_no.options import Options, Tested, prepare
from rocdesk.results.tree import Result
from rocdesk.task import Progress


def run(sample: Tested, options: Options, progress: Progress) -> Result:
    result, n = result_of(sample.counts, sample.test.rule, options), sample.n
    return replace(
        result,
        title=f"{sample.test.label}: accuracy as a yes/no test",
        methods=writeup.paragraph(sample.design(), writeup.missing(n["excluded"]), result.methods),
        findings=writeup.paragraph(writeup.included(n), result.findings),
    )


ANALYSIS = Analysis(
    name="yes-no",
    question=QUESTION,
    method="Yes/no test (2 × 2 table)",
    options=Options,
    prepare=prepare,
    run=run,
    is_quick=lambda sample, options: True,
    main=MAIN,
    correction=CORRECTION,
)
