"""Smoke-test an installation with one extra, or none. The argument is the extra. Run it next to sample.pdf."""

import importlib
import subprocess
import sys
from pathlib import Path

import refinedoc_loaders

extra = sys.argv[1]
eager_imports = {"langchain_core", "llama_index", "pypdfium2", "pypdf", "numpy"} & set(sys.modules)
assert not eager_imports, f"importing the package loaded {eager_imports}"

for engine in ("pdfium", "pypdf"):
    document = refinedoc_loaders.parse("sample.pdf", engine=engine, timeout=60)
    assert document.find("2.2").title == "2.2 Sluice gates"
assert refinedoc_loaders.ParsedDocument.from_json(document.to_json()) == document
command = Path(sys.executable).with_name("refinedoc-loaders")
subprocess.run([command, "report", "sample.pdf", "-o", "report.html"], check=True)

for framework in {"langchain", "llamaindex"} - {extra}:
    try:
        importlib.import_module(f"refinedoc_loaders.{framework}")
    except ImportError as error:
        assert f"[{framework}]" in str(error), error
    else:
        raise AssertionError(f"{framework} is installed")

if extra == "langchain":
    from refinedoc_loaders.langchain import SectionLoader, SectionToolkit

    assert SectionLoader("sample.pdf").load() and SectionToolkit(root=".").get_tools()
elif extra == "llamaindex":
    from refinedoc_loaders.llamaindex import SectionReader, SectionToolSpec

    assert SectionReader().load_data("sample.pdf") and SectionToolSpec(root=".").to_tool_list()
elif extra == "mcp":
    subprocess.run([command, "mcp", "."], stdin=subprocess.DEVNULL, check=True, timeout=60)
elif extra == "remote":
    assert refinedoc_loaders.parse(Path("sample.pdf").resolve().as_uri()).title == document.title
elif extra == "ocr":
    import pypdfium2

    pypdfium2.PdfDocument("sample.pdf")[4].render(2.5).to_pil().save("scan.pdf", resolution=180)
    assert "Sluice gates" in refinedoc_loaders.parse("scan.pdf").text
print(f"[{extra}] ok")
