import csv
import io
import zipfile
from functools import cache

from hypothesis import strategies

from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.corpus.samples import sample_source
from phraseweave.core.corpus.sources import from_bytes
from phraseweave.core.export import export
from phraseweave.core.workspace.listing import Listing

# Few words, so that repeats and ties are common.
corpora = strategies.lists(
    strategies.lists(strategies.sampled_from(["a", "b", "c", "d", "A"]), min_size=1, max_size=9),
    min_size=1,
    max_size=14,
)


def analyse(content, **settings):
    """`content` is a text, or files by name."""
    files = content if isinstance(content, dict) else {"text.txt": content}
    encoded = {name: data.encode() if isinstance(data, str) else data for name, data in files.items()}
    return Analysis(from_bytes("the corpus", encoded)).change({"language": "en"} | settings)


def from_segments(segments, **settings):
    return analyse("\n".join(map(" ".join, segments)), tokenizer="whitespace", **settings)


def harbour(**settings):
    return Analysis(sample_source("harbour")).change(settings)


def segments(content, **settings):
    """Each segment, with its tokens joined by spaces."""
    tokens = analyse(content, **settings).get(stages.TOKENS)
    return [
        " ".join(each) for document in range(len(tokens.document_sizes)) for each in tokens.opening(document, 10**6)
    ]


def notes(files, **settings):
    return {entry["file"]: entry["note"] for entry in analyse(files, **settings).get(stages.LOADED).report}


def found(analysis):
    expressions = analysis.get(stages.EXPRESSIONS)
    return dict(zip(expressions.texts.to_pylist(), expressions.frequency.tolist(), strict=True))


def count(analysis, phrase):
    return analysis.get(stages.INDEX).count(analysis.get(stages.INDEX).encode(phrase))


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def csv_rows(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


def exported(results, *formats):
    return {name: b"".join(parts) for name, parts in export(results, *formats)}


def listed(review, **filters):
    return review.table(Listing(**filters).rows(review))["expression"].to_pylist()


def conllu(*sentences):
    """Each is a string of form/lemma pairs."""
    rows = (
        "".join(
            f"{number}\t{word.replace('/', chr(9))}\tX\t_\t_\t0\tdep\t_\t_\n"
            for number, word in enumerate(each.split(), 1)
        )
        for each in sentences
    )
    return "\n".join(rows) + "\n"


@cache
def addresses():
    return Analysis(sample_source("state-of-the-union"))
