"""The manual and the methods, as the help window lists, searches and links them.

A page is named by its path within docs/, such as "manual/window.md".
"""

import posixpath
import re
import shlex
from dataclasses import dataclass
from functools import cache

from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.analyses.registry import by_question
from rocdesk.cli import data_flags, parser
from rocdesk.data.table.dataset import Dataset
from rocdesk.resources import DOCS, FOLDER, Example

WINDOW, EDITING, MANUSCRIPT = "manual/window.md", "manual/editing.md", "manual/manuscript.md"
METHODS = "Methods"
# A link that starts so opens the example of the analysis that it names.
EXAMPLE_LINK = "example:"
LINK = re.compile(r"(?<!!)\[([^\[\]]+)\]\(([^)\s]+)\)")
_FOLDERS = ("manual", "methods")
_TASKS = ("window", "data", "editing", "projects", "figures", "manuscript", "reports", "glossary")
_COMMAND = re.compile(r"^```sh\n.*?^rocdesk (run (\S+) .*?[^\\])$", re.M | re.S)


def _section(text: str, heading: str) -> str:
    """What stands under a heading, given with its marks, up to the next of its rank."""
    marks = heading.split()[0]
    return text.partition(f"\n{heading}\n")[2].partition(f"\n{marks} ")[0]


@dataclass(frozen=True)
class Page:
    name: str
    text: str

    @property
    def title(self) -> str:
        return re.sub(r"[`\\]", "", self.text.partition("\n")[0]).lstrip("# ")

    def target(self, link: str) -> tuple[str, str]:
        """The page and the heading that a link on this page leads to."""
        path, _, heading = link.partition("#")
        folder = posixpath.dirname(self.name)
        return posixpath.normpath(posixpath.join(folder, path)) if path else self.name, heading

    @property
    def offline_text(self) -> str:
        """A link that leads out of the help is left as plain words. Each example gets a link."""
        text = LINK.sub(lambda m: m[0] if self.target(m[2])[0] in pages() else m[1], self.text)
        if self.title not in by_question():
            return text
        return _COMMAND.sub(lambda m: f"[Open this example]({EXAMPLE_LINK}{m[2]})\n\n{m[0]}", text)


@cache
def pages() -> dict[str, Page]:
    files = sorted(file for folder in _FOLDERS for file in (DOCS / folder).rglob("*.md"))
    named = {file.relative_to(DOCS).as_posix(): file for file in files}
    return {name: Page(name, file.read_text("utf-8")) for name, file in named.items()}


def _page_of(question: str) -> Page:
    return next(page for page in pages().values() if page.title == question)


@dataclass(frozen=True)
class Topic:
    """What the manual says of an analysis: its method's section, on its question's page."""

    analysis: Analysis

    @property
    def page(self) -> Page:
        return _page_of(self.analysis.question)

    @property
    def anchor(self) -> str:
        return anchor(self.analysis.method)

    @property
    def text(self) -> str:
        return _section(self.page.text, "## " + self.analysis.method.replace("*", r"\*"))

    def section(self, heading: str) -> str:
        return _section(self.text, f"### {heading}").strip()

    @property
    def command(self) -> list[str]:
        """The arguments of its example, with bundled files wherever they now are."""
        (line, _), *_ = _COMMAND.findall(self.section("Example"))
        return [
            str(FOLDER.parent / each) if each.startswith("resources/") else each
            for each in shlex.split(line.replace("\\\n", " "))
        ]

    def load_example(self) -> tuple[Example, Dataset | None]:
        """What its command would run, and on which data, prepared as it says."""
        given, title, name = parser.parse(self.command), self.analysis.method, self.analysis.name
        values = parser.analysis_values(given)
        if not self.analysis.needs_data:
            return Example(title, "", "", name, values), None
        project, key, _ = data_flags.opened(given)
        return Example(title, "", given.file.name, name, values), project.datasets[key]


def anchor(heading: str) -> str:
    """How a link names a heading, by GitHub's rule."""
    return re.sub(r"[^\w -]", "", heading.strip().lower()).replace(" ", "-")


def contents() -> dict[str, list[Page]]:
    """Every page once, under a heading."""
    tasks = [pages()[f"manual/{name}.md"] for name in _TASKS]
    questions = [_page_of(question) for question in by_question()]
    others = sorted(
        (x for x in pages().values() if x not in tasks + questions), key=lambda x: x.title
    )
    methods = [page for page in others if page.name.startswith("methods/")]
    tasks += [page for page in others if page not in methods]
    return {"Using rocdesk": tasks, "Your question": questions, METHODS: methods}


def search(query: str) -> list[Page]:
    """The pages with every word: first those with them in the title, then the densest."""
    words = query.casefold().split()

    def rank(page: Page) -> tuple[int, float]:
        text = page.text.casefold()
        in_title = sum(word in page.title.casefold() for word in words)
        return -in_title, -sum(map(text.count, words)) / len(text)

    found = (page for page in pages().values() if all(w in page.text.casefold() for w in words))
    return sorted(found, key=rank)
