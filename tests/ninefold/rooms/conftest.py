from tests.ninefold.play.fixtures import english_in_colour  # noqa: F401
