"""Settings and page state together, under the flat names that links and controls use."""

from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

from svm_playground.settings.fields import Field
from svm_playground.settings.page_state import PageState
from svm_playground.settings.table import STAGES, Settings

_FIELDS = (*fields(Settings), *fields(PageState))
KINDS: dict[str, Field] = {each.name: each.metadata["kind"] for each in _FIELDS}
PRIVATE = frozenset(each.name for each in _FIELDS if each.metadata["private"])
STORED_NAMES = {name: name for name in KINDS} | {"lesson_changes": "aside"}
FOR_ONE_DATA_SET = ("pair", "panel", "stills", "grid_epsilon", "grid_map", "grid_cell")


@dataclass(frozen=True)
class Setup:
    """Everything that a link holds."""

    settings: Settings = field(default_factory=Settings)
    page: PageState = field(default_factory=PageState)

    @classmethod
    def of(cls, data: str) -> Self:
        """How a data set opens."""
        settings = Settings.of(data)
        return cls(settings, PageState(panel="none" if settings.is_toy else "quality"))

    def __getitem__(self, name: str) -> Any:
        return getattr(self.settings if name in STAGES else self.page, name)

    def changed(self, **values: Any) -> Self:
        settings = {name: values.pop(name) for name in STAGES if name in values}
        return type(self)(replace(self.settings, **settings), replace(self.page, **values))

    def parsed(self, **texts: str) -> Self:
        """`changed`, from text. Raises ValueError on a bad value."""
        return self.changed(**{name: KINDS[name].parse(text) for name, text in texts.items()})

    def texts(self, unlike: Self | None = None) -> dict[str, str]:
        """Every value as text, or only those that are `unlike` another setup's."""
        return {
            name: kind.text(self[name])
            for name, kind in KINDS.items()
            if unlike is None or self[name] != unlike[name]
        }

    def moved_to(self, other: Self) -> Self:
        """`other`'s data with this page state and search; between toys the model stays too."""
        kept = vars(self.page) | self.settings.values("search")
        if self.settings.is_toy and other.settings.is_toy:
            kept |= self.settings.values("model") | {"scaling": self.settings.scaling}
            del kept["epsilon"]
        return other.changed(**{k: v for k, v in kept.items() if k not in FOR_ONE_DATA_SET})
