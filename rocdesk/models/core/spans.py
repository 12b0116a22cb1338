"""The part of a ROC curve that a partial area covers."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Span:
    """A range of specificities or of sensitivities. The default is the whole curve."""

    focus: str = "specificity"
    low: float = 0.0
    high: float = 1.0

    @property
    def width(self) -> float:
        return self.high - self.low

    @property
    def is_whole(self) -> bool:
        return self.width == 1

    @property
    def chance(self) -> float:
        """The area of a useless test."""
        return self.width * (1 - (self.low + self.high) / 2)

    def mcclish(self, area: float) -> float:
        """On the scale where a useless test scores 0.5 and a perfect one 1."""
        return (1 + (area - self.chance) / (self.width - self.chance)) / 2

    def __str__(self) -> str:
        return f"{self.focus} from {self.low:g} to {self.high:g}"
