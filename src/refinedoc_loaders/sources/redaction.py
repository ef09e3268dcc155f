"""Remove credentials from URLs before they appear in metadata, ids and errors.

Section ids are derived from the redacted URL, so a change to these rules changes the ids of the URLs that it affects.
"""

import re
from itertools import takewhile
from urllib.parse import unquote

# 64 bits: short enough to read, and enough to distinguish a hundred million values.
SHORT_HASH_LENGTH = 16

# In an HTTP URL a user name without a password may be a token. With other protocols it selects the files, as in
# abfs://container@account.
_USERINFO = re.compile(
    r"(?i)(?:(?<=http://)|(?<=https://))[^/?#]*@|(?<=://)[^/:\[]*:(?!\d*/|\d+\?|:)[^@]*@(?:[^/?#]*@)?"
)
_HTTP_URL_PARTS = re.compile(r"(?is)(.*?https?://[^/?#]*)([^?#]*)(?:\?([^#]*))?(#.*)?")

# Query parameters that sign the request or authenticate the caller. They do not select the file, and they change
# when a link is signed again, so they are removed.
_SIGNING_KEY = re.compile(
    r"(?i)x-amz-|x-goog-|x-oss-(?!process)|secret|passw|credential|signature"
    r"|(api|access|private|subscription|auth).?key|(access|security|auth|oauth|private|api).?token"
    r"|^(auth\w*ion|sig|rlkey|pwd|hmac|expires|key-pair-id|googleaccessid|__token__|hdnts)$"
)
# The other fields of an Azure, CloudFront or Dropbox signature. In an unsigned URL, `st=CA` is an ordinary parameter.
_SIGNATURE_FIELD_KEY = re.compile(r"(?i)policy|s[eiprstv]|s[ipr][prt]|sk(oid|tid|[tesv])")
_SIGNATURE_PARAMETER = re.compile(r"(?i)(?:^|[&;])(sig|signature|rlkey)=")
# Parameters that are secret but may also select the file. Their values are hashed, however short they are.
_SECRET_KEY = re.compile(r"(?i)token|session|sessid|^(\w*auth|key|resourcekey|code|jwt|pass|pin|otp|sid|ticket)$")

# 128 bits in hexadecimal. Any parameter value of this length is hashed.
_MIN_LONG_VALUE_LENGTH = 32
# Shorter values, such as "32016R0679" or "rJl-b3RcF7", are usually public document numbers.
_MIN_TOKEN_LENGTH = 12
# Few words or numbers have 20 characters.
_UNBROKEN_VALUE = re.compile(r"[A-Za-z0-9]{20}")
_ALPHANUMERIC_RUN = re.compile(rf"[A-Za-z0-9]{{{_MIN_TOKEN_LENGTH},}}")
_WORD_OR_NUMBER = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")
# Random base64 or hexadecimal text changes its character class about every second character. Words are longer.
_MAX_RANDOM_WORD_LENGTH = 3
_BASE64_RUN = re.compile(rf"[A-Za-z0-9_+-]{{{_MIN_LONG_VALUE_LENGTH},}}")
# Base64 has a capital after a lower-case letter about every fifth character. A digest has one case.
_CASE_CHANGE = re.compile(r"[a-z][0-9]*[A-Z]")
_MIN_CASE_CHANGE_COUNT = 3
# A JSON Web Token, or an ASP.NET cookieless session.
_KNOWN_TOKEN_FORMAT = re.compile(r"eyJ[\w-]{8,}\.[\w-]+\.|\([A-Z]\(\w{20,}\)")
_PDF_FILE_NAME = re.compile(r"(?i)[^?&=@]*\.pdf")
_PARAMETER = re.compile(r"[^&;?#]+")


def redact_url(url: str) -> str:
    """Return `url` without userinfo and signing parameters, and with a short hash in place of any other secret."""
    prefix, path, query, fragment = _split_url(url)
    query = "&".join(map(_redact_query_parameter, _remove_signing_parameters(query)))
    path = "/".join(map(_redact_path_segment, path.split("/")))
    fragment = _PARAMETER.sub(lambda match: _redact_parameter(match[0]), fragment)
    return f"{prefix}{path}{'?' if query else ''}{query}{fragment}"


def redact_path(path: str) -> str:
    """Redact a local `path` that contains a mistyped URL. `pathlib.Path`, for one, turns "https://" into "https:/"."""
    url, match_count = re.subn(r"(?i)(https?:)[/\\]+", r"\1//", path, count=1)
    return redacted if match_count and (redacted := redact_url(url)) != url else path


