"""The pages of docs/, as the help window lists, searches and links them.

A page is named by its path within that folder, such as "help/dpm.md".
"""

import posixpath
import re
import shlex
from dataclasses import dataclass
from functools import cache

from rocdesk.analyses.registry import ANALYSES, by_question
from rocdesk.cli import data_flags, parser
from rocdesk.data.table.dataset import Dataset
from rocdesk.resources import DOCS, FOLDER, Example

WINDOW, EDITING = "window.md", "editing.md"
REFERENCE = "Reference"
_FIRST = (WINDOW, "data.md", EDITING, "projects.md", "figures.md", "reports.md")
LINK = re.compile(r"(?<!!)\[([^\[\]]+)\]\(([^)\s]+)\)")
_COMMAND = re.compile(r"^## Example$.*?^```sh\n.*?^rocdesk (run .*?[^\\])$", re.M | re.S)


@dataclass(frozen=True)
class Page:
    name: str
    text: str

    @property
    def title(self) -> str:
        return re.sub(r"[`\\]", "", self.text.partition("\n")[0]).lstrip("# ")

    def section(self, heading: str) -> str:
        return self.text.partition(f"\n## {heading}\n")[2].partition("\n## ")[0].strip()

    @property
    def example(self) -> list[str]:
        """The arguments of its example's command, with bundled files wherever they now are."""
        if not (found := _COMMAND.search(self.text)):
            return []
        return [
            str(FOLDER.parent / each) if each.startswith("resources/") else each
            for each in shlex.split(found[1].replace("\\\n", " "))
        ]

    def target(self, link: str) -> tuple[str, str]:
        """The page and the heading that a link on this page leads to."""
        path, _, heading = link.partition("#")
        folder = posixpath.dirname(self.name)
        return posixpath.normpath(posixpath.join(folder, path)) if path else self.name, heading

    @property
    def offline_text(self) -> str:
        """A link that leads out of the manual is left as plain words."""
        return LINK.sub(lambda m: m[0] if self.target(m[2])[0] in pages() else m[1], self.text)


@cache
def pages() -> dict[str, Page]:
    files = {file.relative_to(DOCS).as_posix(): file for file in sorted(DOCS.rglob("*.md"))}
    return {name: Page(name, file.read_text("utf-8")) for name, file in files.items()}


def load_example(page: Page) -> tuple[Example, Dataset | None]:
    """What the page's command would run, and on which data, prepared as it says."""
    given = parser.parse(page.example)
    name, values = given.analysis, parser.analysis_values(given)
    if not ANALYSES[name].needs_data:
        return Example(page.title, "", "", name, values), None
    project, key, _ = data_flags.opened(given)
    return Example(page.title, "", given.file.name, name, values), project.datasets[key]


def page_of(analysis: str) -> str:
    return f"help/{analysis}.md"


def anchor(heading: str) -> str:
    """How a link names a heading, by GitHub's rule."""
    return re.sub(r"[^\w -]", "", heading.strip().lower()).replace(" ", "-")


def contents() -> dict[str, list[Page]]:
    """Every page once, under a heading."""
    left = dict(pages())
    wanted = {
        "Using rocdesk": list(_FIRST),
        **{ask: [page_of(each.name) for each in own] for ask, own in by_question().items()},
    }
    listed = {
        heading: [left.pop(name) for name in names if name in left]
        for heading, names in wanted.items()
    }
    listed[REFERENCE] = sorted(left.values(), key=lambda page: page.title)
    return {heading: own for heading, own in listed.items() if own}


def search(query: str) -> list[Page]:
    """The pages with every word: first those with them in the title, then the densest."""
    words = query.casefold().split()

    def rank(page: Page) -> tuple[int, float]:
        text = page.text.casefold()
        in_title = sum(word in page.title.casefold() for word in words)
        return -in_title, -sum(map(text.count, words)) / len(text)

    found = (page for page in pages().values() if all(w in page.text.casefold() for w in words))
    return sorted(found, key=rank)
