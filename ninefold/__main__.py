"""`python -m ninefold` is the `ninefold` command."""

from ninefold.launch import main

main()
