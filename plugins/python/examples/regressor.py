from sklearn.ensemble import HistGradientBoostingRegressor

import hyfa

hyfa.serve(hyfa.from_sklearn(HistGradientBoostingRegressor(max_depth=3), name="sklearn_trees", target="rank"))
