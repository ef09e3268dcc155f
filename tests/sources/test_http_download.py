import gzip
import logging
import pickle
import time
import traceback
from email.utils import formatdate

import pytest
from http_server import Response, run_http_server

from refinedoc_loaders import LimitError, Limits, SourceError, parse

SECRET = "hunter2"


@pytest.fixture
def retry_delays(monkeypatch):
    delays = []
    monkeypatch.setattr(time, "sleep", delays.append)
    return delays


@pytest.mark.parametrize(
    "target", ["/a%2Fb%2fc%7E%41.pdf?sig=x%2By%3d+z&b=&b=%2C,", "/a::b.pdf?ids[]=1|2", "/a*.pdf;v=1", "//a//b/"]
)
def test_url_is_fetched_unchanged_with_one_get(server, load_source_names, target):
    load_source_names(server.url + target)
    assert [request.requestline for request in server.requests] == [f"GET {target} HTTP/1.1"]


def test_credentials_are_sent_but_not_stored_or_logged(server, pdf_bytes, caplog):
    caplog.set_level(logging.INFO)
    url = server.url.replace("//", f"//me:{SECRET}@")
    document = parse(f"{url}/Year%20One.pdf?v=2&X-Amz-Signature={SECRET}")
    assert server.requests[0].headers["Authorization"] == "Basic bWU6aHVudGVyMg=="
    assert document.source == document.identity == f"{server.url}/Year%20One.pdf?v=2"
    assert (document.file.stem, document.text) == ("Year One", parse(pdf_bytes).text)
    assert SECRET.encode() not in pickle.dumps(document) + caplog.text.encode()


def test_proxy_environment_variables_are_honoured(server, pdf_bytes, monkeypatch):
    with run_http_server(pdf_bytes) as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        parse(f"{server.url}/a%2Fb.pdf")
        assert ([request.path for request in proxy.requests], server.requests) == ([f"{server.url}/a%2Fb.pdf"], [])
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        parse(f"{server.url}/a.pdf")
        assert len(proxy.requests) == len(server.requests) == 1


def test_429_and_503_are_retried_after_the_requested_delay(server, retry_delays):
    past_date = formatdate(0, usegmt=True)
    server.responses += [Response(429, {"Retry-After": value}) for value in (7, past_date, "soon")] + [Response(503)]
    assert "otter" in parse(f"{server.url}/a.pdf", workers=1).text
    assert retry_delays == [7, 0, 2, 4]


@pytest.mark.parametrize(
    ("response", "request_count"),
    [(Response(503), 5), (Response(429, {"Retry-After": 3600}), 1), (Response(404), 1), (Response(500), 1)],
)
def test_error_gives_the_status_without_credentials(server, retry_delays, response, request_count):
    server.default_response = response
    url = f"{server.url}/a.pdf;jsessionid={SECRET}?token={SECRET}#access_token={SECRET}"
    with pytest.raises(SourceError, match=f"HTTP status {response.status}") as error_info:
        parse(url)
    assert SECRET not in "".join(traceback.format_exception(error_info.value))
    assert len(server.requests) == request_count


def test_retry_after_a_redirect_does_not_repeat_the_first_request(server, retry_delays):
    server.responses += [Response(302, {"Location": "/storage.pdf"}), Response(503)]
    assert parse(f"{server.url}/once.pdf", workers=1).source == f"{server.url}/once.pdf"
    assert [request.path for request in server.requests] == ["/once.pdf", "/storage.pdf", "/storage.pdf"]


def test_authorization_is_not_sent_to_another_origin(server, pdf_bytes):
    with run_http_server(pdf_bytes) as storage:
        server.responses.append(Response(302, {"Location": f"{storage.url}/a.pdf"}))
        parse(server.url.replace("//", f"//me:{SECRET}@"))
    assert "Authorization" not in storage.requests[0].headers


def test_redirect_loop_raises(server):
    server.default_response = Response(302, {"Location": "/a.pdf"})
    with pytest.raises(SourceError, match="redirects"):
        parse(f"{server.url}/a.pdf")


def test_truncated_response_raises(server, pdf_bytes):
    server.responses.append(Response(200, {"Content-Length": len(pdf_bytes) + 1}, pdf_bytes))
    with pytest.raises(SourceError, match="cannot be fetched"):
        parse(f"{server.url}/a.pdf")


@pytest.mark.parametrize(
    "response",
    [
        Response(200, {"Content-Length": 2000}),
        Response(200, {}, bytes(2000)),
        Response(200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(2000))),
    ],
    ids=["declared", "undeclared", "compressed"],
)
def test_file_bytes_limit_applies_to_the_response(server, response):
    server.responses.append(response)
    with pytest.raises(LimitError, match="file_bytes"):
        parse(f"{server.url}/a.pdf", limits=Limits(file_bytes=1000))
