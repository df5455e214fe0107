"""How the engine introduces itself."""

NAME = "Ninefold"
VERSION = "2.0.0"
AUTHOR = "the Ninefold developers"
