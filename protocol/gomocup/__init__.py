"""The protocol of the Gomocup tournament and its manager, Piskvork."""

from protocol.gomocup.dialect import Gomocup

__all__ = ["Gomocup"]
