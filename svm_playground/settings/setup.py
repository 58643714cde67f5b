"""Settings and page state together, under the flat names that links and controls use."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

from svm_playground.settings.fields import Field
from svm_playground.settings.migration import migrated
from svm_playground.settings.page_state import PageState
from svm_playground.settings.table import DECISION, STAGES, Settings
from svm_playground.tables import TOYS

_FIELDS = (*fields(Settings), *fields(PageState))
KINDS: dict[str, Field] = {each.name: each.metadata["kind"] for each in _FIELDS}
PRIVATE = frozenset(each.name for each in _FIELDS if each.metadata["private"])
STORED_NAMES = {name: name for name in KINDS} | {"lesson_changes": "aside"}
FOR_ONE_DATA_SET = (
    *("pair", "panel", "stills", *DECISION),
    *("grid_gamma", "grid_epsilon", "grid_nu", "grid_full", "grid_map", "grid_cell"),
)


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

    def stored(self, *, whole: bool = False) -> dict[str, str]:
        """Texts by their stored names: all, or the data set and what differs from its defaults."""
        data = self.settings.data
        texts = {"data": data} | self.texts(None if whole else self.of(data))
        return {STORED_NAMES[name]: text for name, text in texts.items()}

    @classmethod
    def from_stored(cls, stored: Mapping[str, str], version: int) -> tuple[Self, list[str]]:
        """As much of what a version has stored as can be used, and what is wrong with the rest."""
        texts, values, problems = migrated(stored, version), {}, []
        for name, key in STORED_NAMES.items():
            try:
                if key in texts:
                    values[name] = KINDS[name].parse(str(texts[key]))
            except ValueError as problem:
                problems.append(str(problem))
        return cls.of(values.get("data", Settings.data)).changed(**values), problems

    def moved_to(self, other: Self) -> Self:
        """`other`'s data with this page state and search; between toys the model stays too."""
        kept = vars(self.page) | self.settings.values("search")
        if self.settings.is_toy and other.settings.is_toy:
            kept |= self.settings.values("model") | {"scaling": self.settings.scaling}
            del kept["epsilon"]
            if TOYS[self.settings.data].task == TOYS[other.settings.data].task:
                kept["task"] = self.settings.task
        left = PRIVATE.union(FOR_ONE_DATA_SET)
        return other.changed(**{name: kept[name] for name in kept if name not in left})

    def returned_to(self, other: Self) -> Self:
        """`moved_to` a data set that has been used before, which keeps its own search."""
        return self.moved_to(other).changed(**other.settings.values("search"))
