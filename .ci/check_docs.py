"""Run the Python blocks of the README and of each page in docs/, in a temporary directory with sample PDFs."""

import re
import shutil
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

ROOT = Path(__file__).parents[1]
PYTHON_BLOCK = re.compile(r"(?ms)(<!-- not run -->\s*)?^ *```python\n(.*?)^ *```")
SAMPLE_PATHS = ("report.pdf", "docs/handbook.pdf", "docs/manual.pdf", "examples/sample.pdf")


def run_page_code(page):
    code = "\n".join(
        textwrap.dedent(block) for is_skipped, block in PYTHON_BLOCK.findall(page.read_text("utf-8")) if not is_skipped
    )
    with tempfile.TemporaryDirectory() as directory:
        for name in SAMPLE_PATHS:
            Path(directory, name).parent.mkdir(exist_ok=True)
            shutil.copy(ROOT / "examples/sample.pdf", Path(directory, name))
        Path(directory, "page.py").write_text(code, "utf-8")
        result = subprocess.run([sys.executable, "page.py"], cwd=directory, stdout=subprocess.DEVNULL, check=False)
    print(f"{page.relative_to(ROOT)}: {'failed' if result.returncode else 'ok'}", flush=True)
    return not result.returncode


if __name__ == "__main__":
    results = [run_page_code(page) for page in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))]
    sys.exit(not all(results))
