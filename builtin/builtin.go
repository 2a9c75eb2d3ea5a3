// Package builtin lists the components that come with hyfa.
package builtin

import (
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/estimators/adaptive"
	"hyfa.dev/hyfa/estimators/capm"
	"hyfa.dev/hyfa/estimators/crosssection"
	"hyfa.dev/hyfa/estimators/fa"
	"hyfa.dev/hyfa/estimators/ffa"
	"hyfa.dev/hyfa/estimators/hfa"
	"hyfa.dev/hyfa/estimators/ledoitwolf"
	"hyfa.dev/hyfa/estimators/ols"
	"hyfa.dev/hyfa/estimators/pca"
	"hyfa.dev/hyfa/estimators/sample"
	"hyfa.dev/hyfa/estimators/timeseries"
	"hyfa.dev/hyfa/predictors/ann"
	"hyfa.dev/hyfa/predictors/combination"
	"hyfa.dev/hyfa/predictors/dfn"
	"hyfa.dev/hyfa/predictors/elasticnet"
	"hyfa.dev/hyfa/predictors/gbdt"
	"hyfa.dev/hyfa/predictors/lasso"
	"hyfa.dev/hyfa/predictors/lstm"
	olspredictor "hyfa.dev/hyfa/predictors/ols"
	"hyfa.dev/hyfa/predictors/pls"
	"hyfa.dev/hyfa/predictors/ridge"
	"hyfa.dev/hyfa/predictors/rnn"
	"hyfa.dev/hyfa/predictors/svr"
	"hyfa.dev/hyfa/predictors/xgboost"
	"hyfa.dev/hyfa/selectors/exhaustive"
	"hyfa.dev/hyfa/selectors/fixed"
	"hyfa.dev/hyfa/selectors/greedy"
	"hyfa.dev/hyfa/selectors/stepwise"
)

// Components returns each of them with its default options.
func Components() []risk.Component {
	return []risk.Component{
		adaptive.New(), fa.New(), ffa.New(), hfa.New(), ols.New(),
		sample.New(), ledoitwolf.New(), pca.New(), capm.New(), timeseries.New(), crosssection.New(),
		greedy.New(), exhaustive.New(), stepwise.New(), fixed.New(),
		olspredictor.New(), combination.New(), ridge.New(), lasso.New(), elasticnet.New(), pls.New(), svr.New(),
		gbdt.New(), xgboost.New(),
		ann.New(), dfn.New(), rnn.New(), lstm.New(),
	}
}
