"""Any sequence of actions can be undone, saved as a scene, and kept in the store."""

import json
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from svm_playground.experiment import Files, editing
from svm_playground.experiment.search import stored as stored_search
from svm_playground.experiment.search import tuning
from svm_playground.server.store import Store
from svm_playground.settings import Settings, Setup, scene
from svm_playground.tables import ReadOptions
from svm_playground.ui.state import incoming, record, scenes
from svm_playground.ui.state.incoming import Incoming
from svm_playground.ui.state.keeper import Keeper
from svm_playground.ui.state.workspace import Workspace
from tests.helpers import table_text

FIXTURES = Path(__file__).parents[1] / "fixtures"
PROSE = b"""Dear all,
The meeting on Tuesday has been moved, as the room is being painted.
Please bring your notes, and tell anybody whom I have missed.
We will start with the budget and finish by noon.
Many thanks, and see you there.
"""


def table(header=("u", "v", "label"), rows=24, shift=0):
    cells = [(round((k + shift) * 0.61 % 1, 2), k * 3 % 7 + 0.5, "ab"[k % 2]) for k in range(rows)]
    return table_text(header, cells).encode()


TABLES = [("a.csv", table()), ("a.csv", table(shift=1)), ("b.csv", table(("p", "q", "class")))]


def give(workspace, name, content, slot="train", options=None):
    """What an upload box does. Returns whether the file could be read."""
    file = Incoming(name, content, options or ReadOptions(), slot, is_in_use=bool(options))
    try:
        arrival = incoming.read(file, workspace.work, workspace.cache)
    except ValueError:
        return False
    incoming.take_in(workspace, file, arrival)
    return True


def read_again(workspace, **options):
    train = workspace.files.train
    return give(workspace, train.name, train.content, options=ReadOptions(**options))


def saved(workspace):
    return scene.write(scenes.scene_of(workspace, "data"))


def described(work):
    uploads = work.files.train, work.files.test, work.prediction_file
    return work.setup.settings, *(u and (u.name, u.content, u.options) for u in uploads)


def fresh():
    return Workspace("main", Settings())


