import contextlib
import io
import re
from pathlib import Path

import pandas as pd
import pytest
from conftest import tickets

ROOT = Path(__file__).resolve().parents[2]


@pytest.mark.filterwarnings("ignore::fewlabel.FewlabelWarning")
@pytest.mark.parametrize("page", ["README.md", "docs/guides/python.md"])
def test_the_examples_print_what_their_comments_say(page):
    table = pd.DataFrame(tickets())
    first = table[table["topic"] == "billing"].head(1)
    pd.concat([first, table]).to_csv("tickets.csv", index=False)
    code = "".join(re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.M | re.S))
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(code, {"__name__": "example"})
    promised = re.findall(r"^print\(.*\)  # (.+)$", code, re.M)
    assert promised and printed.getvalue().splitlines() == promised
