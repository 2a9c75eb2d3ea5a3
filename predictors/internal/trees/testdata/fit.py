"""Read a case as JSON, fit the scikit-learn regressor that it names, and write its forecasts. One case to a line."""

import json
import sys

from sklearn import ensemble

for line in sys.stdin:
    case = json.loads(line)
    model = getattr(ensemble, case["regressor"])(random_state=0, **case["settings"]).fit(case["x"], case["y"])
    print(json.dumps(model.predict(case["query"]).tolist()))
