"""Errors for files that do not open, identical for both engines."""

import re
from collections.abc import Iterable

from refinedoc_loaders.errors import InvalidPdfError, PasswordError
from refinedoc_loaders.sources.source import Source

# Viewers search this many bytes at each end of a file for its header and end-of-file markers.
_MARKER_WINDOW_BYTES = 1024
# Earlier versions of the encryption dictionary have no crypt filters, and encrypt everything.
_MIN_CRYPT_FILTER_VERSION = 4
_HTML = re.compile(rb"<(?:!doctype\s+html|html|head|body)\b", re.IGNORECASE)


def make_password_error(source: Source, password: str | None) -> PasswordError:
    if password:
        return PasswordError(source.name, "the password is wrong", "Pass the file's user or owner password")
    return PasswordError(source.name, "it needs a password", "Pass password=").with_cli_remedy("Pass --password")


def make_unsupported_encryption_error(source: Source) -> PasswordError:
    cause = "it is encrypted with a certificate or by a rights manager"
    return PasswordError(source.name, cause, "Ask its owner for a copy without that protection")


def make_encrypted_members_error(source: Source) -> PasswordError:
    cause = "it is a portfolio whose members are encrypted separately (/EFF)"
    return PasswordError(source.name, cause, "Save the members from a PDF viewer, and load those files")


def make_dynamic_xfa_error(source: Source) -> InvalidPdfError:
    cause = "it is a dynamic XFA form (/NeedsRendering true), whose pages are only a placeholder"
    return InvalidPdfError(source.name, cause, "Print it to PDF from an XFA viewer such as Adobe Acrobat Reader")


def encrypts_only_attachments(version: float, filter_names: Iterable[str]) -> bool:
    """Return True if an /Encrypt dictionary leaves the pages readable without a password (ISO 32000, 7.6.5).

    `version` is its /V. `filter_names` are its /StmF and /StrF, which default to Identity.
    """
    return version >= _MIN_CRYPT_FILTER_VERSION and all(name in ("Identity", "") for name in filter_names)


def is_pdf(data: bytes) -> bool:
    return b"%PDF-" in data[:_MARKER_WINDOW_BYTES]


def make_invalid_pdf_error(source: Source) -> InvalidPdfError:
    """Return the error for a file that the engine could not open, with the most likely cause."""
    data = source.data
    if not data:
        cause, remedy = "it is empty", "Get a new copy or, if it is a stream, rewind it"
    elif not is_pdf(data) and _HTML.search(data[:_MARKER_WINDOW_BYTES]):
        cause, remedy = "it is an HTML page, not a PDF", "Download it again: a login or error page may have been saved"
    elif not is_pdf(data):
        cause, remedy = "it is not a PDF", "Convert it to PDF first"
    elif b"%%EOF" not in data[-_MARKER_WINDOW_BYTES:]:
        cause, remedy = "it is truncated", "Download or copy the whole file again"
    else:
        cause, remedy = "it is damaged", "Get a new copy, or repair it with a tool such as qpdf"
    return InvalidPdfError(source.name, cause, remedy)
