"""Known results in random layouts and spellings are read right or refused, and never misread."""

import pytest

from cecatlas.transforms.errors import InputError

from .random_layouts import LAYOUTS, Writer

SEEDS = range(16)


def is_read(files, layout, seed):
    """Whether the files are read. If they are, every number must be right."""
    writer, suite = Writer(seed), "mine" if seed % 4 == 3 else "cec2017"
    # Without a suite's rules, or with functions that are also dimensions, only the order can tell.
    order = "dimension-first" if writer.name_form == "{a}_{d}_{f}" and suite == "mine" else None
    try:
        reading = files.read(writer.saved(layout), suite, order=order)
    except InputError as refusal:
        assert "--" in str(refusal)
        return False
    found = {(r.algorithm, r.function, r.dimension): r for r in reading.results}
    assert found.keys() == writer.truth.errors.keys()
    for key, errors in writer.truth.errors.items():
        if layout.startswith("summary"):
            assert found[key].statistics["mean"] == pytest.approx(errors[-1].mean(), rel=1e-12)
        else:
            assert sorted(found[key].runs.finals) == sorted(errors[-1])
    return True


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_is_read_right_or_refused_and_mostly_read(files, layout):
    assert sum(is_read(files, layout, seed) for seed in SEEDS) >= 0.75 * len(SEEDS)


@pytest.mark.slow
@pytest.mark.parametrize("layout", LAYOUTS)
def test_many_more_spellings_are_never_misread(files, layout):
    assert sum(is_read(files, layout, seed) for seed in range(100, 200)) >= 75
