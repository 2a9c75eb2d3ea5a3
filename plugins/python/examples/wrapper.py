from sklearn.covariance import LedoitWolf

import hyfa

hyfa.serve(hyfa.from_sklearn(LedoitWolf(assume_centered=True, store_precision=False), name="sklearn_lw"))
