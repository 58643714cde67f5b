"""Install the project in a clean environment outside the checkout, and use it there.

    python -m tests.check_install [wheel|git|editable] [--python 3.13]

It needs uv and Chromium. `git` installs the last commit; the others take the files as they stand.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.browser import driver
from tests.test_docs import EXAMPLES

UV = sys.executable, "-m", "uv", "--quiet"
OTHER_PACKAGE = "OWNER = 'somebody else'\n"
TABLE = "x,label\n" + "".join(f"{k / 7},{'high' if k > 20 else 'low'}\n" for k in range(40))

LIBRARY = """
import joblib, pandas, datasets
from svm import SVC
assert list(SVC().fit([[0], [1]], ["a", "b"]).predict([[1]])) == ["b"]
assert list(joblib.load("model.joblib").predict(pandas.DataFrame({"x": [5.0]}))) == ["high"]
assert datasets.OWNER == "somebody else"
"""
RUN_EXAMPLES = f"""
for name, code in {EXAMPLES!r}.items():
    exec(compile(code, name, "exec"), {{"__name__": "example"}})
"""


def install(kind: str, python: str, folder: Path) -> Path:
    """Returns the environment's folder of programs."""
    programs = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
    subprocess.run([*UV, "venv", "--python", python, programs.parent], check=True)
    other = site_packages(programs) / "datasets"
    other.mkdir()
    (other / "__init__.py").write_text(OTHER_PACKAGE)
    if kind == "wheel":
        subprocess.run([*UV, "build", driver.ROOT, "--wheel", "--out-dir", folder], check=True)
    sources = {
        "wheel": list(folder.glob("*.whl")),
        "git": [f"git+{driver.ROOT.as_uri()}"],
        "editable": ["--editable", driver.ROOT],
    }
    subprocess.run([*UV, "pip", "install", "--python", programs.parent, *sources[kind]], check=True)
    return programs


def site_packages(programs: Path) -> Path:
    return next(programs.parent.glob("[Ll]ib/**/site-packages"))


def check(programs: Path, folder: Path) -> None:
    command, installed = programs / "svm-playground", site_packages(programs)
    assert not [name for name in ("app.py", "pages", "tests") if (installed / name).exists()]
    assert [path.read_text() for path in installed.glob("datasets/*.py")] == [OTHER_PACKAGE]

    with driver.serve(command, "--port", cwd=folder) as (url, _), driver.chromium() as browser:
        app = driver.App(browser, url)
        app.page.set_default_timeout(180_000)  # the first start compiles the solver
        app.open("/?data=messages")  # an example that is a file in the package
        assert "Support vectors" in app.facts(), app.text
        app.open()
        for page in sorted(driver.ROOT.glob("pages/*.py")):
            assert app.go(page.stem.capitalize()).text, page
            print("served", page.stem)

    (folder / "table.csv").write_text(TABLE)
    fit = [command, "fit", "table.csv", "--json", "--save", "model.joblib"]
    assert json.loads(subprocess.check_output(fit, cwd=folder))["test_score"] > 0.8
    subprocess.run([programs / "python", "-c", LIBRARY + RUN_EXAMPLES], cwd=folder, check=True)
    print(f"fit and {len(EXAMPLES)} examples work, and the other `datasets` is unharmed")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", nargs="?", default="wheel", choices=("wheel", "git", "editable"))
    parser.add_argument("--python", default=sys.executable)
    given = parser.parse_args()
    os.environ.pop("PYTHONPATH", None)
    with tempfile.TemporaryDirectory() as folder:
        check(install(given.kind, given.python, Path(folder)), Path(folder))


if __name__ == "__main__":
    main()
