"""What is learnt of a window's returns, as the built-in predictors' option `target` defines it."""

import dataclasses
from typing import Literal, TypeAlias

import numpy as np

from ._arrays import Floats
from ._predictor import CrossSection, Training

Target: TypeAlias = Literal["raw", "trimmed", "rank"]

_ASSETS_PER_TRIMMED = 100


def retarget(training: Training, target: Target) -> tuple[Training, float, float]:
    """Return the training with the target in place of the returns, and the mean and scale that lead back to those."""
    if target == "raw":
        return training, 0.0, 1.0
    window = [_retargeted(section, target) for section in training.window]
    returns, learnt = (np.concatenate([s.returns for s in sections]) for sections in (training.window, window))
    scale = np.nansum(learnt * returns) / max(np.nansum(learnt**2), 1)
    return dataclasses.replace(training, window=window), float(np.nanmean(returns)), float(scale)


def _retargeted(section: CrossSection, target: Target) -> CrossSection:
    learnt, known = section.returns.copy(), ~np.isnan(section.returns)
    if known.any():
        values = _ranks(learnt[known]) if target == "rank" else _trimmed(learnt[known])
        learnt[known] = (values - values.mean()) / values.std() if values.min() < values.max() else 0
    return dataclasses.replace(section, returns=learnt)


def _ranks(values: Floats) -> Floats:
    """Equal values share their mean rank."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (counts.cumsum() - counts / 2)[places]


def _trimmed(values: Floats) -> Floats:
    ordered, tail = np.sort(values), len(values) // _ASSETS_PER_TRIMMED
    return values.clip(ordered[tail], ordered[-1 - tail])
