"""The peer of `bench:speed -- --numbers`: learn or apply, with pandas and scikit-learn's forest. Prints its peak memory in KiB."""
import pickle
import resource
import sys

import pandas as pd
from sklearn.ensemble import RandomForestClassifier

step, path = sys.argv[1:]
table = pd.read_csv(path, dtype={"label": str, "given": str})
numbers = table.drop(columns=["label", "given"])
if step == "learn":
    known = table.given.notna()
    with open("forest.pickle", "wb") as file:
        pickle.dump(RandomForestClassifier(60, random_state=0).fit(numbers[known], table.given[known]), file)
else:
    with open("forest.pickle", "rb") as file:
        table["prediction"] = pickle.load(file).predict(numbers)
    table.to_csv("/dev/null", index=False)
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
