"""Random series of commands. The test keeps its own copy of the rows after each, and compares."""

import random
from collections import Counter

import polars as pl
import pytest

from cecatlas.orchestration.runtime import refresh

TABLES = ("runs", "checkpoints", "run_diagnostics", "summaries", "ranks", "scores")
NUMBERS = ["collection", "algorithm", "problem", "run", "error", "value", "seed"]
RANKING = (
    "SELECT algorithm, score, place, problems FROM scores WHERE scheme = 'mean_rank' AND "
    "collection = ? ORDER BY 1"
)
PAST_RANKING = (
    "SELECT algorithm, mean_rank, place, problems FROM ranking_history WHERE change = ? ORDER BY 1"
)
ACCOUNTS = """
SELECT collection, algorithm, problem, sum(own.runs_added - own.runs_replaced)::INTEGER AS held
FROM changed_results AS own JOIN changes USING (change) GROUP BY ALL HAVING held <> 0
"""


class Series:
    def __init__(self, seed, atlas, ingest, study, benchmark, folder):
        self.random, self.atlas, self.folder = random.Random(seed), atlas, folder
        self.ingest, self.study, self.benchmark = ingest, study, benchmark
        self.warehouse = atlas.home.open()
        self.before, self.rankings, self.ever, self.restored = {}, {}, set(), 0

    def some(self, items):
        return sorted(self.random.sample(list(items), self.random.randint(1, len(items))))

    def table(self):
        runs, pick = self.random.choice([(1, 2), (1, 2, 3), (4, 5)]), self.random.choice
        errors = {
            name: {f: {run: pick([1.5, 2.5, 4.25]) for run in runs} for f in self.some([1, 2])}
            for name in self.some("ABC")
        }
        file = pick(["first.csv", "second.csv", "third.csv"])
        return lambda: self.ingest(file, errors)

    def log(self):
        (folder := self.folder / self.random.choice(["monday", "tuesday"])).mkdir(exist_ok=True)
        errors = {instance: self.random.choice([1.5, 2.5, 3.5]) for instance in self.some([1, 2])}
        listed = "".join(f", {instance}:9|0" for instance in errors)
        (folder / "f3.info").write_text(f"funcId = 3, DIM = 2, algId = 'L'\n%\nf3.dat{listed}\n")
        (folder / "f3.dat").write_text("".join(f"% f\n1 0 9\n9 0 {e}\n" for e in errors.values()))
        return lambda: self.atlas.ingest(folder, "bbob").text

    def edited_study(self):
        pick = self.random.choice
        section = (
            f"problems = {[f'cec2022_f{f}_d10' for f in self.some([1, 2])]}\n"
            f"algorithms = {self.some(['DE', 'PSO'])}\nruns = {pick([1, 2, 3])}\n"
            f"budget = {pick([200, 200, 300])}\n"
            f"variants.own.algorithm = '{pick(['DE', 'DE', 'PSO'])}'\n"
            f"keep_stored = {pick(['true', 'false'])}\n"
        )
        seed = pick([1, 1, 2])
        return lambda: self.study(section, seed=seed)

    def new_benchmark(self):
        pick = self.random.choice
        function = pick(["search", "search", "other"])
        options = {"dimension": pick([10, 20]), "runs": pick([1, 2]), "seed": pick([1, 2])}
        return lambda: self.benchmark(function, **options)

    def remove(self):
        held = self.warehouse.read("SELECT DISTINCT collection, algorithm FROM runs ORDER BY ALL")
        if held.height:
            collection, algorithm = self.random.choice(held.rows())
            names = [] if collection == "mine" else self.random.choice([[], [algorithm]])
            self.checked(lambda: self.atlas.remove(collection, names).text)

    def restore(self):
        changes = self.warehouse.read("FROM changes ORDER BY change")
        if not (
            options := changes.filter(pl.col("runs_replaced") > 0)["change", "collection"].rows()
        ):
            return
        change, collection = self.random.choice([options[-1], self.random.choice(options)])
        self.checked(lambda: self.atlas.restore(change).text)
        then, now = self.before[change], self.rows()
        replaced = then["runs"] - self.before.get(change + 1, now)["runs"]
        assert {row[:7] for row in replaced} <= {row[:7] for row in now["runs"]}
        if change == changes.filter(collection=collection)["change"].max():
            self.restored += 1
            for table in TABLES:
                own = [{row for row in rows[table] if row[0] == collection} for rows in (then, now)]
                assert own[0] == own[1], table

    def rows(self):
        with self.warehouse.reading():
            return {table: set(self.warehouse.read(f"FROM {table}").rows()) for table in TABLES}

    def last_change(self):
        return self.warehouse.read("SELECT coalesce(max(change), 0) FROM changes").item()

    def checked(self, command):
        before, last, old = self.rows(), self.last_change(), self.numbers()
        said = command()
        new = self.numbers()
        query = "SELECT change, collection, runs_added, runs_replaced FROM changes WHERE change > ?"
        made = self.warehouse.read(query, [last]).rows()
        assert len(made) == (old != new)
        for change, collection, added, replaced in made:
            self.before[change] = before
            self.rankings[change] = self.warehouse.read(RANKING, [collection]).rows()
            assert added - replaced == len(new) - len(old)
            assert replaced >= len(old - new)
            assert bool(replaced) == (f"`cecatlas restore {change}`" in " ".join(said.split()))
        self.ever |= new
        self.check_history(new)

    def numbers(self):
        return set(self.warehouse.read("FROM runs")[NUMBERS].rows())

    def check_history(self, runs):
        files = self.atlas.home.root.glob("warehouse.duckdb.replaced/*/*.runs.parquet")
        kept = {row for file in files for row in pl.read_parquet(file)[NUMBERS].rows()}
        assert self.ever <= runs | kept
        with self.warehouse.reading():
            read = self.warehouse.read
            accounts = {row[:3]: row[3] for row in read(ACCOUNTS).rows()}
            assert accounts == Counter(row[:3] for row in runs)
            assert {n: read(PAST_RANKING, [n]).rows() for n in self.rankings} == self.rankings
            optimizers = (
                "SELECT DISTINCT collection, algorithm, method, algorithm_version FROM runs"
            )
            assert read(optimizers)["collection", "algorithm"].is_unique().all()

    def step(self):
        kinds = [
            self.table,
            self.log,
            self.edited_study,
            self.new_benchmark,
            self.remove,
            self.restore,
        ]
        if command := self.random.choices(kinds, [3, 2, 3, 2, 1, 4])[0]():
            self.checked(command)
            if self.random.random() < 0.3:
                last = self.last_change()
                command()
                assert self.last_change() == last


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2])
def test_no_run_is_lost_and_the_history_accounts_for_each(
    seed, atlas, ingest, study, benchmark, tmp_path, monkeypatch
):
    # With an odd seed each unit is a write of its own, as in a long study.
    monkeypatch.setattr(refresh, "_FLUSH_SECONDS", 0 if seed % 2 else 60)
    series = Series(seed, atlas, ingest, study, benchmark, tmp_path)
    for _ in range(40):
        series.step()
    assert series.restored
