"""Why a figure can have no data, by the start of its name."""

_CHECKPOINTS = "it needs checkpoints at known evaluations"
_RIVALS = "it needs two or more algorithms with results on the same problems"
_SHIFTS = "it needs transformed instances, on two or more designs"
_REASONS = {
    ("ecdf", "convergence", "budget_ranks", "aocc", "running_times"): _CHECKPOINTS,
    ("critical_difference", "algorithm_dendrogram", "contributions", "wins"): _RIVALS,
    ("rank_distributions", "mean_ranks", "oracle_picks", "rank_map"): "nothing is ranked",
    ("pairwise_tests",): "it needs single runs of two or more algorithms",
    ("problem_dendrogram", "problem_map", "cluster_shares"): "there are too few ranked problems",
    ("set_correlations",): "it needs two or more problem sets that spread over the clusters",
    ("selector_scores",): "no selector could be scored",
    ("reduction_curve",): "there are too few algorithms or problems to judge a smaller suite",
    ("ks_curves", "emd_curves", "sensitivity", "rank_shifts"): _SHIFTS,
    ("doe2vec",): "it needs DoE2Vec vectors of transformed instances",
    ("stability_and_power",): "it needs transformed instances of two or more problems",
    ("normalizations",): "the study compares no normalisations",
    ("umap", "cosine_matrix"): "there are too few problems or designs",
}


def without_data(figure: str) -> str:
    """Return the reason, as the end of a sentence."""
    return next((r for names, r in _REASONS.items() if figure.startswith(names)), "it has no data")
