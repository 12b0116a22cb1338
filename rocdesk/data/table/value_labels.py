"""A file's codes and their labels, either of which a user may name."""

from collections.abc import Iterable, Sequence

from rocdesk.data.table.cells import Cells, Content
from rocdesk.data.text.numbers import category_key, plain_number
from rocdesk.results.formats import exact


class ValueLabels:
    """A text that is both a label and another label's code is the label, which the grid shows."""

    def __init__(self, codes: Iterable[tuple[str, float]] = ()) -> None:
        self._labels = {float(code): label for label, code in codes}
        self._codes = {category_key(label): code for code, label in self._labels.items()}

    def __bool__(self) -> bool:
        return bool(self._labels)

    def is_label(self, text: str) -> bool:
        return category_key(text) in self._codes

    def code_of(self, text: str) -> float | None:
        """A label's code. A number without a label is its own."""
        return self._codes.get(category_key(text), plain_number(text))

    def label_of(self, text: str) -> str:
        """A label or a code as the label. Any other text stays as it is."""
        code = self.code_of(text)
        return text if code is None else self._labels.get(code, text)

    def labels_of(self, texts: Sequence[str]) -> list[str]:
        """As `label_of`, but a list is read as codes throughout if only that fits all of it."""
        codes = [code for text in texts if (code := plain_number(text)) in self._labels]
        if len(codes) == len(texts) and not all(map(self.is_label, texts)):
            return [self._labels[code] for code in codes if code is not None]
        return list(map(self.label_of, texts))

    def rival(self, text: str) -> str | None:
        """If the text is a label, the other label whose code it also is."""
        number = plain_number(text)
        if number is None or self.code_of(text) == number:
            return None
        return self._labels.get(number)

    def caption(self, text: str) -> str:
        """Such as "1 = male", for a label or its code."""
        code = self.code_of(text)
        if code is None or code not in self._labels or self._labels[code] == exact(code):
            return text
        return f"{exact(code)} = {self._labels[code]}"

    def captions(self) -> list[str]:
        return [self.caption(self._labels[code]) for code in sorted(self._labels)]

    def labelled(self, cells: Cells) -> Cells:
        """With any code that was typed or pasted as its label."""
        return self._converted(cells, to_labels=True) if self else cells

    def coded(self, cells: Cells) -> Cells:
        """With each label as its code."""
        return self._converted(cells, to_labels=False)

    def _converted(self, cells: Cells, to_labels: bool) -> Cells:
        def convert(content: Content) -> Content:
            code = self.code_of(content) if isinstance(content, str) else content
            if code is None:
                return content
            return self._labels.get(code, content) if to_labels else code

        index, contents = cells.distinct()
        return Cells.of(map(convert, contents)).take(index)
