"""The settings that define a model, in one table that drives controls, links and scene files.

Field names, option keys and defaults are stored in users' links: relabel freely, never rename.
"""

from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, Self

from svm import KERNELS
from svm_playground import models
from svm_playground.settings.fields import (
    ByColumn,
    Choice,
    Choices,
    Field,
    Flag,
    Ids,
    InOrder,
    Names,
    Number,
    Numbers,
    Point,
    PointList,
    Range,
    SplitText,
)
from svm_playground.tables import EXAMPLES, TOYS, Scaling, Task

UPLOAD = "upload"
DATA_TITLES = {key: source.title for key, source in (TOYS | EXAMPLES).items()}
KERNEL_TITLES = {key: kernel.title for key, kernel in KERNELS.items() if key != "precomputed"}

# What a setting feeds. Work is redone from the first stage whose settings have changed.
Stage = Literal["data", "split", "edit", "model", "view", "search"]
SWEEP = ("sweep", "stills")
GRID = ("grid_kernels", "grid_c", "grid_gamma", "grid_epsilon", "grid_nu", "grid_full")
DECISION = ("threshold", "costs")  # they move the cut on f(x), and need no new fit


def setting(stage: Stage, default: Any, kind: Field, *, private: bool = False) -> Any:
    """A `private` setting quotes the data, so it stays out of the link when that is an upload."""
    return field(default=default, metadata={"stage": stage, "kind": kind, "private": private})


