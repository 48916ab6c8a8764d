import os
import re
from pathlib import Path

import pytest


@pytest.fixture
def look(browser):
    """Open a server's page in the browser. `CECATLAS_SCREENSHOTS` names a folder for pictures."""
    with browser.new_context(viewport={"width": 1500, "height": 950}) as context:
        context.route(re.compile(r"^https?://(?!127\.0\.0\.1)"), lambda route: route.abort())
        tab = context.new_page()
        tab.set_default_timeout(90_000)

        def open_(server, path, text):
            if path:
                tab.goto(f"{server.site}/{path}")
            tab.get_by_text(text).first.wait_for()
            if folder := os.environ.get("CECATLAS_SCREENSHOTS"):
                tab.wait_for_timeout(1500)
                tab.screenshot(
                    path=Path(folder, re.sub(r"\W+", "-", f"{path} {text}")[-70:] + ".png")
                )
            return tab

        yield open_
