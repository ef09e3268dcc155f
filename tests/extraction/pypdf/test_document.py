"""Opening files with the pypdf backend."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest
from backend_helpers import assert_engines_agree, extract_page_text, open_backend
from raw_pdfs import build_encrypted_pdf, build_pdf

import refinedoc_loaders
from refinedoc_loaders import parse
from refinedoc_loaders.errors import InvalidPdfError, PasswordError

SAMPLE = Path(__file__).parents[3] / "examples" / "sample.pdf"


def test_sample_gives_the_same_document_as_pdfium():
    assert_engines_agree(SAMPLE.read_bytes())
    assert parse(SAMPLE, engine="pypdf").to_markdown() == parse(SAMPLE).to_markdown()


@pytest.mark.parametrize("algorithm", ["RC4-128", "AES-128", "AES-256-R5"])
def test_user_or_owner_password_opens_the_file(algorithm):
    encrypted_pdf = build_encrypted_pdf("usér", algorithm)
    assert (
        extract_page_text(encrypted_pdf, password="usér")
        == extract_page_text(encrypted_pdf, password="owner")
        == "secret"
    )
    assert extract_page_text(build_encrypted_pdf("", algorithm), password="another file's") == "secret"
    for password, cause in ((None, "needs a password"), ("guess", "password is wrong")):
        with pytest.raises(PasswordError, match=cause):
            extract_page_text(encrypted_pdf, password=password)


@pytest.mark.parametrize(
    ("data", "cause"), [(b"", "empty"), (b"<html>Sign in</html>", "HTML"), (build_pdf("")[:60], "truncated")]
)
def test_invalid_file_error_names_the_cause(data, cause):
    with pytest.raises(InvalidPdfError, match=cause):
        open_backend(data)


def test_pdfium_is_not_imported():
    code = "import sys, refinedoc_loaders as r; r.parse(sys.argv[1], engine='pypdf'); print('pypdfium2' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code, SAMPLE], text=True).strip() == "False"


def test_source_uses_no_private_name_of_pypdf():
    package_directory = Path(refinedoc_loaders.__file__).parent
    private_names = []
    for path in package_directory.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                names = [prefix + alias.name for alias in node.names]
                private_names += [name for name in names if re.match(r"pypdf(\.\w+)*\._", name)]
            elif path.parent.name == "pypdf" and isinstance(node, ast.Attribute) and re.match("_[^_]", node.attr):
                is_allowed = ast.unparse(node.value) == "self" or node.attr == "_replace"  # a NamedTuple method
                private_names += [] if is_allowed else [ast.unparse(node)]
    assert private_names == []
