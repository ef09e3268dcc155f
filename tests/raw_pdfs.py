"""PDFs written object by object, for operators and structures that ReportLab does not generate."""

import io
import re
import struct
import zlib
from itertools import pairwise

import pypdf

HELVETICA = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>"


def build_stream(content, entries=""):
    return f"<< /Length {len(content)} {entries} >>\nstream\n{content}\nendstream"


def build_form_xobject(content, entries=""):
    return build_stream(content, f"/Subtype /Form /BBox [0 0 612 792] {entries}")


def build_pdf(content, *objects, font=HELVETICA, resources="", page="", catalog="", filters="", trailer=""):
    """Return a file whose page is object 3, with `font` as /F. `objects` are numbered from 6."""
    bodies = [
        f"<< /Type /Catalog /Pages 2 0 R {catalog} >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 /MediaBox [0 0 612 792] >>",
        f"<< /Type /Page /Parent 2 0 R /Contents 4 0 R /Resources << /Font << /F 5 0 R >> {resources} >> {page} >>",
        build_stream(content, filters),
        font,
        *objects,
    ]
    return serialize_objects(bodies, trailer)


def serialize_objects(bodies, trailer=""):
    """Return a file with `bodies` as objects 1 and up. Object 1 is the catalog."""
    output, xref_table = "%PDF-1.7\n", f"xref\n0 {len(bodies) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(bodies, 1):
        xref_table += f"{len(output):010} 00000 n \n"
        output += f"{number} 0 obj\n{body}\nendobj\n"
    trailer = f"trailer << /Root 1 0 R /Size {len(bodies) + 1} {trailer} >>"
    return f"{output}{xref_table}{trailer}\nstartxref\n{len(output)}\n%%EOF".encode("latin-1")


def build_outline_pdf(*bookmarks, page=""):
    """`bookmarks` are objects 7 and up."""
    return build_pdf(
        build_text_object("(some words) Tj"), "<< /First 7 0 R >>", *bookmarks, catalog="/Outlines 6 0 R", page=page
    )


def build_portfolio(**members):
    names = " ".join(f"({name}) << /F ({name}) /EF << /F {6 + index} 0 R >> >>" for index, name in enumerate(members))
    files = [build_stream(data.decode("latin-1"), "/Type /EmbeddedFile") for data in members.values()]
    catalog = f"/Collection << >> /Names << /EmbeddedFiles << /Names [{names}] >> >>"
    return build_pdf(build_text_object("(Open this in another viewer) Tj"), *files, catalog=catalog)


def build_text_object(operations):
    return f"BT /F 10 Tf 72 700 Td {operations} ET"


def build_composite_font(encoding, ordering="Identity", entries="", metrics=""):
    return (
        f"<< /Type /Font /Subtype /Type0 /BaseFont /Mincho /Encoding {encoding} {entries} /DescendantFonts [<< /Type "
        f"/Font /Subtype /CIDFontType0 /BaseFont /Mincho {metrics} /FontDescriptor << /FontName /Mincho /Flags 4 >> "
        f"/CIDSystemInfo << /Registry (Adobe) /Ordering ({ordering}) /Supplement 2 >> >>] >>"
    )


def build_encrypted_pdf(user_password, algorithm, data=None):
    writer, output = (
        pypdf.PdfWriter(clone_from=io.BytesIO(data or build_pdf(build_text_object("(secret) Tj")))),
        io.BytesIO(),
    )
    writer.encrypt(user_password, "owner", algorithm=algorithm)
    writer.write(output)
    return output.getvalue()


def compress_objects(data, use_predictor=True):
    """Rewrite a file from `build_pdf` with its catalog in an object stream, and with a cross-reference stream."""
    matches = list(re.finditer(rb"(?<=\n)(\d+) 0 obj\n(.*?)\nendobj", data, re.DOTALL))
    output = data[: data.rindex(b"\nxref")].replace(matches[0][2], b"null".ljust(len(matches[0][2]))) + b"\n"
    stream_number = len(matches) + 1
    entries = [(0, 0), (2, stream_number), *((1, match.start()) for match in matches[1:]), (1, len(output))]

    def serialize_stream(number, content, dictionary):
        body = build_stream(zlib.compress(content).decode("latin-1"), f"/Filter /FlateDecode {dictionary}")
        return f"{number} 0 obj\n{body}\nendobj\n".encode("latin-1")

    output += serialize_stream(stream_number, b"1 0 " + matches[0][2], "/Type /ObjStm /N 1 /First 4")
    rows = [struct.pack(">BIB", *entry, 0) for entry in [*entries, (1, len(output))]]
    dictionary = f"/Type /XRef /W [1 4 1] /Size {len(rows)} /Root 1 0 R"
    if use_predictor:
        dictionary += " /DecodeParms << /Predictor 12 /Columns 6 >>"
        row_pairs = pairwise([bytes(6), *rows])
        rows = [bytes([2, *((b - a) % 256 for a, b in zip(*pair, strict=True))]) for pair in row_pairs]
    xref_stream = serialize_stream(stream_number + 1, b"".join(rows), dictionary)
    return output + xref_stream + b"startxref\n%d\n%%%%EOF" % len(output)
