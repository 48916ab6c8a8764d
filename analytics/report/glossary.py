"""The terms that get a sentence where they first appear on a page."""

import re

_TERMS = {
    r"\bELA\b": "ELA is exploratory landscape analysis: numbers that describe a function from a "
    "sample of its points.",
    r"\bKS\b": "KS is the Kolmogorov-Smirnov test of whether two sets of numbers have the same "
    "distribution.",
    r"\bEMD\b|Earth mover": "EMD, the earth mover's distance, is how far one set of numbers must "
    "move to match another.",
    r"\bDoE2Vec\b": "DoE2Vec describes a function by the code that a neural network gives its "
    "sampled values.",
    r"\bOracle\b": "The Oracle is an imagined selector that picks the best algorithm on each "
    "problem.",
    r"(?i)\bmean rank": "A mean rank averages an algorithm's places by mean error over the "
    "problems; 1 is best.",
    r"\bAOCC\b": "AOCC is the area over the convergence curve, from 0 to 1; it rewards low errors "
    "early.",
    r"\bFEterm\b": "FEterm is the evaluation at which a run was solved, as the entrant reported "
    "it.",
    r"(?i)\bcec ?2017 score": "The CEC 2017 score gives up to 50 points for the sum of mean "
    "errors, and 50 for the sum of ranks.",
    r"(?i)\bcec ?202[01] score": "The scores of CEC 2020 and 2021 give up to 50 points for "
    "normalised best errors, and 50 for the sum of ranks.",
    r"(?i)\bcec ?2022 score": "The CEC 2022 score counts the rivals' runs that an algorithm's runs "
    "beat, by error and then by speed.",
    r"(?i)\bcec ?2024 score": "The CEC 2024 score, or U-score, counts the rivals' runs that an "
    "algorithm's runs beat, by speed to the field's mean error and then by error.",
    r"(?i)\bcec ?2026 score": "The CEC 2026 score gives a point for accuracy and one for speed "
    "in each pair of runs.",
}


class Glossary:
    """Remembers which terms a page has explained."""

    def __init__(self) -> None:
        self.open = dict(_TERMS)

    def explain(self, *texts: object) -> list[str]:
        """Return the sentences for the terms that appear in these texts, and in none before."""
        whole = " ".join(map(str, texts))
        return [self.open.pop(term) for term in list(self.open) if re.search(term, whole)]
