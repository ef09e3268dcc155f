"""Fail if a scorer's metric is more than 0.01 worse than the one in docs/benchmarks.md.

The argument is the scorers' directory. A metric is a table row that starts with a scorer's command and a metric name.
"""

import re
import subprocess
import sys
from functools import cache
from pathlib import Path

TOLERANCE = 0.01
LOWER_IS_BETTER = {"left_in", "edge_lost"}
METRIC_ROW = re.compile(r"(?m)^\| `(\w+\.py[^`]*)` \| `(\w+)` \| \**([\d.]+)")


@cache
def run_scorer(scorer_directory, command):
    output = subprocess.check_output([sys.executable, *command.split()], cwd=scorer_directory, text=True).splitlines()
    fields = output[-1].split()[1:]
    if command.startswith("score.py"):
        return dict(zip(output[0].split()[1:], fields, strict=False))
    return dict(zip(fields[::2], fields[1::2], strict=True))


def main(scorer_directory):
    rows = METRIC_ROW.findall((Path(__file__).parents[1] / "docs/benchmarks.md").read_text("utf-8"))
    has_passed = bool(rows)
    for command, name, documented in rows:
        measured = float(run_scorer(scorer_directory, command)[name])
        regression = (measured - float(documented)) * (1 if name in LOWER_IS_BETTER else -1)
        is_worse = round(regression, 3) > TOLERANCE
        print(f"{command:50}{name:16}{measured:.3f} (docs: {documented}){'  WORSE' * is_worse}", flush=True)
        has_passed &= not is_worse
    return has_passed


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1]))
