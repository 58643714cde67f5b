import os
import stat
import time

import pytest

from svm_playground import capacity
from svm_playground.server import store as stores
from svm_playground.server.store import Store
from svm_playground.ui.state.keeper import Keeper
from tests.app.test_workspace import TABLES, fresh, give, table


def keeper_in(store, secret="secret", tab="tab"):
    browser = store.browser(secret)
    return Keeper(fresh(), browser, tab, browser.new_work())


def with_upload(store, file=TABLES[0], **names):
    keeper = keeper_in(store, **names)
    give(keeper.workspace, *file)
    keeper.save()
    return keeper


def everything(store):
    return b"".join(path.read_bytes() for path in store.root.rglob("*") if path.is_file())


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "store", is_hosted=False)


def test_only_the_owner_can_read_it_and_it_does_not_hold_the_secret(store):
    with_upload(store, secret="open-sesame")
    paths = [store.root, *store.root.rglob("*")]
    assert {stat.S_IMODE(path.stat().st_mode) for path in paths} == {0o600, 0o700}
    assert b"open-sesame" not in everything(store) + str(paths).encode()


def test_work_is_listed_for_its_own_browser_alone_and_never_when_hosted(store):
    with_upload(store)
    assert [summary for _, summary in keeper_in(store, tab="new").recent()] == ["a.csv"]
    assert keeper_in(store, secret="another").recent() == []
    assert keeper_in(Store(store.root, is_hosted=True), tab="new").recent() == []


def test_files_not_on_show_leave_memory_and_come_back(store):
    keeper = with_upload(store)
    first, key = keeper.workspace.files.train, keeper.workspace.work.key
    give(keeper.workspace, *TABLES[2])
    keeper.save()
    assert (first._content, first._table) == (None, None)
    keeper.workspace.choose(key)
    assert keeper.workspace.experiment.table().columns == ("u", "v", "label")


def test_forgetting_a_file_leaves_nothing_of_it(store):
    keeper = with_upload(store, ("private.csv", table(("salary", "age", "label"))))
    workspace, train = keeper.workspace, keeper.workspace.files.train
    workspace.change(roles=(("salary", "drop"),))
    workspace.searches.put(workspace.experiment, {"feature": "salary"})
    give(workspace, *TABLES[0])
    keeper.save()
    assert b"salary" in everything(store)
    workspace.forget(train)
    keeper.tidy()
    assert not [word for word in (b"salary", b"private") if word in everything(store)]
    assert TABLES[0][1] in everything(store)


def test_what_passes_the_budget_is_named_and_stays_usable(tmp_path):
    store = Store(tmp_path / "store", is_hosted=False, disk_mb=0.01)
    keeper = with_upload(store, ("large.csv", table(rows=2000)))
    assert keeper.problem.startswith("large.csv cannot be kept")
    key = keeper.workspace.work.key
    keeper.workspace.choose("moons")
    keeper.save()
    keeper.workspace.choose(key)
    assert keeper.workspace.experiment.table().n_rows == 2000
    assert len(everything(store)) <= store.budget


def test_one_hosted_tab_cannot_take_the_whole_budget(tmp_path):
    store = Store(tmp_path / "store", is_hosted=True, disk_mb=0.05)
    assert "a tab's" in with_upload(store, ("large.csv", table(rows=2000))).problem
    assert not with_upload(store, secret="another").problem


def test_a_store_that_cannot_be_written_says_so(tmp_path):
    (tmp_path / "file").touch()
    keeper = with_upload(Store(tmp_path / "file" / "store", is_hosted=False))
    assert keeper.problem.startswith("Your work cannot be kept")


def test_damaged_work_is_refused_and_changes_nothing(store):
    folder, keeper = with_upload(store).folder, with_upload(store, TABLES[2], tab="other")
    (folder.path / stores.DOCUMENT).write_text('{"version": 2, "works": [')
    with pytest.raises(ValueError, match="damaged"):
        keeper.reopen(folder)
    assert keeper.workspace.files.train.name == "b.csv"


@pytest.mark.parametrize(("is_hosted", "hours"), [(True, 2), (False, 30 * 24)])
def test_work_is_deleted_when_its_time_is_up(tmp_path, is_hosted, hours):
    store = Store(tmp_path / "store", is_hosted)
    with_upload(store)
    store.expire(time.time() + hours * 3600 - 600)
    assert TABLES[0][1] in everything(store)
    store.expire(time.time() + hours * 3600 + 600)
    assert not list(store.root.iterdir())


def test_a_hosted_server_deletes_what_a_killed_one_left_and_no_more(tmp_path, monkeypatch):
    monkeypatch.setenv(stores.PLACE, str(tmp_path))
    running = Store.open(is_hosted=True)
    with_upload(running)
    (tmp_path / f"{stores.HOSTED_PREFIX}{os.getpid()}-1-abc").mkdir()
    (tmp_path / "unrelated").mkdir()
    Store.open(is_hosted=True)
    assert set(tmp_path.iterdir()) == {running.root, tmp_path / "unrelated"}


@pytest.mark.parametrize(
    "files",
    [
        {"memory.max": "536870912", "cpu.max": "50000 100000"},
        {"a/memory.max": "536870912", "a/b/memory.max": "max", "a/b/cpu.max": "100000 100000"},
        {
            "memory/memory.limit_in_bytes": "536870912",
            "cpu/cpu.cfs_quota_us": "100000",
            "cpu/cpu.cfs_period_us": "100000",
        },
    ],
    ids=["container", "service", "cgroup 1"],
)
def test_the_limits_of_a_container_are_heeded(tmp_path, files):
    texts = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (texts | {"proc/self/cgroup": "0::/a/b"}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert (capacity.cores(tmp_path), capacity.memory_mb(tmp_path)) == (1, 512)
