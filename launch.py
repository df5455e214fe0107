"""The installed commands.

A tournament starts the engine thousands of times, and importing click takes longer than Python takes to start. So a
bare `ninefold` goes straight to the protocol, and only a command line with arguments goes through cli.py.
"""

import sys


def main() -> None:
    if len(sys.argv) == 1:
        from protocol.serve import serve

        serve()
    else:
        from cli import run

        run()


def pbrain() -> None:
    """Gomocup managers start `pbrain-NAME`, with no arguments."""
    if len(sys.argv) == 1:
        from protocol.serve import serve

        serve(dialect="gomocup")
    else:
        sys.argv[1:1] = ["--protocol", "gomocup"]
        main()


if __name__ == "__main__":
    main()
