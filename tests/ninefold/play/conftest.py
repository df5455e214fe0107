from tests.ninefold.play.fixtures import context, english_in_colour  # noqa: F401
