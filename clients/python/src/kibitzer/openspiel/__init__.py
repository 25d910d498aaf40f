"""Hosts the games of OpenSpiel. It needs the `openspiel` extra.

kibitzer serve --rules "python -m kibitzer.openspiel connect_four"
"""

from ._adapter import rules

__all__ = ["rules"]