class Visit(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        browser = Store(self.folder / "store", is_hosted=False).browser("secret")
        self.workspace = fresh()
        self.keeper = Keeper(self.workspace, browser, "tab", browser.new_work())
        self.before_each, self.scenes, self.sliding = [], [], None

    @property
    def now(self):
        return described(self.workspace.work)

    def act(self, action, sliding=None):
        """Whatever the action changes, one Undo takes back. A slider's moves count as one."""
        before = self.now
        action()
        if self.now != before:
            if sliding is None or sliding != self.sliding:
                self.before_each.append(before)
            self.sliding = sliding
            if self.now != self.before_each[-1]:
                copy = replace(self.workspace)
                copy.undo()
                assert described(copy.work) == self.before_each[-1]
        elif self.workspace.sliding != self.sliding:
            self.sliding = None

    @rule(name=st.sampled_from(["C", "noise", "holdout"]), value=st.sampled_from([0.1, 0.3, 0.5]))
    def slide(self, name, value):
        self.act(lambda: self.workspace.change(**{name: value}), name)

    @precondition(lambda self: self.workspace.settings.is_toy)
    @rule(x=st.integers(-2, 2))
    def draw(self, x):
        def add():
            self.workspace.checkpoint()
            self.workspace.adopt(editing.add(self.workspace.settings, float(x), 0.5, 0))

        self.act(add)

    @precondition(lambda self: self.workspace.files.train and self.workspace.task)
    @rule()
    def drop_a_column(self):
        first = self.workspace.experiment.table().columns[0]
        self.act(lambda: self.workspace.change(roles=((first, "drop"),)))

    @rule(data=st.data())
    def choose(self, data):
        keys = dict.fromkeys(["moons", "sine", "iris", *self.workspace.works])
        key, before = data.draw(st.sampled_from(list(keys))), self.workspace.works
        self.workspace.choose(key)
        self.sliding = self.workspace.sliding or None
        if key in before and self.workspace.files.train:
            assert self.now == described(before[key])

    @rule(file=st.sampled_from(TABLES), slot=st.sampled_from(["train", "test", "predict"]))
    def upload(self, file, slot):
        if slot != "test" or self.workspace.files.train:
            self.act(lambda: give(self.workspace, *file, slot))

    @rule(content=st.sampled_from([PROSE, b""]), slot=st.sampled_from(["train", "test", "predict"]))
    def upload_a_wrong_file(self, content, slot):
        before = self.now
        if (slot != "test" or self.workspace.files.train) and "prose" not in str(before[1]):
            give(self.workspace, "prose.txt", content, slot)
            assert self.now == before

    @precondition(lambda self: self.workspace.files.train)
    @rule(header=st.booleans())
    def change_first_row(self, header):
        self.act(lambda: read_again(self.workspace, header=header))

    @rule(data=st.sampled_from(["moons", "xor"]))
    def open_a_lesson(self, data):
        self.act(lambda: self.workspace.open(Files(), Setup.of(data).changed(gamma=7.0)))

    @rule(score=st.integers())
    def finish_a_search(self, score):
        self.workspace.searches.put(self.workspace.experiment, {"score": score})

    @rule()
    def save_a_scene(self):
        self.scenes.append((saved(self.workspace), self.now))

    @precondition(lambda self: self.scenes)
    @rule(data=st.data(), slot=st.sampled_from(["train", "test", "predict"]))
    def open_a_scene(self, data, slot):
        content, then = data.draw(st.sampled_from(self.scenes))
        self.act(lambda: give(self.workspace, "scene.json", content, slot))
        assert self.now == then

    @invariant()
    def a_scene_holds_this_data_set_and_no_other(self):
        other, content = fresh(), saved(self.workspace)
        assert give(other, "scene.json", content)
        assert described(other.work) == self.now
        assert other.searches.get(other.experiment) == self.workspace.searches.get(
            self.workspace.experiment
        )
        assert len(json.loads(content)["files"]) == len(self.workspace.work.uploads)

    @invariant()
    def the_store_holds_everything(self):
        self.keeper.save()
        again = record.read(self.keeper.folder.read(), self.keeper.folder.path)
        assert record.write(again) == record.write(self.workspace)
        assert [*map(described, again.works.values())] == [
            *map(described, self.workspace.works.values())
        ]

    def teardown(self):
        """Undoing everything passes through the state before each action, and loses no file."""
        try:
            files = {key for key, work in self.workspace.works.items() if work.files.train}
            passed = [self.now]
            while self.workspace.last_step:
                self.workspace.undo()
                passed.append(self.now)
            place = 0
            for state in reversed(self.before_each):
                place = passed.index(state, place)
            assert files <= set(self.workspace.works)
            assert not any(w.setup.settings.is_edited for w in self.workspace.works.values())
        finally:
            shutil.rmtree(self.folder)


TestVisit = Visit.TestCase
TestVisit.settings = settings(max_examples=15, stateful_step_count=20, phases=[Phase.generate])


def test_there_is_nothing_to_undo_until_work_is_replaced():
    workspace = fresh()
    workspace.change(panel="slack", present=True)
    workspace.choose("iris")
    assert workspace.last_step is None
    workspace.change(C=3.0)
    workspace.change(C=1.0)  # slid back to where it was
    assert workspace.last_step is None


def test_undo_leaves_what_is_on_show_unless_the_step_changed_it():
    workspace = fresh()
    workspace.apply("Show me", C=2.0, best=True)
    workspace.change(slack=True)
    workspace.undo()
    assert workspace.setup == Setup().changed(slack=True)


def test_reading_a_file_in_another_way_and_back_restores_its_roles_and_search():
    workspace = fresh()
    give(workspace, *TABLES[0])
    workspace.change(roles=(("u", "drop"),), C=4.0)
    before = workspace.settings
    workspace.searches.put(workspace.experiment, {"best": 1})
    read_again(workspace, header=False)
    assert (workspace.settings.roles, workspace.settings.C) == ((), 4)
    assert workspace.searches.get(workspace.experiment) is None
    read_again(workspace, header=True)
    assert workspace.settings == before
    assert workspace.searches.get(workspace.experiment) == {"best": 1}


def test_a_file_with_a_bad_target_joins_the_list_without_taking_over():
    workspace = fresh()
    for _ in range(2):
        give(workspace, "one.csv", table().replace(b",b", b",a"))
        assert workspace.settings == Settings()
    assert [work.files.train.name for work in workspace.remembered.values()] == ["one.csv"]


def test_a_file_that_other_options_make_usable_takes_over_in_one_step():
    workspace, content = fresh(), table().replace(b",", b"#")
    give(workspace, "odd.csv", content)
    file = Incoming("odd.csv", content, ReadOptions(delimiter="#"))
    incoming.take_in(workspace, file, incoming.read(file, workspace.work, workspace.cache))
    assert workspace.experiment.plan().target == "label"
    workspace.undo()
    assert (workspace.settings, workspace.last_step) == (Settings(), None)


def test_a_link_made_with_an_upload_lends_its_model_to_the_file_that_follows():
    workspace = Workspace("main", replace(Settings.of("upload"), C=7.0))
    give(workspace, *TABLES[0])
    assert (workspace.settings.C, list(workspace.works)) == (7, [workspace.work.key])


def test_a_file_is_refused_when_the_memory_for_uploads_is_used_up(monkeypatch):
    monkeypatch.setattr(incoming, "UPLOADS_MB", 0)
    with pytest.raises(ValueError, match="memory for uploads"):
        incoming.read(Incoming(*TABLES[0]), fresh().work, fresh().cache)


def test_a_scene_keeps_its_target_and_roles_when_the_guesses_change():
    workspace = fresh()
    give(workspace, *TABLES[0])
    stored = json.loads(saved(workspace))
    assert (stored["settings"]["target"], stored["guessed"]["target"]) == ("label", "")
    # As a release with other guesses would have saved it.
    stored["settings"] |= {"target": "v", "task": "regression", "roles": '{"u":"drop"}'}
    give(workspace, "scene.json", json.dumps(stored).encode())
    plan = workspace.experiment.plan()
    assert (plan.target, [column.name for column in plan.used]) == ("v", ["label"])


def remark_on(**changes):
    stored = json.loads((FIXTURES / "scene-v1.json").read_bytes())
    stored["settings"] |= changes.pop("settings", {})
    return scenes.opened(scene.read(json.dumps(stored | changes).encode())).remark


def test_a_scene_of_version_1_says_what_it_had_left_to_be_guessed():
    assert "its target and roles" in remark_on(settings={"target": ""})
    assert "some columns' roles" in remark_on()
    roles = '{"noise":"drop","größe":"number","kind":"category"}'
    assert remark_on(settings={"roles": roles}) == ""


def test_a_scene_of_version_1_says_when_other_rows_are_held_out_now():
    workspace = fresh()
    rows = [
        (round(k % 40 * 0.6180 % 1, 4), round(k % 40 * 0.377 % 1, 4), k % 2) for k in range(160)
    ]
    give(workspace, "copies.csv", table_text(("u", "v", "label"), rows).encode())
    stored = json.loads(saved(workspace))
    del stored["settings"]["split"]
    assert "at random" in remark_on(settings=stored["settings"], files=stored["files"])


def test_a_scene_of_version_2_still_opens_whole():
    workspace = fresh()
    assert give(workspace, "scene.json", (FIXTURES / "scene-v2.json").read_bytes())
    result, experiment = workspace.experiment.result(), workspace.experiment.without(*tuning.UNUSED)
    rows = len(result.train.y), len(result.test.y), workspace.prediction_file.table.n_rows
    assert (rows, workspace.settings.C, workspace.experiment.plan().target) == (
        (30, 8, 3),
        4,
        "label",
    )
    best = stored_search.from_data(workspace.searches.get(experiment), experiment).recommended
    assert (best.log_C, best.log_gamma) == (0, -3)
