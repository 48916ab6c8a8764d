"""Write known results as people do, in random layouts and spellings."""

import csv
import io
from dataclasses import dataclass
from itertools import product
from random import Random

import numpy as np
import openpyxl

NAMES = [
    "Kite",
    "L-SHADE",
    "jSO",
    "my DE",
    "MOEA_DE",
    "SHADE4",
    "DE-rand-1",
    "EA4eigN100_10",
    "RUN",
]
PERCENT = [1, 2, 3, 5, 10, 20, 30, 40, 50, 60, 70, 80, 90, 100]
TITLES = {
    "algorithm": ["alg", "Algorithm", "method", "Optimizer", "algorithm_name"],
    "function": ["fid", "Function", "func_id", "FuncID", "Func.", "problem", "F"],
    "dimension": ["dim", "D", "Dimension", "n_dim"],
    "run": ["run", "Run ID", "trial", "seed", "run_no", "Rep"],
    "error": ["err", "Error", "error_val", "final_error", "BestError", "error value"],
    "step": ["milestone", "generation", "iter", "FEs", "evaluations", "Checkpoint"],
    "mean": ["mean", "Mean_Error", "avg", "Average", "err_mean", "AvgBestError"],
    "best": ["best", "min", "Best_Error", "min_err"],
    "std": ["std", "SD", "Std_Dev", "std_error", "Standard deviation"],
}
FUNCTIONS = ["F{}", "f{}", "F{:02}", "func_{}", "Function {}", "F#{}", "fid{}", "f_{}"]
DIMENSIONS = ["D{}", "{}D", "d{}", "dim{}", "D#{}", "Dim_{}", "D={}"]
FILE_NAMES = [
    *("{a}_{f}_{d}", "{a}_{F}_{D}", "{a}_{D}_{F}", "{a}-{f}-D-{d}", "{F}_{D}_{a}", "{a}/{F}_{D}"),
    *("{a}/{D}/{F}", "{D}/{a}_{F}", "{a}_{f}_{d}_pop_50", "{a}_{F}_{D}_2024-05-10", "{a}_{d}_{f}"),
    *("{a}/results_cec2017_{f}_{d}", "{a}_{F}_{D}_30runs", "{D}_{a}_{F}", "{a}_{f}_{d}_30"),
]


@dataclass
class Truth:
    """Errors by algorithm, function and dimension, shaped (checkpoints, runs)."""

    algorithms: list
    functions: list
    dimensions: list
    errors: dict

    @staticmethod
    def draw(rng):
        sets = (
            rng.sample(NAMES, rng.randint(2, 3)),
            sorted(rng.sample(range(1, 31), rng.randint(3, 5))),
            rng.sample([10, 30, 50], rng.randint(1, 2)),
        )
        numbers, runs = np.random.default_rng(rng.getrandbits(32)), rng.randint(3, 7)
        errors = {
            key: numbers.uniform(0.1, 9, (14, runs))[::-1].cumsum(0)[::-1].round(6)
            for key in product(*sets)
        }
        return Truth(*sets, errors)


