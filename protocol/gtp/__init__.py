"""The Go Text Protocol, version 2, with GoGui's extensions."""

from protocol.gtp.dialect import Gtp

__all__ = ["Gtp"]
