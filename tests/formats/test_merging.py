"""An adapter's edits reach the game's file, and its reprinting does not."""

import pytest

from tilelab._formats.merging import merged


@pytest.mark.parametrize(
    ("original", "base", "changed", "expected"),
    [
        ("a  1.50\r\nb 2\n", "a 1.5 b 2", "a 1.5 b 30", "a  1.50\r\nb 30\n"),
        ('{"é":1,"n":2}', r'{"\u00e9": 1, "n": 2}', r'{"\u00e9": 1, "n": 3}', '{"é":1,"n":3}'),
        ("time 61 kinds 4", "time 60 kinds 4", "time 60 kinds 5", "time 61 kinds 5"),
        ("time 61 kinds 4", "time 60 kinds 4", "time 70 kinds 4", "time 70 kinds 4"),
        ("[ r,  box ]", "[r, box]", "[box, box]", "[ box,  box ]"),
        ("[ 1, 2 ] # two", "[1, 2]", "[1, 2, 3]", "[ 1, 2, 3 ] # two"),
        ("[ 1, 2, 3 ] # a", "[1, 2, 3]", "[1, 3]", "[ 1, 3 ] # a"),
        (
            "<?xml version='1.0'?>\n<!-- 5 -->\n<level moves='5'/>",
            '<level moves="5" />',
            '<level moves="12" />',
            "<?xml version='1.0'?>\n<!-- 5 -->\n<level moves='12'/>",
        ),
        ("\ufeffa b\r\nc\r\n", "a b\nc\n", "a   b\nc\nd\n", "\ufeffa   b\r\nc\r\nd\r\n"),
        ("a", "a turns 5", "a turns 6", None),
    ],
)
def test_only_the_edit_is_taken(original, base, changed, expected):
    assert merged(original, base, changed) == expected
