import re

import pytest
from hypothesis import given, strategies

from phraseweave.core import stages
from tests.helpers import analyse, conllu, segments

PARAGRAPHS = strategies.lists(
    strategies.sampled_from(["a b", "a  b ", "a\nb", "ção", " c d", "e"]), min_size=1, max_size=5
)


@given(strategies.lists(PARAGRAPHS, min_size=1, max_size=4), strategies.sampled_from(["wrapped", "lines"]))
def test_each_paragraph_is_counted_once(documents, line_breaks):
    files = {f"{number}.txt": "\n \n".join(each) for number, each in enumerate(documents)}
    end = r"\n \n" if line_breaks == "wrapped" else r"\n\s*"
    every = [" ".join(each.split()) for text in files.values() for each in re.split(end, text)]
    once = list(dict.fromkeys(every))
    assert segments(files, line_breaks=line_breaks, duplicates="paragraphs") == once
    share = analyse(files, line_breaks=line_breaks, duplicates="keep").get(stages.REPEATED_SHARE)
    assert share == pytest.approx(1 - len(" ".join(once).split()) / len(" ".join(every).split()))


def test_annotations_follow_their_words():
    files = {
        "a.conllu": conllu("Lamps/lamp", "Lamps/lamp", "Oils/oil"),
        "b.conllu": conllu("Oils/oil"),
        "c.conllu": conllu("Oils/oil", "Fogs/fog"),
    }
    analysis = analyse(files, duplicates="paragraphs", unit="lemma")
    corpus, tokens = analysis.get(stages.CORPUS), analysis.get(stages.TOKENS)
    assert corpus.names == ["a.conllu", "c.conllu"]
    assert [(corpus.excerpt(tokens.starts[at], tokens.ends[at]), tokens.words[tokens.ids[at]]) for at in (1, 3, 5)] == [
        ("Lamps", "lamp"),
        ("Oils", "oil"),
        ("Fogs", "fog"),
    ]
