"""Calls the function that its argument names, with the arguments in the JSON that it reads, and prints the result."""

import contextlib
import importlib
import json
import sys

script, name = sys.argv[1].split(".")
with contextlib.redirect_stdout(sys.stderr):
    result = getattr(importlib.import_module(script), name)(**json.load(sys.stdin))
print(json.dumps(result))
