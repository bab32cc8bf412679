"""Who may call: programs with the token, and the page of a browser that was signed in with it."""

import hmac
import os
import re
import secrets
from pathlib import Path
from typing import Annotated

from fastapi import Depends, HTTPException, Request, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from dejalu.errors import DejaluError
from dejalu.storage.disk import write_whole

_USABLE_TOKEN = re.compile(r"[\w.~-]{16,}", re.ASCII)
# Another site can make a browser send our cookie, but not a header: that needs CORS, which is off.
_PAGE_HEADER = "x-dejalu-page"
_SESSION_SECONDS = 30 * 24 * 3600

Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


def load_token(data: Path) -> str:
    """It is kept, so that a restart signs nobody out."""
    path = data / "token"
    if not (token := os.environ.get("DEJALU_TOKEN")):
        if not path.exists():
            write_whole(path, secrets.token_urlsafe(32), durable=True)
        token = path.read_bytes().decode("ascii", "replace").strip()
    if not _USABLE_TOKEN.fullmatch(token):
        raise DejaluError(f"a token, in DEJALU_TOKEN or {path}, needs 16 or more letters or digits")
    return token


def is_token(request: Request, given: str) -> bool:
    return _same(given, request.app.state.config.token)


def is_signed_in(request: Request) -> bool:
    name, value = _cookie(request)
    return _same(request.cookies.get(name, ""), value)


def sign_in(request: Request, response: Response) -> None:
    secure = request.url.scheme == "https"
    response.set_cookie(*_cookie(request), _SESSION_SECONDS, secure=secure, httponly=True)


async def require_token(request: Request, bearer: Bearer) -> None:
    if bearer and is_token(request, bearer.credentials):
        return
    if bearer or not is_signed_in(request):
        message = "this needs the server's token, as: Authorization: Bearer TOKEN"
        raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})
    if request.method != "GET" and _PAGE_HEADER not in request.headers:
        raise HTTPException(403, "this call did not come from dejalu's own page")


def _cookie(request: Request) -> tuple[str, str]:
    """Servers on one host share their cookies, so each token has its own name."""
    digest = hmac.new(request.app.state.config.token.encode(), b"session", "sha256").hexdigest()
    return f"dejalu-{digest[:8]}", digest[8:]


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode("utf-8", "replace"), expected.encode())
