"""What one part adds to a result."""

from collections.abc import Mapping
from typing import NamedTuple

from rocdesk.results.tree import Estimate, Section


class Part(NamedTuple):
    section: Section
    estimates: Mapping[str, Estimate]
    methods: str
    findings: str
