import json
import re
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.formats.fuzzing import SAMPLES, SIGNS, WAYS, WORDS, check_reading
from tilelab._formats.reading import parse

VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-2, 9)
    | st.integers()
    | st.floats()
    | st.sampled_from(WORDS),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(WORDS), inner, max_size=2)
    ),
    max_leaves=4,
)


@cache
def samples(reader):
    return SAMPLES[reader]()


@st.composite
def mistyped(draw, reader):
    """A sample with a few of its words and signs dropped, doubled or replaced."""
    tokens = re.findall(r"(?s)\w+|.", draw(st.sampled_from(samples(reader))))
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(tokens) - 1))
        own = st.sampled_from([tokens[at] * 2, "", *tokens])
        tokens[at] = draw(own | st.integers(0, 9).map(str) | st.sampled_from(WORDS))
    return "".join(tokens)


@st.composite
def reshaped(draw, value):
    """JSON data with one part, at any depth, dropped or replaced."""
    if not value or not isinstance(value, dict | list) or not draw(st.integers(0, 9)):
        return draw(st.integers(0, 5) | VALUES)
    value = value.copy()
    at = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    if draw(st.integers(0, 9)):
        value[at] = draw(reshaped(value[at]))
    else:
        del value[at]
    return value


@pytest.mark.parametrize("reader", SAMPLES)
def test_the_samples_are_sound(reader):
    rules = "link" if reader == "grid" else None
    for text in samples(reader):
        assert all(entry.level for entry in parse(text, rules=rules))
        check_reading(text, "", rules)


@pytest.mark.parametrize("reader", SAMPLES)
@settings(max_examples=200)
@given(data=st.data(), encoding=st.sampled_from(["utf-8", "utf-16", "gb18030"]))
def test_mistyped_text(reader, data, encoding):
    way = data.draw(st.sampled_from(WAYS[1:4] if reader == "grid" else WAYS))
    check_reading(data.draw(mistyped(reader)).encode(encoding), *way)


@pytest.mark.parametrize("reader", ["level", "record"])
@settings(max_examples=200)
@given(data=st.data())
def test_reshaped_data(reader, data):
    levels = [entry.level.to_dict() for entry in map(next, map(parse, samples(reader)[2::3]))]
    check_reading(json.dumps(data.draw(st.sampled_from(levels).flatmap(reshaped))), "", None)


@settings(max_examples=200)
@given(
    st.lists(st.sampled_from(WORDS)).map("".join) | st.binary() | st.text(), st.sampled_from(WAYS)
)
def test_garbage(text, way):
    check_reading(text, *way)


@pytest.mark.parametrize(
    "piece", [*SIGNS, "[[", '{"a":', "a = [", "a.", "new ", "---=", "[1]", ", "]
)
def test_long_repeats_end(piece):
    for head in "", "[[1", "rules = ", "rules = 1\n", '{"board":', "1 2\n":
        entry = next(parse(head + piece * 30_000 + "x", rules="line"))
        assert entry.error or entry.level.shape in ((1, 1), (1, 2))
