"""The paragraphs on the set-up and the outcome, as LaTeX, from the stored facts."""

from collections import defaultdict
from collections.abc import Iterable
from importlib.metadata import version

import polars as pl

from ...transforms.optimizers import ALGORITHMS
from ...transforms.wording import counted, listing, span
from ..captioned import with_footnote
from ..performance.placement import placement_lines
from ..performance.verdict import verdict_cautions, verdict_lines
from ..report.names import set_title
from .comparison import Comparison
from .latex import text
from .references import Citations, algorithm_key

_SOURCES = {
    "run": "We ran {names} with cecatlas {version}{seeds}.",
    "shipped": "The runs of {names} are the reference runs of cecatlas {version}{seeds}.",
    "files": "The results of {names} were read from files.",
}
_ALL = 1000


def setup(comparison: Comparison, citations: Citations) -> str:
    sentences = [
        *_problems(comparison, citations),
        *_algorithms(comparison, citations),
        *_tests(comparison, citations),
        *map(text, with_footnote([], "".join(comparison.labels.values()))),
    ]
    return "\n".join(sentences) + "\n"


def outcome(comparison: Comparison, citations: Citations) -> str:
    """The verdict, the focus algorithm's place and each caution, as paragraphs."""
    tables, labels = comparison.tables, comparison.labels
    cautions = verdict_cautions(tables["analysis_notes"], labels)
    place = [
        line for line in placement_lines(tables, labels, comparison.focus) if line not in cautions
    ]
    paragraphs = [text(" ".join(lines)) for lines in (verdict_lines(tables, labels), place)]
    if comparison.remarks:
        method = f"The test for a centre bias follows Kudela{citations.cite('test:centre-bias')}."
        paragraphs.append(f"{text(' '.join(comparison.remarks))} {method}")
    return "\n\n".join([*paragraphs, *map(text, cautions)]) + "\n"


def _problems(comparison: Comparison, citations: Citations) -> Iterable[str]:
    finals = comparison.analysis.finals.join(
        comparison.problems, on="problem", maintain_order="right"
    )
    for (suite,), rows in finals.group_by("suite", maintain_order=True):
        name = (
            "our own suite"
            if suite is None
            else text(set_title(str(suite)).replace("bbob", "BBOB"))
        )
        sizes = [str(size) for size in rows["dimension"].drop_nulls().unique().sort()]
        where = f", in {listing(sizes, _ALL)} dimensions" if sizes else ""
        count = counted(rows["problem"].n_unique(), "problem")
        yield f"We compare on {count} of {name}{citations.cite(f'suite:{suite}')}{where}."
        yield from _runs(rows)
    if threshold := comparison.analysis.settings.threshold:
        yield f"Errors up to {threshold:g} count as 0." * bool((finals["measure"] == "error").any())


def _runs(finals: pl.DataFrame) -> Iterable[str]:
    counts = finals["runs"].drop_nulls().to_list()
    if counts:
        yield f"An algorithm has {span(min(counts), max(counts))} runs on each problem."
    budgets = (
        finals.drop_nulls("budget").group_by("dimension").agg("budget").sort("dimension").rows()
    )
    spans = [(size, span(min(own), max(own))) for size, own in budgets]
    if len({each for _, each in spans}) == 1:
        yield f"A run has a budget of {spans[0][1]} evaluations."
    elif spans:
        each = listing((f"{budget} at $D={size}$" for size, budget in spans), _ALL)
        yield f"A run's budget of evaluations is {each}."
    if finals["budget"].has_nulls():
        yield "Some results state no budget." if spans else "The results state no budget."
    if finals["runs"].has_nulls():
        yield "Some results are published statistics, without single runs."


def _algorithms(comparison: Comparison, citations: Citations) -> Iterable[str]:
    by_kind = defaultdict(list)
    for name in comparison.leaders(_ALL):
        by_kind[comparison.origins[name].kind].append(name)
    for kind, names in by_kind.items():
        origins = [comparison.origins[name] for name in names]
        cited = [
            text(comparison.labels[name])
            + citations.cite(algorithm_key(origin.method or name * (kind == "files")))
            for name, origin in zip(names, origins, strict=True)
        ]
        seeds = listing(map(str, sorted({seed for each in origins for seed in each.seeds})), _ALL)
        yield _SOURCES[kind].format(
            names=listing(cited, _ALL),
            version=version("cecatlas"),
            seeds=f", with seeds derived from {seeds}" * bool(seeds),
        )
    built_in = {
        name: o
        for name, o in comparison.origins.items()
        if o.method in ALGORITHMS and name in comparison.labels
    }
    for name, origin in comparison.origins.items():
        if origin.options and name in comparison.labels:
            options = listing((f"{key} = {value}" for key, value in origin.options.items()), _ALL)
            yield text(f"{comparison.labels[name]} has {options}.")
    if built_in:
        yield "The optimisers of cecatlas have their default parameters, unless stated here."
    wrapped = [
        text(comparison.labels[n])
        for n, o in built_in.items()
        if "minion" in ALGORITHMS[o.method or ""].implementation.lower()
    ]
    if wrapped:
        citation = citations.cite("alg:minionpy")
        yield f"The code of {listing(wrapped, _ALL)} is that of Minion{citation}."


def _tests(comparison: Comparison, citations: Citations) -> Iterable[str]:
    if len(comparison.labels) < 2:
        return
    cite, focus = citations.cite, text(comparison.labels[comparison.focus])
    if not comparison.tables["problem_tests"].is_empty():
        yield (
            f"On each problem, {focus} is compared with each rival by the two-sided Mann--Whitney "
            f"test{cite('test:mann-whitney')}."
        )
    yield (
        f"Across the problems, we compare mean errors by Wilcoxon's signed-rank "
        f"test{cite('test:wilcoxon')}, and their ranks by Friedman's test{cite('test:friedman')} "
        f"with post-hoc tests and Nemenyi's critical difference{cite('test:demsar')}."
    )
    yield (
        f"The level is {comparison.analysis.settings.alpha:g}, and Holm's "
        f"method{cite('test:holm')} corrects for the number of rivals."
    )
