"""The options of `describe`."""

from dataclasses import dataclass

from rocdesk.data.samples.characteristics import CharacteristicRoles, Continuous
from rocdesk.options import option


@dataclass(frozen=True, kw_only=True)
class Options(CharacteristicRoles):
    comparison: str = option(
        "choice",
        "Comparison",
        "A last column that compares cases with controls. Many journals want none.",
        default="none",
        choices={"none": "None", "tests": "Tests", "standardised": "Standardised differences"},
    )
    axis: str = option(
        "choice",
        "Axis of the plots",
        "Automatic is logarithmic for a positive variable with a long right tail.",
        default="automatic",
        choices={"automatic": "Automatic", "linear": "Linear", "log": "Logarithmic"},
    )

    def takes_mean(self, variable: Continuous) -> bool:
        return (self.summary == "mean") != variable.takes_other_summary
