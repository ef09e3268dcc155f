"""Files that are rejected, and similar files that are not."""

import io

import pypdf
import pytest
from raw_pdfs import build_encrypted_pdf, build_pdf, build_stream, build_text_object

from refinedoc_loaders import parse
from refinedoc_loaders.errors import InvalidPdfError, PasswordError

TEXT_CONTENT = build_text_object("(some words) Tj")


@pytest.mark.parametrize(
    ("data", "password", "error", "message"),
    [
        (b"", None, InvalidPdfError, "empty.*new copy"),
        (b"\n<!DOCTYPE html><p>Sign in", None, InvalidPdfError, "HTML.*Download"),
        (b"PK\x03\x04", None, InvalidPdfError, "not a PDF.*Convert"),
        (build_pdf(TEXT_CONTENT)[:60], None, InvalidPdfError, "truncated.*whole file"),
        (b"%PDF-1.7\nnothing\n%%EOF", None, InvalidPdfError, "damaged.*repair"),
        (build_encrypted_pdf("key", "AES-128"), None, PasswordError, "needs a password.*password="),
        (build_encrypted_pdf("key", "AES-128"), b"\xff", PasswordError, "password is wrong"),
    ],
    ids=["empty", "html", "zip", "truncated", "damaged", "locked", "wrong password"],
)
def test_bad_input_names_file_cause_and_remedy(engine, data, password, error, message):
    with pytest.raises(error, match=f"^bad.pdf: .*{message}"):
        parse(data, name="bad.pdf", password=password, engine=engine)


def test_unneeded_password_is_ignored(engine):
    assert parse(build_encrypted_pdf("", "AES-128"), password="for another", engine=engine).text.strip() == "secret"


def build_xfa_pdf(catalog):
    acro_form = "/AcroForm << /Fields [] /XFA 6 0 R >>"
    return build_pdf(
        build_text_object("(Please wait...) Tj"), build_stream("<xdp:xdp/>"), catalog=f"{acro_form} {catalog}"
    )


def test_dynamic_xfa_form_is_rejected(engine):
    with pytest.raises(InvalidPdfError, match=r"dynamic XFA form.*Print it to PDF"):
        parse(build_xfa_pdf("/NeedsRendering true"), engine=engine)


@pytest.mark.parametrize("catalog", ["", "/NeedsRendering false"])
def test_static_xfa_form_loads(engine, catalog):
    assert "Please wait" in parse(build_xfa_pdf(catalog), engine=engine).text


def build_pdf_with_encrypted_attachment(user_password, catalog="", filters="/StmF /Identity /StrF /Identity"):
    trailer = pypdf.PdfReader(io.BytesIO(build_encrypted_pdf(user_password, "AES-128"))).trailer
    owner_key, user_key = (trailer["/Encrypt"][key].original_bytes.hex() for key in ("/O", "/U"))
    file_id = trailer["/ID"][0].original_bytes.hex()
    return build_pdf(
        TEXT_CONTENT,
        build_stream("x" * 32, "/Type /EmbeddedFile /Filter /Crypt /DecodeParms << /Name /StdCF >>"),
        f"<< /Filter /Standard /V 4 /R 4 /Length 128 /P {trailer['/Encrypt']['/P']} /O <{owner_key}> /U <{user_key}> "
        f"/CF << /StdCF << /CFM /AESV2 /AuthEvent /EFOpen /Length 16 >> >> /EFF /StdCF {filters} >>",
        catalog=f"{catalog} /Names << /EmbeddedFiles << /Names [(a) << /F (a.pdf) /EF << /F 6 0 R >> >>] >> >>",
        trailer=f"/Encrypt 7 0 R /ID [<{file_id}> <{file_id}>]",
    )


@pytest.mark.parametrize("password", [None, "key", "wrong"])
@pytest.mark.parametrize("filters", ["/StmF /Identity /StrF /Identity", ""], ids=["explicit", "default"])
def test_file_with_only_encrypted_attachments_loads(engine, password, filters):
    data = build_pdf_with_encrypted_attachment("key", filters=filters)
    assert parse(data, engine=engine, password=password).text.strip() == "some words"


def test_portfolio_with_separately_encrypted_members_is_rejected(engine):
    with pytest.raises(PasswordError, match="members are encrypted separately"):
        parse(build_pdf_with_encrypted_attachment("key", "/Collection << >>"), engine=engine)
