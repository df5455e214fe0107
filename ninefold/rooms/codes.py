"""The two secrets: an invite code lets anyone into a room, and a token owns a seat."""

import hashlib
import re
import secrets
import unicodedata

from engine.errors import quoted
from ninefold.rooms.messages import Rejection

DIGITS = 15  # digits alone, because they are heard right in any language and have no case
GROUP = 3


def new_code() -> str:
    return parse_code(f"{secrets.randbelow(10**DIGITS):0{DIGITS}}")


def parse_code(text: str) -> str:
    """The canonical form of a code typed with any spaces and punctuation, or pasted with its label in any language."""
    digits = re.sub(r"^\D*:|^\W*invite code|[\W_]", "", unicodedata.normalize("NFKC", text).lower())
    if not re.fullmatch(f"[0-9]{{{DIGITS}}}", digits):
        raise Rejection("code", f"an invite code has {DIGITS} digits, as in 123-456-789-012-345, not {quoted(text)}")
    return "-".join(digits[start : start + GROUP] for start in range(0, DIGITS, GROUP))


def new_token() -> str:
    return secrets.token_urlsafe(24)


def digest(token: str) -> bytes:
    """What the server keeps of a token, so that a copy of its database takes nobody's seat."""
    return hashlib.sha256(token.encode()).digest()
