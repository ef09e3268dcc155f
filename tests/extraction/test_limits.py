"""Both backends enforce each field of `Limits`."""

import zlib

import pytest
from pdfs import PdfBuilder
from raw_pdfs import build_form_xobject, build_outline_pdf, build_pdf, build_portfolio, build_text_object

from refinedoc_loaders import parse
from refinedoc_loaders.errors import LimitError
from refinedoc_loaders.limits import Limits

TEXT_CONTENT = build_text_object("(some words) Tj")


def build_deflated_pdf(content, filter_count=1):
    for _ in range(filter_count):
        content = zlib.compress(content)
    return build_pdf(content.decode("latin-1"), filters=f"/Filter [{'/FlateDecode ' * filter_count}]")


@pytest.mark.parametrize(
    ("limit", "amount", "data"),
    [
        ("pages", 1, PdfBuilder().new_page().to_bytes()),
        ("stream_bytes", 10_000, build_deflated_pdf(b" " * 100_000)),
        ("stream_bytes", 1_000_000, build_deflated_pdf(b" " * 2_000_000, filter_count=2)),
        ("page_characters", 5, build_pdf(TEXT_CONTENT)),
        ("page_objects", 2, build_pdf(TEXT_CONTENT * 3)),
        ("bookmarks", 1, build_outline_pdf("<< /Title (a) /Next 8 0 R >>", "<< /Title (b) >>")),
        ("bookmark_depth", 1, build_outline_pdf("<< /Title (a) /First 8 0 R >>", "<< /Title (b) >>")),
        ("form_depth", 1, build_portfolio(a=build_portfolio(b=build_pdf(TEXT_CONTENT)))),
        (
            "form_depth",
            1,
            build_pdf(
                "/X Do",
                build_form_xobject("/Y Do"),
                build_form_xobject("0 0 9 9 re f"),
                resources="/XObject <</X 6 0 R/Y 7 0 R>>",
            ),
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_exceeded_limit_raises_limit_error(engine, limit, amount, data):
    with pytest.raises(LimitError, match=rf"{limit}(=[\d,]+)? exceeds Limits.{limit}={amount:,}\. .*Limits\({limit}="):
        parse(data, engine=engine, limits=Limits(**{limit: amount}))
    assert parse(data, engine=engine).total_pages >= 1


def test_limit_error_names_the_parameter_and_its_value():
    with pytest.raises(LimitError) as error:
        Limits().check("report.pdf", "pages", 61_204)
    assert error.value.cause == "pages=61,204 exceeds Limits.pages=50,000"
