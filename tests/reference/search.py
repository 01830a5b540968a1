"""Search, slowly: the text as a string with a character a token, and the query as an ordinary regular expression."""

import re

OWN = 0x4E00  # the first character that stands for a token


def shortest_matches(tokens, items):
    """`tokens` are anything, with None between segments. An item is a test of a token, and its least and most repeats.
    Returns the start and end of the shortest match from each token."""
    text = "".join("\n" if token is None else chr(OWN + place) for place, token in enumerate(tokens))
    pattern = ""
    for test, least, most in items:
        fitting = "".join(each for each, token in zip(text, tokens, strict=True) if token is not None and test(token))
        pattern += f"[!{fitting}]{{{least},{most}}}"
    ends = (
        (start, next((end for end in range(start + 1, len(text) + 1) if re.fullmatch(pattern, text[start:end])), None))
        for start in range(len(text))
    )
    return [(start, end) for start, end in ends if end]
