"""`export aslib`: a collection as an ASlib scenario."""

from pathlib import Path

from ...analytics.captioned import with_footnote
from ...analytics.performance.loading import load_labels
from ...analytics.selection.aslib import write_scenario
from ...analytics.selection.scenario import Scenario
from ...models.warehouse import Warehouse
from ...transforms.wording import counted, listing
from ..result import Result


def export_aslib(warehouse: Warehouse, collection: str, folder: Path) -> Result:
    """Write a collection's stored ranks and features as a scenario."""
    scenario, labels = Scenario.load(warehouse, collection), load_labels(warehouse, collection)
    write_scenario(scenario, collection, labels, folder)
    algorithms = counted(len(scenario.algorithms), "algorithm")
    lines = [f"Wrote {algorithms} on {counted(len(scenario.ranks), 'problem')} to {folder}."]
    if scenario.left_out:
        lines.append(f"Left out {counted(len(scenario.left_out), 'problem')} without features.")
    if apart := [label for name, label in labels.items() if name not in scenario.algorithms]:
        lines.append(f"Left out {listing(apart)}, for lack of results on some of the problems.")
    return Result("\n".join(with_footnote(lines, "".join(labels.values()))))
