"""A title or author that is only in XMP metadata."""

import io
import subprocess
import sys
import zlib

import pypdf
import pytest
from raw_pdfs import build_encrypted_pdf, build_pdf, build_stream, build_text_object, compress_objects

TEXT_CONTENT = build_text_object("(some words) Tj")


TITLE = (
    '<dc:title><rdf:Alt><rdf:li xml:lang="de">Gezeiten</rdf:li>'
    '<rdf:li xml:lang="x-default">Tides &amp; Café</rdf:li></rdf:Alt></dc:title>'
)
AUTHORS = "<dc:creator><rdf:Seq><rdf:li>A. Reed</rdf:li><rdf:li>B. Sedge</rdf:li></rdf:Seq></dc:creator>"
EXPECTED = {"title": "Tides & Café", "author": "A. Reed; B. Sedge"}


def build_packet(properties=TITLE + AUTHORS, attributes=""):
    return (
        '<?xpacket begin="" id="W5M0MpCehiHzreSzNTczkc9d"?><x:xmpmeta xmlns:x="adobe:ns:meta/">'
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:dc="http://purl.org/dc/elements/1.1/">'
        f"<rdf:Description/><rdf:Description {attributes}>{properties}</rdf:Description></rdf:RDF></x:xmpmeta>"
    ).encode()


def build_xmp_pdf(packet, info="", filters="", catalog=""):
    metadata = build_stream(packet.decode("latin-1"), f"/Type /Metadata /Subtype /XML {filters}")
    return build_pdf(
        TEXT_CONTENT, metadata, f"<< {info} >>", catalog=f"/Metadata 6 0 R {catalog}", trailer="/Info 7 0 R"
    )


def update_incrementally(data):
    writer, output = pypdf.PdfWriter(io.BytesIO(data), incremental=True), io.BytesIO()
    writer.xmp_metadata = build_packet()
    writer.write(output)
    return output.getvalue()


def attach_pdf_with_other_xmp(data):
    """The attachment is stored uncompressed after the outer file's objects, and reuses their numbers."""
    writer, output = pypdf.PdfWriter(clone_from=io.BytesIO(data)), io.BytesIO()
    writer.add_attachment("other.pdf", build_xmp_pdf(build_packet("<dc:title>Attachment</dc:title>")))
    writer.write(output)
    return output.getvalue()


XMP_PDF = build_xmp_pdf(build_packet())
FILES = {
    "plain": XMP_PDF,
    "deflated": build_xmp_pdf(zlib.compress(build_packet()), filters="/Filter /FlateDecode"),
    "padded": build_xmp_pdf(b"\n" + build_packet() + b"\0" * 9),
    "utf-16": build_xmp_pdf(build_packet().decode().encode("utf-16")),
    "object stream": compress_objects(XMP_PDF),
    "object stream without predictor": compress_objects(XMP_PDF, use_predictor=False),
    "encrypted": build_encrypted_pdf("", "AES-128", XMP_PDF),
    "updated": update_incrementally(build_xmp_pdf(build_packet("<dc:title>Draft</dc:title>"))),
    "attachment": attach_pdf_with_other_xmp(XMP_PDF),
    "wrong xref offset": XMP_PDF.replace(b"startxref\n", b"startxref\n1"),
    "blank info values": build_xmp_pdf(build_packet(), info=r"/Title ( ) /Author (\000)"),
}


@pytest.mark.parametrize("data", FILES.values(), ids=FILES)
def test_title_and_author_come_from_xmp(open_pdf, data):
    with open_pdf(data) as pdf:
        assert pdf.read_metadata().items() >= EXPECTED.items()


def test_info_value_takes_precedence(open_pdf):
    with open_pdf(build_xmp_pdf(build_packet(), info="/Title (From Info)")) as pdf:
        assert pdf.read_metadata() == EXPECTED | {"title": "From Info"}


def test_attribute_value_is_read(open_pdf):
    with open_pdf(build_xmp_pdf(build_packet("", 'dc:title="Tides"'))) as pdf:
        assert pdf.read_metadata() == {"title": "Tides"}


@pytest.mark.parametrize(
    "packet",
    [
        b"\xff not XML",
        b'<?xml version="1.0" encoding="unknown"?><a/>',
        b'<!DOCTYPE x [<!ENTITY a "b">]>' + build_packet(),
        build_packet(f"<x:Pantry><rdf:Description>{TITLE}</rdf:Description></x:Pantry>"),
        build_packet("<dc:creator>()</dc:creator>"),
    ],
    ids=["malformed", "unknown encoding", "doctype", "title of a placed image", "no letters or digits"],
)
def test_invalid_or_unrelated_xmp_is_ignored(open_pdf, packet):
    with open_pdf(build_xmp_pdf(packet)) as pdf:
        assert pdf.read_metadata() == {}


def test_pdfium_engine_reads_xmp_without_importing_pypdf(tmp_path):
    for name, data in FILES.items():
        (tmp_path / f"{name}.pdf").write_bytes(data)
    code = (
        "import sys, refinedoc_loaders as r; "
        "assert all(r.parse(path, workers=1).metadata['title'] for path in sys.argv[1:]); print('pypdf' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code, *tmp_path.iterdir()], text=True).strip() == "False"
