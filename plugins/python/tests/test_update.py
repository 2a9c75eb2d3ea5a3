import json
from pathlib import Path

import pandas as pd
from harness import EXAMPLES, SERVED, Study, backtest, market, model
from test_selectors import styles


def update(study: Study, date: pd.Timestamp, phrase: str) -> tuple[float, str]:
    """Return the log-likelihood and the selection of an update that says the phrase."""
    done = study.attempt("update", "--date", f"{date:%Y-%m-%d}")
    assert done.returncode == 0, done.stderr
    assert phrase in done.stderr
    fitted = json.loads((study.folder / "out" / "model.json").read_text())
    return fitted["loglik"], ";".join(fitted["selected"])


def walk(study: Study) -> list[tuple[float, str]]:
    scores = study.results("run").scores
    return list(zip(scores["fit_loglik"], scores["selected"].fillna(""), strict=True))


def test_updates_keep_the_running_moments_and_notice_new_code(study: Study, tmp_path: Path) -> None:
    returns, plugin = market(), tmp_path / "mine.py"
    plugin.write_text((EXAMPLES / "estimator.py").read_text())
    study.write(returns, [plugin], model("m", "principal", settings="window = 30"), backtest(returns, 3))
    phrases = "with a new state", "carried on", "carried on"
    assert [update(study, *night) for night in zip(returns.index[-4:-1], phrases, strict=True)] == walk(study)

    plugin.write_text(plugin.read_text().replace("1 - (loadings**2)", "1.1 - (loadings**2)"))
    update(study, returns.index[-1], "the code of the estimator's plugin changed")


def test_updates_keep_a_selectors_memory(study: Study) -> None:
    returns = market()
    exposures = study.exposures(styles(returns)[["noise_1", "noise_2"]])
    blocks = model("m", "ols", settings='selector "chaser" {}'), backtest(returns, 50, "warmup = 0")
    study.write(returns, [SERVED / "probes.py"], exposures, *blocks)
    walked = walk(study)
    for day, phrase in (0, "with a new state"), (48, "carried on"), (49, "carried on"):
        assert update(study, returns.index[29 + day], phrase) == walked[day]