@dataclass(frozen=True)
class Settings:
    # fmt: off
    data: str = setting("data", "moons", Choice(
        "Data set", "Toy data can be edited by hand; real data shows what happens in practice.",
        options=DATA_TITLES | {UPLOAD: "Your own file"}))
    size: int = setting("data", 200, Number(
        "Points", "How many points to generate.", low=5, high=5000, whole=True))
    noise: float = setting("data", 0.15, Number(
        "Noise", "How far points scatter around the ideal shape.", low=0, high=10, step=0.01))
    seed: int = setting("data", 42, Number(
        "Seed", "The same seed gives the same points and the same held-out rows.",
        low=0, high=2**32 - 1, whole=True))
    target: str = setting("data", "", Field("Target", "The column to predict."), private=True)
    task: Task | Literal["auto"] = setting("data", "auto", Choice(
        "Task", "Classification predicts a class; regression predicts a number.",
        options={"auto": "Automatic", "classification": "Classes", "regression": "A number",
                 "outliers": "Odd rows"}))
    roles: tuple[tuple[str, str], ...] = setting("data", (), ByColumn("Roles"), private=True)
    split: str = setting("data", "auto", SplitText(
        "What will the model be used on?",
        "The held-out rows, and every fold, are chosen to be like the rows that it will meet."),
        private=True)

    holdout: float = setting("split", 0.0, Number(
        "Held-out share", "These rows take no part in the fit, so their score is an honest one.",
        low=0, high=0.9, span=(0, 0.5), step=0.05))
    scaling: Scaling = setting("split", "standard", Choice(
        "Scaling", "Kernels measure distances, so features need comparable sizes.",
        options={"standard": "Standard", "minmax": "Min-max", "none": "None"}))
    only: tuple[str, ...] = setting("data", (), Names("Fitted features"), private=True)
    large: str = setting("split", "sample", Choice(
        "Large data", "A kernel fit grows with the square of the rows. The linear kernel does not, "
        "and always takes them all.",
        options={"sample": "A sample of the rows", "all": "All rows",
                 "pca": "All rows, PCA to 95%"}))

    removed: frozenset[int] = setting("edit", frozenset(), Ids("Removed points"))
    placed: tuple[Point, ...] = setting("edit", (), PointList("Placed points"))
    balanced_for: tuple[float, ...] = setting("edit", (), InOrder(
        "Class sizes", "Of the edited points, when their classes were last balanced.",
        each=Number("Each size", low=0, high=1e6, whole=True), least=2, most=3))

    model: str = setting("model", models.DEFAULT, Choice(
        "Model", options={model.key: model.title for model in reversed(models.MODELS)}))
    kernel: str = setting("model", "rbf", Choice(
        "Kernel", "The kernel says how alike two points are, and so what shapes can be drawn.",
        options=KERNEL_TITLES))
    C: float = setting("model", 10.0, Number(
        "C", "The price of a point on the wrong side of its margin: a small C is more tolerant.",
        low=1e-9, high=1e12, span=(0.01, 1000)))
    gamma: float | str = setting("model", 1.0, Number(
        "γ", "A larger γ bends the model more tightly; “scale” or “auto” lets the data pick it.",
        low=1e-12, high=1e9, span=(0.001, 100), words=("scale", "auto")))
    degree: int = setting("model", 3, Number(
        "Degree", "The highest power of the features that the model can use.",
        low=1, high=20, span=(1, 10), step=1, whole=True))
    coef0: float = setting("model", 1.0, Number(
        "Offset r", "Added to the dot product inside the kernel (scikit-learn's coef0).",
        low=-1000, high=1000, span=(-3, 3), step=0.1))
    epsilon: float | str = setting("model", "auto", Number(
        "ε", "Errors up to ε, in the target's units, cost nothing: the tube is 2ε wide.",
        low=0, high=1e18, step=0.01, words=("auto",)))
    nu: float | str = setting("model", "auto", Number(
        "ν", "At most this share of the points pay a penalty, and at least this share are "
        "support vectors.", low=1e-6, high=1, span=(0.01, 1), step=0.01, words=("auto",)))
    hard: bool = setting("model", False, Flag(
        "Hard margin (C = ∞)", "No point may enter the margin, so the classes must be separable."))
    balanced: bool = setting("model", False, Flag(
        "Balanced class weights", "Each class gets its own C, larger for a rarer class."))
    strategy: str = setting("model", "ovo", Choice(
        "Several classes", "Fit one SVM for each pair of classes, or one for each class.",
        options={"ovo": "One-vs-one", "ovr": "One-vs-rest"}))
    threshold: float = setting("model", 0.0, Number(
        "Threshold", "With two classes, the value of f(x) at which the label changes.",
        low=-1e12, high=1e12, span=(-2, 2), step=0.01))
    costs: tuple[float, ...] = setting("model", (), InOrder(
        "Costs", "Of a false alarm and of a miss. The threshold is then the cheapest on the folds.",
        each=Number("Each cost", low=1e-9, high=1e15), least=2, most=2))

    view: str = setting("view", "auto", Choice(
        "View", "The margin view is exact for any number of features; a slice shows the model "
        "along two of them.",
        options={"auto": "Automatic", "margin": "Margin view", "features": "Features",
                 "components": "Components"}))
    x: str = setting("view", "", Field("Across", "The feature on the first axis."), private=True)
    y: str = setting("view", "", Field("Up", "The feature on the second axis."), private=True)
    curve: bool = setting("view", False, Flag(
        "One axis only", "Draw a curve and its tube along one axis instead of a surface."))
    held: tuple[tuple[str, str], ...] = setting("view", (), ByColumn("Held values"), private=True)

    sweep: str = setting("search", "gamma", Choice(
        "Sweep", "The number that runs through its range while the others stay still.",
        options={"gamma": "γ", "C": "C", "epsilon": "ε", "nu": "ν"}))
    stills: tuple[float, ...] = setting("search", (), Numbers(
        "Small plots at", "Up to six values, separated by commas; the sweep widens to cover them.",
        each=Number("Each value", low=0, high=1e18), most=6))
    folds: int = setting("search", 5, Number(
        "Folds", "Each part of the training rows is scored by a model fitted on the other parts.",
        low=2, high=20, whole=True))
    metric: str = setting("search", "auto", Choice(
        "Metric", "The score that is cross-validated.",
        options={"auto": "Automatic", "accuracy": "Accuracy", "balanced": "Balanced accuracy",
                 "f1": "F1", "auc": "AUC", "r2": "R²", "mse": "MSE"}))
    grid_kernels: tuple[str, ...] = setting("search", ("rbf",), Choices(
        "Kernels", "The kernels to search; degree and offset stay as they are.",
        options=KERNEL_TITLES))
    grid_c: tuple[float, float] = setting("search", (-5, 15), Range(
        "log₂ C", "The first and last power of two to try, in steps of ×4.",
        each=Number("log₂ C", low=-25, high=35, whole=True), most=2))
    grid_gamma: tuple[float, ...] = setting("search", (), Range(
        "log₂ γ", "The first and last power of two to try, in steps of ×4. Left empty, it is 2⁸ "
        "either side of “scale”.", may_be_empty=True,
        each=Number("log₂ γ", low=-39, high=25, whole=True), most=2))
    grid_epsilon: tuple[float, ...] = setting("search", (), Numbers(
        "ε values", "Up to five, in the target's units; by default 5%, 15% and 45% of its spread.",
        each=Number("ε", low=0, high=1e18), most=5))
    grid_nu: tuple[float, ...] = setting("search", (), Numbers(
        "ν values", "Up to ten, between 0 and 1; by default they span what the data allows.",
        each=Number("ν", low=1e-6, high=1), most=10))
    grid_full: bool = setting("search", False, Flag(
        "Full grid", "Score every cell on all training rows. On a large file this takes long."))
    # fmt: on

    @classmethod
    def of(cls, data: str) -> Self:
        """The settings with which a data set opens."""
        if toy := TOYS.get(data):
            epsilon = toy.noise if toy.task == "regression" else "auto"
            return cls(data=data, size=toy.size, noise=toy.noise, epsilon=epsilon)
        return cls(data=data, holdout=0.2, C=1.0, gamma="scale")

    def without(self, *unused: str) -> Self:
        """These settings with the named ones, and all of any named stage, at their defaults."""
        names = [name for name, stage in STAGES.items() if name in unused or stage in unused]
        return replace(self, **{name: getattr(Settings, name) for name in names})

    def using(self, key: str) -> Self:
        """These settings with the kernel, or else the model, of that key."""
        if key in KERNELS:
            has_kernel = self.model_for("classification").has_kernel
            return replace(self, model=self.model if has_kernel else models.DEFAULT, kernel=key)
        return replace(self, model=key)

    def model_for(self, task: Task) -> models.Model:
        return models.model_for(self.model, task)

    def parameters(self, task: Task) -> set[str]:
        """The settings that play a part in the model."""
        used = set(self.model_for(task).parameters)
        if "kernel" in used:
            used.update(KERNELS[self.kernel].parameters)
        return used - {"C"} if self.hard and "hard" in used else used

    def numbers(self, task: Task) -> list[str]:
        """Those of `parameters` that are numbers, in the order of the table."""
        used = self.parameters(task)
        return [
            each.name
            for each in fields(self)
            if each.name in used and isinstance(each.metadata["kind"], Number)
        ]

    def is_hard(self, task: Task) -> bool:
        """Whether C is infinite."""
        return self.hard and "hard" in self.model_for(task).parameters

    def values(self, *stages: Stage) -> dict[str, Any]:
        return {name: getattr(self, name) for name, stage in STAGES.items() if stage in stages}

    def key(self, *stages: Stage) -> tuple[Any, ...]:
        """What the work of these stages depends on, for use as a cache key."""
        return tuple(self.values(*stages).values())

    @property
    def is_toy(self) -> bool:
        return self.data in TOYS

    @property
    def split_column(self) -> str:
        """The column that `split` names, if any."""
        return self.split.partition(":")[2]

    @property
    def toy_task(self) -> Task:
        """A toy's classes can be ignored, to find its odd points."""
        own = TOYS[self.data].task
        return "outliers" if self.task == "outliers" and own == "classification" else own

    @property
    def scales_target(self) -> bool:
        """Whether a regression target is standardised. Toy curves keep theirs."""
        return not self.is_toy and self.scaling != "none"

    @property
    def is_edited(self) -> bool:
        return self.is_toy and bool(self.removed or self.placed)


STAGES: dict[str, Stage] = {f.name: f.metadata["stage"] for f in fields(Settings)}
