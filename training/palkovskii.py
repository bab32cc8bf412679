"""Fits the presets of `dejalu align --method palkovskii` on PAN's tuning folds."""

from benchmarks.corpora import TUNING_FOLDS, Corpus
from dejalu.evaluation.palkovskii_search import scorer, search
from dejalu.methods.palkovskii.evidence import Evidence
from dejalu.methods.palkovskii.parameters import SHIPPED_PATH, Parameters

_TRIALS = 1500


def build(pan: Corpus) -> None:
    tuning = pan.in_folds(*TUNING_FOLDS)
    evidence = Evidence.of(list(tuning.folders), tuning.texts, tuning.texts)
    fitted = search(scorer(evidence, tuning.cases), Parameters(), _TRIALS)
    SHIPPED_PATH.write_text(fitted.to_json(), encoding="utf-8")
