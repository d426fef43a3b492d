"""Text for people: users' own, kept from acting on a terminal, and counts."""

_JOINER = "\u200d"  # part of many emoji


def printable(text: str, keep: str = "") -> str:
    """`text`, with each control character that is not in `keep` spelled out as an escape."""
    if text.isprintable():
        return text
    keep += _JOINER
    return "".join(c if c.isprintable() or c in keep else ascii(c)[1:-1] for c in text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