def has_removed_parameters(url: str) -> bool:
    """Return True if `redact_url` removes a part of the query of `url` without leaving a hash of it."""
    _, _, query, _ = _split_url(url)
    return "&".join(_remove_signing_parameters(query)) != query or url.endswith("?")


def _split_url(url: str) -> tuple[str, str, str, str]:
    """Return the prefix without userinfo, and the path, query and fragment that may contain secrets."""
    url = _USERINFO.sub("", url)
    if match := _HTTP_URL_PARTS.fullmatch(url):
        return match[1], match[2], match[3] or "", match[4] or ""
    # With other protocols, ";" and "#" are ordinary characters of a file name, and "?" may be a wildcard.
    prefix, _, query = url.partition("?")
    return (prefix, "", query, "") if "=" in query else (url, "", "", "")


def _remove_signing_parameters(query: str) -> list[str]:
    is_signed = bool(_SIGNATURE_PARAMETER.search(query))

    def is_signing_parameter(parameter: str) -> bool:
        key, value = _parse_parameter(parameter)
        is_signing_key = _SIGNING_KEY.search(key) or (is_signed and _SIGNATURE_FIELD_KEY.fullmatch(key))
        return bool(is_signing_key) and not _is_pdf_file_name(value)

    # ";" is either a separator or a part of the value, so a signing parameter extends to the next "&".
    parameters = (
        ";".join(takewhile(lambda part: not is_signing_parameter(part), text.split(";"))) for text in query.split("&")
    )
    return [parameter for parameter in parameters if parameter not in ("", "amp")]  # "amp" is left by "&amp;sig="


def _redact_query_parameter(parameter: str) -> str:
    first, separator, remainder = parameter.partition(";")
    if not separator or _has_secret_key(first):  # a secret may contain ";"
        return _redact_parameter(parameter)
    return ";".join([_redact_parameter(first), *map(_redact_parameter, remainder.split(";"))])


def _redact_path_segment(segment: str) -> str:
    name, *parameters = segment.split(";")
    if _contains_token(unquote(name)):
        name = _hash_value(name)
    elif "=" in name:  # as in /exp=1700000000~hmac=5d41.../
        name = "~".join(map(_redact_parameter, name.split("~")))
    return ";".join([name, *map(_redact_parameter, parameters)])


def _redact_parameter(parameter: str) -> str:
    """Hash the value of a `key=value` pair, or a value without a key, if it may be a secret."""
    key, _, value = parameter.partition("=")
    if not value.strip("="):  # a trailing "=" may be base64 padding
        return _hash_value(parameter) if _is_secret_value(unquote(key)) else parameter
    is_secret = _has_secret_key(parameter) or _is_secret_value(unquote(value))
    return f"{key}={_hash_value(value)}" if is_secret else parameter


def _parse_parameter(parameter: str) -> tuple[str, str]:
    key, _, value = parameter.partition("=")
    return unquote(key), unquote(value)


def _has_secret_key(parameter: str) -> bool:
    key, value = _parse_parameter(parameter)
    return bool(_SECRET_KEY.search(key) or _SIGNING_KEY.search(key)) and not _is_pdf_file_name(value)


def _is_secret_value(value: str) -> bool:
    if _is_pdf_file_name(value):
        return False
    if len(value) >= _MIN_LONG_VALUE_LENGTH or _UNBROKEN_VALUE.search(value) or _is_random(value):
        return True
    if "=" in value and _has_secret_key(re.split("[?&;#]", value)[-1]):  # a nested URL, as in next=/a?token=x
        return True
    return any(not run.isalpha() and not run.isdigit() for run in _ALPHANUMERIC_RUN.findall(value))


def _is_pdf_file_name(value: str) -> bool:
    return bool(_PDF_FILE_NAME.fullmatch(value)) and not _contains_token(value)


def _contains_token(path: str) -> bool:
    """A stricter test than `_is_secret_value`: public paths often contain long titles, UUIDs and hex digests."""
    return bool(_KNOWN_TOKEN_FORMAT.search(path)) or any(
        _is_random(run) and len(_CASE_CHANGE.findall(run)) >= _MIN_CASE_CHANGE_COUNT
        for run in _BASE64_RUN.findall(path)
    )


def _is_random(text: str) -> bool:
    words = _WORD_OR_NUMBER.findall(text)
    has_letters = not all(map(str.isdigit, words))
    return has_letters and _MIN_TOKEN_LENGTH <= sum(map(len, words)) < _MAX_RANDOM_WORD_LENGTH * len(words)


def _hash_value(value: str) -> str:
    import hashlib  # slow to import, and not needed for local paths

    return "sha256-" + hashlib.sha256(value.encode(errors="surrogatepass")).hexdigest()[:SHORT_HASH_LENGTH]
