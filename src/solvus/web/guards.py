"""Who may ask, and how much. Every check is of the headers, before any of a body is read."""

import re
from collections.abc import Awaitable, Callable

from fastapi import Request, Response

from solvus.web.answers import refusal

MAX_UPLOAD_MB = 20
MAX_UPLOAD_BYTES = MAX_UPLOAD_MB * 1024**2
# Another site's name can be made to point here, and its pages would then count as our own.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?", re.IGNORECASE)
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


async def guard(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
    response = _refused(request) or await answer(request)
    response.headers.update(_HEADERS)
    return response


def _refused(request: Request) -> Response | None:
    headers = request.headers
    if not _OWN_HOST.fullmatch(host := headers.get("host", "")):
        return refusal(400, "the Host must be 127.0.0.1 or localhost")
    is_own = headers.get("origin", f"http://{host}") == f"http://{host}"
    is_own &= headers.get("sec-fetch-site", "none") in ("none", "same-origin")
    is_link_to_page = request.method == "GET" and request.url.path == "/"
    if not (is_own or is_link_to_page):
        return refusal(403, "requests from other sites are refused")
    if "transfer-encoding" in headers:
        return refusal(411, "a request must state its Content-Length")
    if int(headers.get("content-length", 0)) > MAX_UPLOAD_BYTES:
        return refusal(413, f"the limit is {MAX_UPLOAD_MB} MB; use the command for larger files")
    return None
