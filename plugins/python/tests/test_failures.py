import pandas as pd
import pytest
from harness import SERVED, Study, backtest, market, model

import hyfa

FAULTY = SERVED / "faulty.py"


def test_prints_and_logs_reach_the_user_and_do_no_harm(study: Study) -> None:
    study.write(market(), [FAULTY], model("m", "faulty"))
    done = study.attempt("fit")
    assert done.returncode == 0, done.stderr
    for text in ("printed before the import", "printed before serving", "printed in fit", "INFO: logged in fit"):
        assert text in done.stderr
        assert text not in done.stdout


def test_each_failure_is_its_own_models(study: Study) -> None:
    returns = market()
    models = [model(fault, "faulty", f'fault = "{fault}"') for fault in ("none", "raise", "exit", "abort", "nan")]
    models.append(model("select", "hfa", "factors = 2", 'selector "indecisive" {}'))
    size = study.exposures(pd.DataFrame({"size": range(12)}, returns.columns.rename("asset")))
    study.write(returns, [FAULTY], size, *models, backtest(returns, 3, "warmup = 1"))
    done = study.attempt("run")
    assert done.returncode != 0
    assert "return 1 / by" in done.stderr

    with pytest.raises(FileNotFoundError, match="a failed run left what finished in"):
        hyfa.load(study.folder / "out")
    partial = hyfa.load(study.folder / "out" / "partial")
    assert partial.models.index.tolist() == ["none"]
    errors = {name: failure["error"] for name, failure in partial.summary["failures"].items()}
    frames = [line for line in errors["raise"].splitlines() if line.lstrip().startswith("File ")]
    assert [frame.rpartition(" in ")[2] for frame in frames] == ["fit", "divide"]
    assert "ZeroDivisionError: division by zero" in errors["raise"].splitlines()[0]
    assert "SystemExit: had enough" in errors["exit"]
    assert "Fatal Python error: Aborted" in errors["abort"]
    assert " in fit" in errors["abort"]
    assert "covariance is not finite" in errors["nan"]
    assert 'raise LookupError("cannot decide")' in errors["select"]


@pytest.mark.parametrize(
    ("setting", "reason"),
    [("factors = 12", "must be fewer than the 12 assets"), ('fault = "rise"', 'cannot be "rise"')],
)
def test_a_bad_option_is_shown_in_the_study(study: Study, setting: str, reason: str) -> None:
    study.write(market(), [FAULTY], model("m", "faulty", setting))
    done = study.attempt("fit")
    assert done.returncode != 0
    assert reason in done.stderr
    assert setting in done.stderr
