"""The first seeds of benchmarks/fuzz.py."""

import runpy
from pathlib import Path

FUZZ = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "fuzz.py"))


def test_damage_gives_a_result_or_our_own_error(engine):
    original = FUZZ["decompress_pages"](FUZZ["SAMPLE"].read_bytes())
    results = {FUZZ["classify_parse_result"](FUZZ["mutate_pdf"](original, seed), engine) for seed in range(40)}
    assert {"read", "InvalidPdfError"} <= results
