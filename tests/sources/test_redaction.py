import re
import traceback
from pathlib import Path

import pytest

from refinedoc_loaders import SourceError, parse
from refinedoc_loaders.sources.redaction import redact_url

HOST = "https://example.org"
TOKEN = "kQ7vXz2LpR9mWb4TnY6cHd8JfS3gAe5U"


@pytest.mark.parametrize(
    "url",
    [
        f"{HOST}:8443/a@b.pdf?id=7&author=x",
        f"{HOST}/a.pdf#page=3&zoom=100",
        f"{HOST}/a.pdf?v=1699999999&download=true#nameddest=section.2",
        f"{HOST}/a.pdf;version=2?a=1;b=2&amp;c=3",
        f"{HOST}/a.pdf?st=CA&policy=12",
        f"{HOST}/pdf?id=rJl-b3RcF7&uri=CELEX:32016R0679",
        f"{HOST}/get?key=reports/2024/annual-report-of-the-harbour-board.pdf",
        f"{HOST}/paper/3f5ee243547dee91fbd053c1c4a845aa-Paper.pdf",
        f"{HOST}/files/123e4567-e89b-12d3-a456-426614174000/HarbourBoard_AnnualReport_FY2024_Q3_FinalVersion.pdf",
        f"{HOST}/%E6%BD%AE%E6%B1%90%E7%99%BC%E9%9B%BB%E5%BB%A0%E7%B6%AD%E8%AD%B7.pdf?lang=zh-TW",
        "abfs://container@account/a.pdf",
        "s3://bucket/key=1/a;code=2#3.pdf",
        "zip://report-?.pdf::/data/archives/harbour-board/2024/all.zip",
    ],
)
def test_url_without_secrets_is_unchanged(url):
    assert redact_url(url) == url


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://tok3n@example.org/a.pdf", f"{HOST}/a.pdf"),
        ("simplecache::s3://id:se/cret@bucket/a.pdf", "simplecache::s3://bucket/a.pdf"),
        ("ftp://me:p@ss@example.org/a.pdf", "ftp://example.org/a.pdf"),
        ("ftp://me@example.org:pass@example.org/a.pdf", "ftp://example.org/a.pdf"),
        (f"{HOST}/get?key=in/a.pdf&api_key=1&password=a;b", f"{HOST}/get?key=in/a.pdf"),
        (f"{HOST}/a.pdf?sv=1&se=2&sp=r&sig=3", f"{HOST}/a.pdf"),
        (f"{HOST}/a.pdf?sv=1&amp;v=2&amp;se=2&amp;sig=3", f"{HOST}/a.pdf?amp;v=2"),
        (f"{HOST}/a.pdf?v=2;sig=3#page=2", f"{HOST}/a.pdf?v=2#page=2"),
        (f"{HOST}/a.pdf?X-Amz-Date=1&X-Amz-SignedHeaders=host;range&X-Amz-Signature=2", f"{HOST}/a.pdf"),
        (f"{HOST}/a.pdf?Expires=1&Policy=2&Signature=3&Key-Pair-Id=4", f"{HOST}/a.pdf"),
    ],
)
def test_userinfo_and_signing_parameters_are_removed(url, expected):
    assert redact_url(url) == expected


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ("/a.pdf#access_token={}&state=1", "hunter2"),
        ("/a.pdf#/view?token={}", "hunter2"),
        ("/a.pdf;jsessionid={}", "hunter2"),
        ("/app;jsessionid={}/a.pdf", "hunter2"),
        ("/exp=1~hmac={}/a.pdf", "hunter2"),
        ("/a.pdf?a=1;token={}", "hunter2"),
        ("/a.pdf?a=1&amp;token={}", "hunter2;x"),
        ("/a.pdf?code={}", "A"),
        ("/a.pdf?tempauth={}", "hunter2"),
        ("/a.pdf?%74oken={}", "hunter2"),
        ("/a.pdf?next=%2Fb%3Ftoken%3D{}", "abc"),
        ("/a.pdf?x={}", "correct-horse-battery-staple-and-more"),
        ("/a.pdf?x={}", "qwrtzpsdfghjklxcvbnm"),
        ("/a.pdf?x={}", "secretvalue123"),
        ("/a.pdf?x={}", "kQ7v-Xz2L_pR9m"),
        ("/a.pdf?x={}.pdf", TOKEN),
        ("/a.pdf?{}==", TOKEN),
        ("/a.pdf#{}", TOKEN),
        ("/share/{}/a.pdf", TOKEN),
        ("/share/{}/a.pdf", "eyJhbGciOiJub25lIn0.e30.x"),
        ("/(S({}))/a.pdf", "lit3py55t21z5v55vlm25s55"),
    ],
)
@pytest.mark.parametrize("prefix", [HOST, f"zip://in.pdf::{HOST}"])
def test_secret_is_replaced_by_a_distinguishing_hash(prefix, template, secret):
    redacted, other = (redact_url(prefix + template.format(value)) for value in (secret, secret + "z"))
    assert secret not in redacted and re.search(r"sha256-[0-9a-f]{16}\b", redacted)
    assert redacted != other and "a.pdf" in redacted


def test_url_mistaken_for_a_local_path_is_redacted_in_errors(load_source_names):
    path = Path(f"https://me:{TOKEN}@example.org/a.pdf?token={TOKEN}")
    for load in (parse, load_source_names):
        with pytest.raises(SourceError) as error_info:
            load(path)
        assert TOKEN not in "".join(traceback.format_exception(error_info.value))
