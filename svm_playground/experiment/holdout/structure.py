"""Find the columns that say whose row it is, and when it was."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from svm_playground.experiment.arrays import Ints, subsample
from svm_playground.tables import Plan, Table, listed
from svm_playground.tables.plan.profile import words_of

MIN_GROUPS = 20
MIN_MOMENTS = 5
MAX_ROWS = 20_000  # looked at for groups
MAX_COLUMNS = 40  # looked at from each end of a wide table, besides those with a telling name

CODE = "(id|no|nr|num|number|name|code|key|ref|uuid)"
ENTITY = re.compile(
    "(subject|subj|patient|customer|cust|client|user|person|participant|student|pupil|employee"
    "|member|player|athlete|speaker|writer|author|account|household|family|individual|respondent"
    "|volunteer|donor|borrower|driver|animal|mouse|rat|cow|device|machine|engine|vehicle)"
    f"{CODE}*"
)
BARE_IDS = ("id", "pid", "uid")  # which, if they repeat, do not number the rows
PLURALS = {"subj": "subjects", "cust": "customers", "person": "people", "mouse": "mice",
           "family": "families"}  # fmt: skip
# New rows share these with known ones, so they are offered as groups and never imposed.
ORDINARY = re.compile(
    r"(.* )?(post|postal|postcode|zip|zipcode|plz|ticket|cabin|city|town|country|county|state"
    r"|province|region|district|neighbou?rhood|suburb|area|location|category|subcategory|type"
    r"|kind|class|genre|brand|make|manufacturer|model|product|item|colou?r|occupation|job|title"
    r"|industry|department|language|species|age|year|month|week|day|hour|date|time)"
    rf"( {CODE}| abbr?)?"
)
CODED = re.compile(rf".*(\b{CODE}|id|zip|postcode|ticket)")
CLOCK = re.compile(r"((unix|epoch|date|time|datetime|timestamp|stamp|year) ?)+")
BIRTH = re.compile(r".*\b(birth\w*|dob|born)\b.*")


@dataclass(frozen=True)
class Structure:
    group: str = ""
    group_evidence: str = ""
    clocks: tuple[str, ...] = ()  # the columns of dates in whose order the rows come
    offered: tuple[str, ...] = ()  # other columns whose values could be held out whole

    @property
    def hint(self) -> str:
        """What to say of those columns while the split is random."""
        if not (names := [name for name in (self.group, *self.offered) if name]):
            return ""
        return f"Rows share values of {listed(names)}. If new rows will not, hold those out whole."


def structure_of(table: Table, plan: Plan) -> Structure:
    """What is found does not depend on the roles, only on the target."""
    if table.is_sparse:
        return Structure()
    texts = {column.name for column in plan.columns if column.role == "text"}
    evidence = _group_evidence(table.frame, plan.target, texts)
    ranked = sorted(evidence, key=lambda name: entity_of(name) is None)
    group = next((name for name in ranked if evidence[name]), "")
    clocks = tuple(
        str(name)
        for name, values in table.frame.items()
        if name != plan.target and _is_clock(str(name), values, table.frame.get(group))
    )
    offered = tuple(name for name in ranked if name not in (group, *clocks))
    return Structure(group, evidence.get(group, ""), clocks, offered)


def entity_of(name: str) -> str | None:
    """Whom a column names, if anybody: “patients” for PatientID."""
    words = words_of(name)
    tails = ("".join(words), "".join(words[-2:]) if re.fullmatch(CODE, "".join(words[-1:])) else "")
    match = next(filter(None, map(ENTITY.fullmatch, tails)), None)
    return match and PLURALS.get(match[1], f"{match[1]}s")


def _is_clock(name: str, values: "pd.Series[Any]", groups: "pd.Series[Any] | None") -> bool:
    words = " ".join(words_of(name))
    is_named = values.dtype.kind in "if" and CLOCK.fullmatch(words)
    if not (values.dtype.kind == "M" or is_named) or BIRTH.fullmatch(words):
        return False
    if values.nunique() < MIN_MOMENTS:
        return False
    moments = values.dropna()
    if is_named and words == "time":  # a time of day, or a duration, unless it never turns back
        return moments.is_monotonic_increasing or moments.is_monotonic_decreasing
    return _runs_one_way(moments.diff()) or (
        groups is not None and _runs_one_way(moments.groupby(groups).diff())
    )


def _runs_one_way(steps: "pd.Series[Any]") -> bool:
    """Whether far more steps go one way than chance allows. Each new shop starts with one back."""
    zero = pd.Timedelta(0) if steps.dtype.kind == "m" else 0
    fewer, more = sorted((int((steps > zero).sum()), int((steps < zero).sum())))
    if not fewer:
        return more >= MIN_MOMENTS - 1
    return more >= 1.9 * fewer and more - fewer >= 3 * np.sqrt(more + fewer)


def _group_evidence(frame: pd.DataFrame, target: str, texts: set[str]) -> dict[str, str]:
    """The columns that could be groups, each with the reason to impose it, if there is one."""
    ends = {*frame.columns[:MAX_COLUMNS], *frame.columns[-MAX_COLUMNS:], target}
    names = [name for name in frame.columns if name in ends or entity_of(name)]
    part = frame[names].iloc[subsample(len(frame), MAX_ROWS)]
    codes = pd.DataFrame({name: pd.factorize(part[name], sort=True)[0] for name in names})
    # Copies of a row make every column look constant. A row number would hide that they are copies.
    is_counter = [part[n].dtype.kind != "f" and codes[n].is_unique and n != target for n in names]
    if not all(is_counter):
        codes = codes[~codes.loc[:, ~np.array(is_counter)].duplicated()]
    codes = codes.sample(frac=1, random_state=0)

    found = {}
    for position, name in enumerate(names):
        own = codes[name].to_numpy()
        if name == target or name in texts or np.sum(np.bincount(own + 1)[1:] > 1) < MIN_GROUPS:
            continue
        if not _holds_labels(name, part[name], is_first=not position):
            continue
        is_number = part[name].dtype.kind in "if"
        reason = _reason(name, codes, target, is_number, frame[name])
        if reason or not is_number or _is_coded(name):
            found[name] = reason
    return found


def _is_coded(name: str) -> bool:
    return CODED.fullmatch(" ".join(words_of(name))) is not None


def _holds_labels(name: str, values: "pd.Series[Any]", is_first: bool) -> bool:
    """Text does. Whole numbers do if they are named so, come first, or count up from somewhere."""
    if entity_of(name) or values.dtype.kind not in "ifM":
        return True
    if values.dtype.kind == "M" or (values % 1 > 0).any():
        return False
    return is_first or _is_coded(name) or values.nunique() > (values.max() - values.min()) / 2


def _reason(
    name: str, codes: pd.DataFrame, target: str, is_number: bool, whole: "pd.Series[Any]"
) -> str:
    if entity_of(name) or name.lower() in BARE_IDS:
        return "it says whose row each is"
    if ORDINARY.fullmatch(" ".join(words_of(name))):
        return ""
    own = codes[name].to_numpy()
    order = np.argsort(own, kind="stable")
    order = order[own[order] >= 0]
    same = np.diff(own[order]) == 0
    is_amount = is_number and not _is_coded(name)
    constant = [
        other
        for other in codes.columns.drop(name)
        if _is_constant(values := codes[other].to_numpy()[order], same)
        # An age decides “is an adult” too, but what an amount decides changes slowly along it.
        and not (is_amount and _changes_slowly(values[1:][~same]))
    ]
    if target in constant:
        reason = "the target never changes within one of its values"
    elif len(constant) > 1:
        reason = f"{listed(constant)} never change within one of its values"
    else:
        return ""
    return reason if whole.dropna().duplicated(keep=False).sum() >= len(whole) / 2 else ""


def _is_constant(values: Ints, same_group: Ints) -> bool:
    """Whether neighbours in one group agree, where neighbours by chance often would not."""
    changes = np.count_nonzero(np.diff(values)[same_group])
    by_chance = same_group.sum() * (1 - np.sum((np.bincount(values + 1) / len(values)) ** 2))
    return bool(by_chance >= 8 and changes <= 0.01 * by_chance)


def _changes_slowly(values: Ints) -> bool:
    shuffled = np.random.default_rng(0).permutation(np.tile(values, 10))
    return bool(np.abs(np.diff(values)).mean() < 0.5 * np.abs(np.diff(shuffled)).mean())
