"""Portfolios load as their members."""

import io

import pypdf
import pytest
from backend_helpers import extract_pages
from pdfs import PdfBuilder, generate_text
from pypdf.generic import DictionaryObject, NameObject
from raw_pdfs import build_encrypted_pdf, build_pdf, build_portfolio, build_text_object

from refinedoc_loaders import parse
from refinedoc_loaders.errors import PasswordError
from refinedoc_loaders.extraction.rendering import render_pages
from refinedoc_loaders.sources.reader import read_source


def test_portfolio_loads_its_members(engine):
    first, second = (
        PdfBuilder().heading(title).paragraph(generate_text(title)).to_bytes() for title in ("Minutes", "Accounts")
    )
    data = build_portfolio(a=first, b=b"a,b", c=build_portfolio(d=second))
    document = parse(data, engine=engine)
    assert [page.text.split()[-1] for page in document.pages] == [
        generate_text(title).split()[-1] for title in ("Minutes", "Accounts")
    ]
    assert "viewer" not in document.text
    assert document.metadata["skipped_members"] == "b"
    assert len(list(render_pages(read_source(data), [1, 2], 0.1))) == 2


def test_password_error_names_the_encrypted_member(engine):
    with pytest.raises(PasswordError, match=r"all.pdf \(locked\): it needs a password"):
        parse(build_portfolio(locked=build_encrypted_pdf("key", "AES-128")), name="all.pdf", engine=engine)


@pytest.mark.parametrize("is_portfolio", [True, False], ids=["portfolio", "attachment"])
def test_cover_of_two_pages_is_kept_before_the_members(engine, is_portfolio):
    cover = PdfBuilder().line("Front cover").new_page().line("Foreword").to_bytes()
    writer, output = pypdf.PdfWriter(clone_from=io.BytesIO(cover)), io.BytesIO()
    writer.add_attachment("minutes.pdf", build_pdf(build_text_object("(Minutes) Tj")))
    if is_portfolio:
        writer.root_object[NameObject("/Collection")] = DictionaryObject()
    writer.write(output)
    pages = extract_pages(output.getvalue(), engine)
    assert [page.lines[0].text for page in pages] == ["Front cover", "Foreword", *["Minutes"] * is_portfolio]