class Writer:
    """One author's habits. Each layout returns its files as rows, or as sheets of rows."""

    def __init__(self, seed):
        self.rng = rng = Random(seed)
        self.truth = Truth.draw(rng)
        self.title = {role: rng.choice(titles) for role, titles in TITLES.items()}
        self.f, self.d = rng.choice(FUNCTIONS).format, rng.choice(DIMENSIONS).format
        self.cell = rng.choice([str, self.f])
        self.name_form, self.has_index = rng.choice(FILE_NAMES), rng.random() < 0.25
        self.separator, self.suffix = rng.choice(",;\t"), rng.choice([".csv", ".txt", ".xlsx"])
        self.scale = 1000 if self.title["step"] in ("FEs", "evaluations") else 1

    def name(self, a, f, d):
        return self.name_form.format(a=a, f=f, d=d, F=self.f(f), D=self.d(d))

    def table(self, roles, rows):
        """Titled columns in any order, perhaps with the index that pandas writes."""
        titled = [[self.title.get(role, role) for role in roles], *rows]
        if self.has_index:
            titled = [[index - 1 if index else "", *row] for index, row in enumerate(titled)]
        return titled

    def each(self):
        return self.truth.errors.items()

    def matrices(self):
        turn = np.transpose if self.rng.random() < 0.3 else np.asarray
        return {self.name(*key): turn(errors).tolist() for key, errors in self.each()}

    def titled_matrices(self):
        def rows(errors):
            runs = [f"Run {run + 1}" for run in range(errors.shape[1])]
            body = [
                [p * self.scale, *row, np.mean(row)]
                for p, row in zip(PERCENT, errors.tolist(), strict=True)
            ]
            return self.table(["step", *runs, "mean"], body)

        return {self.name(*key): rows(errors) for key, errors in self.each()}

    def file_for_each_run(self):
        return {
            f"{self.name(*key)}_run{run + 1}": self.table(
                ["step", "error"],
                [[p * self.scale, e] for p, e in zip(PERCENT, curve, strict=True)],
            )
            for key, errors in self.each()
            for run, curve in enumerate(errors.T.tolist())
        }

    def long_rows(self, with_steps):
        return [
            {"algorithm": a, "function": self.cell(f), "dimension": d, "run": run + 1}
            | {"step": PERCENT[row] * self.scale, "error": errors[row, run].item(), "time": 0.25}
            for (a, f, d), errors in self.each()
            for run in range(errors.shape[1])
            for row in (range(14) if with_steps else [13])
        ]

    def long_table(self):
        with_steps, roles = self.rng.random() < 0.5, ["algorithm", "function", "dimension", "error"]
        roles += ["step"] * with_steps + [r for r in ("run", "time") if self.rng.random() < 0.5]
        self.rng.shuffle(roles)
        rows = [[row[role] for role in roles] for row in self.long_rows(with_steps)]
        return {"results": self.table(roles, rows)}

    def jobs(self):
        roles = ["algorithm", "function", "dimension", "run", "error"]
        rows = [[row[role] for role in roles] for row in self.long_rows(False)]
        return {f"job{j}": self.table(roles, [r for r in rows if r[3] % 2 == j]) for j in (0, 1)}

    def finals(self, columns):
        """Rows of runs under titles, perhaps numbered, and then perhaps with their statistics."""
        matrix = np.array([errors[-1] for errors in columns.values()]).T
        if self.rng.random() < 0.5:
            return self.table(list(columns), matrix.tolist())
        rows = [[run + 1, *row] for run, row in enumerate(matrix.tolist())]
        rows += [["Mean", *matrix.mean(0)], ["Std", *matrix.std(0)]] * (self.rng.random() < 0.5)
        return self.table(["Run", *columns], rows)

    def column_for_each_function(self):
        t = self.truth
        return {
            f"{a}_{self.d(d)}": self.finals({self.f(f): t.errors[a, f, d] for f in t.functions})
            for a, d in product(t.algorithms, t.dimensions)
        }

    def column_for_each_algorithm(self):
        t = self.truth
        return {
            f"{self.f(f)}_{self.d(d)}": self.finals({a: t.errors[a, f, d] for a in t.algorithms})
            for f, d in product(t.functions, t.dimensions)
        }

    def row_for_each_function(self):
        t = self.truth

        def rows(a, d):
            body = [[self.cell(f), *t.errors[a, f, d][-1].tolist()] for f in t.functions]
            return self.table(["function", *(f"run_{r}" for r in range(1, len(body[0])))], body)

        return {f"{a}/{self.d(d)}": rows(a, d) for a, d in product(t.algorithms, t.dimensions)}

    def sheet_for_each_function(self):
        t = self.truth
        return {
            f"{a}_{self.d(d)}": {self.f(f): t.errors[a, f, d].tolist() for f in t.functions}
            for a, d in product(t.algorithms, t.dimensions)
        }

    def sheet_for_each_algorithm(self):
        t = self.truth
        return {
            f"comparison {self.d(d)}": {
                a: self.finals({self.f(f): t.errors[a, f, d] for f in t.functions})
                for a in t.algorithms
            }
            for d in t.dimensions
        }

    def statistics(self, *key):
        finals = self.truth.errors[key][-1]
        return {
            "best": finals.min().item(),
            "mean": finals.mean().item(),
            "std": finals.std().item(),
        }

    def summary_columns(self):
        roles = self.rng.sample(["best", "mean", "std"], 3)
        rows = [
            [a, self.cell(f), d, *map(self.statistics(a, f, d).get, roles)]
            for a, f, d in self.truth.errors
        ]
        return {"summary": self.table(["algorithm", "function", "dimension", *roles], rows)}

    def summary_rows(self):
        """A paper's table, with merged cells for the functions."""
        t = self.truth

        def rows(d):
            body = [
                [self.f(f) * (name == "best"), self.title[name]]
                + [self.statistics(a, f, d)[name] for a in t.algorithms]
                for f, name in product(t.functions, ("best", "mean", "std"))
            ]
            return [[self.title["function"], "", *t.algorithms], *body]

        return {f"table_{self.d(d)}": rows(d) for d in t.dimensions}

    def summary_under_two_titles(self):
        t, rows = self.truth, []
        for d in t.dimensions:
            rows += [
                [f"D = {d}"],
                [self.title["function"], *(x for a in t.algorithms for x in (a, ""))],
            ]
            rows += [["", *[self.title["mean"], self.title["std"]] * len(t.algorithms)]]
            rows += [
                [
                    self.cell(f),
                    *(self.statistics(a, f, d)[s] for a in t.algorithms for s in ("mean", "std")),
                ]
                for f in t.functions
            ]
        return {"tables": rows}

    def saved(self, layout):
        """The layout's files as bytes, by path."""
        files = {}
        for name, content in getattr(self, layout)().items():
            if isinstance(content, dict) or self.suffix == ".xlsx":
                files[f"{name}.xlsx"] = workbook(
                    content if isinstance(content, dict) else {"Sheet1": content}
                )
            else:
                text = io.StringIO()
                csv.writer(text, delimiter=self.separator).writerows(content)
                files[name + self.suffix] = text.getvalue().encode()
        return files


def workbook(sheets):
    book, saved = openpyxl.Workbook(write_only=True), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(list(row))
    book.save(saved)
    return saved.getvalue()


LAYOUTS = [
    *("matrices", "titled_matrices", "file_for_each_run", "long_table", "jobs"),
    *("column_for_each_function", "column_for_each_algorithm", "row_for_each_function"),
    *("sheet_for_each_function", "sheet_for_each_algorithm"),
    *("summary_columns", "summary_rows", "summary_under_two_titles"),
]
