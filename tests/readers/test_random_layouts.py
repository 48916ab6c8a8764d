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


def test_a_constant_last_number_is_not_taken_for_the_dimension_in_a_suite_of_ones_own(files):
    names = [f"DE_{function}_{d}_30.txt" for function in (6, 15) for d in (30, 50)]
    with pytest.raises(InputError, match=r"may mean .* Say which with --pattern"):
        files.read(dict.fromkeys(names, "3 4 5\n1 2 3\n"), "mine")


def test_an_algorithm_may_be_named_f(files):
    matrix = "".join(f"{20 - row} {30 - row} {40 - row}\n" for row in range(14))
    reading = files.read(dict.fromkeys(["E_3_10.txt", "F_3_10.txt"], matrix), "cec2017")
    found = [(r.algorithm, r.function, r.dimension) for r in reading.results]
    assert sorted(found) == [("E", 3, 10), ("F", 3, 10)]
