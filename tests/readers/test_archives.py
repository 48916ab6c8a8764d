import pytest

from cecatlas.transforms.readers.files import limits


def test_zips_may_nest_three_deep_and_no_deeper(files):
    packed = files.zipped({"A_1_10.txt": files.text(files.matrix([1.5]))})
    for _ in range(2):
        packed = files.zipped({"in.zip": packed})
    assert files.finals({"all.zip": packed}) == {"A f1_d10": [1.5]}
    assert "nested more than 3 deep" in files.refusal({"all.zip": files.zipped({"in.zip": packed})})


@pytest.mark.parametrize(
    "name", ["../A_1_10.txt", "a\\..\\..\\A_1_10.txt", "/A_1_10.txt", "C:/A_1_10.txt"]
)
def test_a_member_that_points_outside_is_refused_and_nothing_is_extracted(files, name):
    before = set(files.root.rglob("*.txt"))
    assert "points outside" in files.refusal({"all.zip": files.zipped({name: "1"})})
    assert set(files.root.rglob("*.txt")) == before


def test_a_cut_off_or_damaged_zip_is_refused(files):
    packed = files.zipped({"A_1_10.txt": files.text(files.matrix())})
    assert "damaged or incomplete" in files.refusal({"all.zip": packed[:-30]})
    assert "cannot be read" in files.refusal({"all.zip": packed[:60] + b"\0\0\0" + packed[63:]})


@pytest.mark.parametrize("limit", ["FILE_BYTES", "ARCHIVE_BYTES", "TOTAL_BYTES", "FILES", "CELLS"])
def test_each_limit_is_enforced(files, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    members = {f"A_{f}_10.txt": files.text(files.matrix()) for f in (1, 3, 4)}
    assert "Split it" in files.refusal({"all.zip": files.zipped(members)})
