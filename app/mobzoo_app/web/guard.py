"""Keeps other sites' pages away from the table, and others' code out of its pages."""

import re
from collections.abc import Awaitable, Callable

from fastapi import Request, Response
from fastapi.responses import JSONResponse

# Any port, as an SSH tunnel may change it. A name that merely resolves to loopback is refused.
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?", re.ASCII | re.IGNORECASE)
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


async def guard(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
    fault = _fault(request)
    response = JSONResponse({"error": fault}, 403) if fault else await answer(request)
    response.headers.update(_HEADERS)
    return response


def _fault(request: Request) -> str | None:
    headers = request.headers
    host = headers.get("host", "")
    if not _LOOPBACK.fullmatch(host):
        return "the table answers only as 127.0.0.1 or localhost"
    other_origin = headers.get("origin", f"http://{host}") != f"http://{host}"
    other_site = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
    # A link from elsewhere may lead to the front page, which changes nothing.
    followed_link = request.method == "GET" and request.scope["path"] == "/"
    if other_origin or (other_site and not followed_link):
        return "the table answers only its own pages"
    if request.method == "POST" and not headers.get("content-type", "").startswith(
        "application/json"
    ):
        return "the table takes only JSON"
    return None
