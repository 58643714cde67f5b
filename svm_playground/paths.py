"""Where the files that are loaded by path lie."""

from pathlib import Path

PACKAGE = Path(__file__).parent
# Installed, app.py, pages/ and datasets/ live in root/; in a checkout they are next door.
ROOT = PACKAGE / "root" if (PACKAGE / "root").is_dir() else PACKAGE.parent
ASSETS = PACKAGE / "ui" / "assets"
ENTRY = PACKAGE / "server" / "entry" / "every_page.py"
