"""What `run` shows a user before and after a study."""

import shlex

from ...models import reference
from ..home import Home
from ..result import Result
from ..study import Study
from .summary import leaderboard_result


def first_look(home: Home, study: Study) -> Result:
    """Give a new user something to read while the first run compiles."""
    if study.name != "quick" or home.database.exists():
        return Result()
    return leaderboard_result(reference.collections("cec2022"))


def next_steps(home: Home, study: Study) -> Result:
    """List commands that build on a study, and give the report's address."""
    steps = []
    if study.landscapes:
        steps.append(
            ("sql stable_features", "the features to trust; `cecatlas sql` lists more queries")
        )
    if study.algorithms:
        steps.append((f"compare {shlex.quote(study.name)}", "the whole ranking, with tests"))
    if study.name == "quick":
        steps.append(("benchmark mine.py:search --suite cec2022", "place your own optimiser"))
        steps.append(("run transformations", "the landscape study at full size"))
    steps.append(("dev", "browse and materialise the assets in Dagster"))
    where = "" if home.is_default else f" --home {shlex.quote(str(home.root))}"
    lines = [f"  cecatlas {command}{where}  # {why}" for command, why in steps]
    report = f"Report: {(home.report / 'index.html').as_uri()}"
    return Result("\n".join(["Try next", *lines, "", report]))
