"""A process of a `Pool`, which gives it its niceness and its idle seconds."""

import sys

from ninefold.workers.child import serve

if __name__ == "__main__":
    serve(int(sys.argv[1]), float(sys.argv[2]) or None)
