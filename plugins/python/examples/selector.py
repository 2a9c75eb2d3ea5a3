"""A selector for hyfa."""

from dataclasses import dataclass

import numpy as np

import hyfa


@dataclass(frozen=True)
class Strongest(hyfa.Selector):
    """Takes the candidates that fit best alone, as far as the budget allows."""

    name = "strongest"

    count: int = hyfa.option(2, min=1, help="the most candidates to take")

    def select(self, step: hyfa.Step) -> hyfa.Selection:
        affordable = [c for c in range(len(step.candidates)) if step.affords([c])]
        logliks = step.in_sample([hyfa.Set([c]) for c in affordable])
        chosen: list[int] = []
        for place in np.argsort(-logliks, kind="stable"):
            if len(chosen) < self.count and step.affords([*chosen, affordable[place]]):
                chosen.append(affordable[place])
        return hyfa.Selection([hyfa.Set(chosen)])


if __name__ == "__main__":
    hyfa.serve(Strongest())
