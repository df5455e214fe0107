"""How the engine introduces itself."""

NAME = "Ninefold"
VERSION = "3.0.0"
AUTHOR = "the Ninefold developers"
