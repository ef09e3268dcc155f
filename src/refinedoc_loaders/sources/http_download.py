"""Download a file over HTTP with one GET request."""

import logging
import ssl
import time
from collections.abc import Mapping
from contextlib import closing
from contextvars import ContextVar
from email.utils import mktime_tz, parsedate_tz
from functools import cache

from refinedoc_loaders.limits import Limits
from refinedoc_loaders.sources.redaction import redact_url
from refinedoc_loaders.sources.source import join_chunks, make_fetch_error
from refinedoc_loaders.utils.optional_imports import require_extra

with require_extra("remote"):
    import httpx

# The read timeout applies to each read, so a large download is not interrupted while data arrives.
_TIMEOUT = httpx.Timeout(300, connect=30)
# With these statuses the server has not processed the request, so a single-use link is still valid.
_RETRY_STATUS_CODES = (429, 503)
_RETRY_DELAYS_SECONDS = (0.5, 1, 2, 4)
# Covers per-minute rate limits. A longer Retry-After fails the file instead of blocking the batch.
_MAX_RETRY_AFTER_SECONDS = 60

# httpx logs every URL at INFO level, with its credentials. The filter drops only the records of these downloads.
_is_downloading = ContextVar("is_downloading", default=False)
logging.getLogger("httpx").addFilter(lambda _: not _is_downloading.get())


def download_file(url: str, headers: Mapping[str, str], display_name: str, limits: Limits) -> bytes:
    """Return the response body of `url`. Proxies are taken from the environment."""
    token = _is_downloading.set(True)
    try:
        # PDF streams are already compressed, and without a content encoding Content-Length is the file size.
        with httpx.Client(
            headers={"Accept-Encoding": "identity"}, timeout=_TIMEOUT, verify=_get_ssl_context()
        ) as client:
            request = client.build_request("GET", url, headers=headers)
            # Redirects are followed here so that a retry repeats only the request that failed.
            for _ in range(client.max_redirects + 1):
                with closing(_send_with_retries(client, request)) as response:
                    if response.next_request is None:
                        return _read_body(response, url, display_name, limits)
                    request = response.next_request
            raise make_fetch_error(redact_url(url), f"more than {client.max_redirects} redirects")
    finally:
        _is_downloading.reset(token)


@cache
def _get_ssl_context() -> ssl.SSLContext:
    """Trust the operating system's certificates, where a company installs its own, in addition to httpx's."""
    context = httpx.create_ssl_context()
    context.load_default_certs()
    return context


def _send_with_retries(client: httpx.Client, request: httpx.Request) -> httpx.Response:
    for default_delay in _RETRY_DELAYS_SECONDS:
        response = client.send(request, stream=True)
        if response.status_code not in _RETRY_STATUS_CODES:
            return response
        delay = _parse_retry_after(response.headers.get("Retry-After", ""), default_delay)
        if delay > _MAX_RETRY_AFTER_SECONDS:
            return response
        response.close()
        time.sleep(delay)
    return client.send(request, stream=True)


def _parse_retry_after(value: str, default_delay: float) -> float:
    """Return the delay in seconds. `value` is a number of seconds or a date (RFC 9110, 10.2.3)."""
    if value.isdecimal():
        return float(value)
    date = parsedate_tz(value)
    return max(mktime_tz(date) - time.time(), 0) if date else default_delay


def _read_body(response: httpx.Response, url: str, display_name: str, limits: Limits) -> bytes:
    if not response.is_success:
        raise make_fetch_error(redact_url(url), f"HTTP status {response.status_code}")
    limits.check(display_name, "file_bytes", int(response.headers.get("Content-Length", 0)))
    return join_chunks(response.iter_bytes(), display_name, limits)
