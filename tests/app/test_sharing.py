import json
from contextlib import suppress
from pathlib import Path
from urllib.parse import parse_qsl

import pytest
from hypothesis import given
from hypothesis import strategies as st

from svm_playground.experiment import Experiment, Files, Upload
from svm_playground.settings import DATA_TITLES, KINDS, Settings, Setup, link, scene
from svm_playground.settings.fields import Point
from svm_playground.settings.setup import STORED_NAMES
from svm_playground.tables import DataError, ReadOptions
from tests.helpers import table_text, uploaded

FIXTURES = Path(__file__).parents[1] / "fixtures"
coordinates = st.floats(-1e6, 1e6)
scenes = st.builds(
    lambda data, **changes: Setup.of(data).changed(**changes),
    st.sampled_from(list(DATA_TITLES)),
    C=st.floats(1e-9, 1e12),
    gamma=st.floats(1e-12, 1e9) | st.sampled_from(["scale", "auto"]),
    seed=st.integers(0, 2**32 - 1),
    x=st.text(),
    balanced=st.booleans(),
    held=st.dictionaries(st.text(), st.text()).map(lambda held: tuple(held.items())),
    removed=st.frozensets(st.integers(0, 300)),
    placed=st.lists(
        st.builds(Point, st.integers(0, 300), coordinates, coordinates, st.integers(0, 2)),
        unique_by=lambda point: point.id,
    ).map(tuple),
)
junk = (
    st.text() | st.text('0123456789-_,.e{}[]":naif') | st.sampled_from(["nan", "inf", "1e999", "²"])
)


def opened(query):
    return link.read(dict(parse_qsl(query, keep_blank_values=True)))


def stored_texts(setup, names):
    texts = {STORED_NAMES[name]: text for name, text in setup.texts().items()}
    return {name: texts[name] for name in names}


@given(scenes)
def test_a_link_and_a_file_both_give_the_settings_back(settings):
    assert opened(link.write(settings)) == link.Opened(settings)
    assert scene.read(scene.write(scene.Scene(settings, Files(), "sweeps"))).setup == settings


@given(st.dictionaries(st.sampled_from(list(KINDS)), junk, min_size=5))
def test_a_damaged_link_still_gives_settings_that_can_be_shared(query):
    settings = link.read(query).setup
    assert opened(link.write(settings)).setup == settings


def test_a_damaged_link_keeps_its_sound_parts_and_names_the_rest():
    result = opened("data=circles&C=-3&gamma=0.5")
    assert (result.setup["data"], result.setup["gamma"]) == ("circles", 0.5)
    assert "C must be a number above 0" in result.problem


def test_the_largest_scene_fits_in_a_link_and_a_longer_link_is_refused():
    placed = tuple(Point(5000 + n, -1.2345, -1.2345, 1) for n in range(1000))
    largest = Setup().changed(size=5000, removed=frozenset(range(0, 5000, 2)), placed=placed)
    assert opened(link.write(largest)) == link.Opened(largest)
    assert "characters long" in link.read({"x": "a" * (link.MAX_CHARACTERS + 1)}).problem


def test_nothing_of_an_upload_goes_into_a_link():
    secret = {"target": "secret", "x": "secret", "y": "secret", "only": ("secret",)}
    secret |= {"roles": (("secret", "drop"),), "held": (("secret", "secret"),)}
    query = link.write(Setup.of("upload").changed(C=3.0, **secret))
    assert query == "v=2&data=upload&C=3"


def test_a_scene_file_brings_its_uploads():
    rows = [(k * 0.61 % 1, k * 0.37 % 1, "ab"[k % 2]) for k in range(30)]
    before = uploaded(table_text("uvy", rows), table_text("uvy", rows[:9]), target="y", C=5.0)
    after = scene.read(scene.write(scene.Scene(Setup(before.settings), before.files, "data")))
    result = Experiment(after.setup.settings, after.files).result()
    assert (result.test.f == before.result().test.f).all()
    assert (after.page_name, len(result.test.y)) == ("data", 9)


def test_a_scene_file_keeps_how_its_upload_was_read():
    options = ReadOptions(delimiter=";", missing=("-999",))
    upload = Upload.read("a.csv", b"u;y\n1;a\n-999;b\n3;a\n", options)
    saved = scene.write(scene.Scene(Setup.of("upload"), Files(upload), "data"))
    again = scene.read(saved).files.train
    assert again.options == options
    assert again.table.frame["u"].isna().tolist() == [False, True, False]


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | junk,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(junk, inner, max_size=3),
    max_leaves=4,
)


@pytest.mark.parametrize("part", ["", "settings", "files", "files.train", "files.train.options"])
@given(data=st.data())
def test_a_damaged_scene_opens_or_gives_a_message(part, data):
    stored = node = json.loads((FIXTURES / "scene-v1.json").read_bytes())
    for key in filter(None, part.split(".")):
        node = node[key]
    node[data.draw(st.sampled_from(list(node)))] = data.draw(json_values)
    with suppress(DataError):
        assert isinstance(scene.read(json.dumps(stored).encode()).setup.settings, Settings)


@pytest.mark.parametrize("content", [b"", b"\x89PNG", b"[]", b"[" * 100_000, b'{"format": "x"}'])
def test_other_files_are_not_scenes(content):
    with pytest.raises(DataError, match="not a scene file"):
        scene.read(content)


def test_an_oversized_scene_is_refused(monkeypatch):
    monkeypatch.setattr(scene, "MAX_SCENE_BYTES", 100)
    with pytest.raises(DataError, match="at most"):
        scene.read((FIXTURES / "scene-v1.json").read_bytes())


@pytest.mark.parametrize("version", [1, 2])
def test_stored_links_still_open_whole(version):
    """Each stored link, with every setting that it stood for and the fit that it gave."""
    for stored in json.loads((FIXTURES / f"links-v{version}.json").read_bytes()):
        result = opened(stored["link"])
        settings = result.setup.settings
        assert not result.problem
        assert stored_texts(result.setup, stored["settings"]) == stored["settings"]
        assert Experiment(settings).result().machines[0].dual == pytest.approx(
            stored["dual"], rel=1e-3
        )


def test_version_1_keeps_its_range_of_gamma():
    assert opened("v=1&data=iris").setup["grid_gamma"] == (-15, 3)
    assert opened("v=1&data=iris&grid_gamma=-3,1").setup["grid_gamma"] == (-3, 1)
    assert opened("v=2&data=iris").setup == opened("data=iris").setup == Setup.of("iris")


@pytest.mark.parametrize("query", ["v=1&large=linear&hard=1", "large=linear"])
def test_the_old_linear_model_opens_as_the_linear_kernel_on_all_rows(query):
    found = opened(f"data=cancer&C=3&{query}")
    values = [found.setup[name] for name in ("model", "kernel", "large", "C", "hard")]
    assert (values, found.problem) == (["c", "linear", "all", 3, False], "")


def test_a_selected_cell_stays_with_its_data_set():
    selected = Setup.of("iris").changed(grid_cell="rbf,3,1", grid_map="fine")
    assert selected.moved_to(Setup.of("wine")) == Setup.of("wine")


def test_a_scene_file_of_version_1_still_opens_whole():
    content = (FIXTURES / "scene-v1.json").read_bytes()
    stored, found = json.loads(content), scene.read(content)
    assert stored_texts(found.setup, stored["settings"]) == stored["settings"]
    result = Experiment(found.setup.settings, found.files).result()
    assert (found.page_name, len(result.train.y), len(result.test.y)) == ("compare", 24, 6)
    assert result.split.train.data.features == ("größe", "kind")
