import subprocess
import sys
import tomllib
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

import refinedoc_loaders


def test_every_public_name_exists():
    for name in refinedoc_loaders.__all__:
        assert getattr(refinedoc_loaders, name).__name__ == name and name in dir(refinedoc_loaders)
    assert not hasattr(refinedoc_loaders, "prase")


def test_import_and_help_load_no_large_dependency():
    code = (
        "import sys, refinedoc_loaders.cli as cli\n"
        "try: cli.main(['--help'])\n"
        "finally: print(*{name.split('.')[0] for name in sys.modules})"
    )
    imported_modules = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "refinedoc_loaders" in imported_modules
    assert not imported_modules & {
        "pypdfium2",
        "pypdf",
        "numpy",
        "PIL",
        "loky",
        "pydantic",
        "langchain_core",
        "llama_index",
    }


def test_modules_have_no_import_cycle():
    """import-linter compares siblings only, so it misses a module that imports its own package in a cycle."""
    configuration = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))
    contracts = configuration["tool"]["importlinter"]["contracts"]
    (contract,) = (contract for contract in contracts if contract["type"] == "acyclic_siblings")
    graph = grimp.build_graph("refinedoc_loaders", exclude_type_checking_imports=True, cache_dir=None)
    for expression in contract["ignored_imports"]:
        for exempt_import in graph.find_matching_direct_imports(expression):
            graph.remove_import(**exempt_import)
    TopologicalSorter({module: graph.find_modules_directly_imported_by(module) for module in graph.modules}).prepare()
