"""The parser of both syntaxes. A simple query is first written out as CQL, so what is shown is what runs."""

from collections.abc import Iterator
from functools import cache
from itertools import groupby
from typing import Any, NoReturn, Protocol, get_args

import regex

from phraseweave.core.corpus.spelling import counted
from phraseweave.core.errors import QueryError
from phraseweave.core.search.query import ANY_WORD, HAS_WORD, Attribute, Condition, Item, Joined, Query, Test, escaped

MOST_REPEATS = 12
MOST_SLOTS = 60  # the matcher has a bit for each
_MOST_CHARACTERS = 2000
_GRAMMAR = r"""
simple: (GAP | choice)+
choice: (LEMMA | TEXT) ("|" (LEMMA | TEXT))*
GAP.2: "..." | "…"
LEMMA: /\{(\\.|[^\s{}\\])+\}((?!\.\.\.)(\\.|[^\s{}|…\\]))*/
TEXT: /((?!\.\.\.)(\\.|[^\s{}|…\\]))+/

cql: item+
item: (value | "[" [either] "]") [REPEAT]
?either: both ("|" both)*
?both: single ("&" single)*
?single: test | "(" either ")" | "!" single -> negated
test: NAME COMPARISON value
value: STRING [FLAG]
NAME: /[a-zA-Z_]+/
COMPARISON: "=" | "!="
STRING: /"(\\.|[^"\\])*"/
FLAG: "%c"
REPEAT: /[?*+]|\{ *\d* *(, *\d* *)?\}/

%ignore /\s+/
"""
_EXPECTED = {
    **{"RSQB": "“]”", "RPAR": "“)”", "COMPARISON": "“=” or “!=”", "STRING": "a value in straight quotes"},
    **{"NAME": "word, lemma or tag", "TEXT": "a word, or a {lemma} with no space in it"},
}
_LEADING_MARKS = regex.compile(r"[^\p{L}\p{N}*_\\]*")
_TRAILING_MARKS = regex.compile(r"(?r)(?:(?<!\\)[^\p{L}\p{M}\p{N}*\\])*\Z")


class Vocabulary(Protocol):
    """How the corpus divides and tags its text."""

    def split(self, typed: str) -> list[str]: ...

    def has_word(self, typed: str) -> bool: ...

    def tag_named(self, typed: str) -> str | None: ...


def parse(typed: str, vocabulary: Vocabulary) -> Query:
    """Raises QueryError, which points at the mistake."""
    typed = regex.sub("[“”„]", '"', typed.strip())
    if not typed or len(typed) > _MOST_CHARACTERS:
        raise QueryError(f"Type a word or a pattern, of up to {_MOST_CHARACTERS:,} characters.")
    is_cql = regex.search(r'^["[]|"%c|(?<!\\)\[\s*(\]|\w+\s*!?=)', typed) and not vocabulary.has_word(typed.split()[0])
    cql = typed if is_cql else _as_cql(typed, vocabulary)
    items = tuple(_item(each, cql, vocabulary) for each in _tree(cql, "cql").children)
    if sum(item.most for item in items) > MOST_SLOTS:
        raise QueryError(f"This query is too long: a match may have up to {MOST_SLOTS} words.")
    if not any(item.least and item.condition != ANY_WORD and not item.is_mark for item in items):
        raise QueryError("This query is too wide: it would match everywhere. Add a word, a {lemma} or a _CLASS.")
    return Query(cql, items)


def as_typed(word: str) -> str:
    """A word of the corpus, as the simple syntax takes it literally."""
    return regex.sub(r'[\\*{}|_…\s["]|\.(?=\.\.)', r"\\\g<0>", word)


@cache
def _parser() -> Any:
    from lark import Lark

    return Lark(_GRAMMAR, parser="lalr", start=["simple", "cql"], propagate_positions=True)


def _tree(text: str, start: str) -> Any:
    from lark import UnexpectedInput

    try:
        return _parser().parse(text, start)
    except UnexpectedInput as error:
        at_end = getattr(getattr(error, "token", None), "type", "") == "$END"
        possible = getattr(error, "accepts", None) or getattr(error, "allowed", None) or ()
        wanted = next((words for name, words in _EXPECTED.items() if name in possible), "something else")
        _fail(text, len(text) if at_end else error.pos_in_stream or 0, f"Expected {wanted} here.")


def _fail(text: str, at: int, problem: str) -> NoReturn:
    raise QueryError(f"{problem}\n{text[max(0, at - 60) : at]}▶{text[at : at + 60]}")


def _as_cql(typed: str, vocabulary: Vocabulary) -> str:
    items = []
    for term in _tree(typed, "simple").children:
        items += ["[]{0,4}"] if isinstance(term, str) else _choice(term.children, typed, vocabulary)
    # Marks that meet stand in one gap between words.
    runs = groupby(items, lambda item: isinstance(item, _Mark) and not vocabulary.has_word(item))
    merged = [each for is_gap, run in runs for each in ([_Mark("".join(run))] if is_gap else run)]
    written = [f'"{escaped(each)}"' if isinstance(each, _Mark) else each for each in merged]
    bare = [regex.sub(r'^\[word=("(?:\\.|[^"\\])*"%c)\]$', r"\1", each) for each in written]
    return " ".join(bare if len(written) > 1 else written)


class _Mark(str):
    """Punctuation, as it was typed."""


def _choice(options: list[Any], typed: str, vocabulary: Vocabulary) -> list[str]:
    """One item, with any punctuation at its ends. A plain chunk may be several words, as "l'eau" is."""
    if len(options) == 1 and options[0].type == "TEXT" and not regex.search(r"[*_\\]", options[0]):
        return list(_plain(options[0], vocabulary))
    texts = list(map(str, options))
    is_word = [vocabulary.has_word(regex.sub(r"\\(.)", r"\1", each)) for each in texts]
    before = _LEADING_MARKS.match(texts[0])[0] if options[0].type == "TEXT" and not is_word[0] else ""
    texts[0] = texts[0].removeprefix(before)
    after = "" if is_word[-1] else _TRAILING_MARKS.search(texts[-1].rpartition("}")[2])[0]
    texts[-1] = texts[-1].removesuffix(after)
    tests = [_tests(text, each, typed, vocabulary) for text, each in zip(texts, options, strict=True)]
    if not all(tests):
        condition = ""
    elif len({tuple(each) for each in tests}) == 1 == len(tests[0]):  # all on one attribute
        (name,) = tests[0]
        condition = _written({name: "|".join(each[name] for each in tests)})
    else:
        condition = " | ".join(map(_written, tests))
    return [*map(_Mark, filter(None, [before])), f"[{condition}]", *map(_Mark, filter(None, [after]))]


def _plain(chunk: str, vocabulary: Vocabulary) -> Iterator[str]:
    rest = counted(chunk)
    for word in vocabulary.split(rest):
        mark, _, rest = rest.partition(word)
        yield from map(_Mark, filter(None, [mark]))
        yield f"[{_written({'word': escaped(word)})}]" if HAS_WORD(word) else _Mark(word)
    yield from map(_Mark, filter(None, [rest]))


def _tests(text: str, option: Any, typed: str, vocabulary: Vocabulary) -> dict[str, str]:
    """A pattern for each attribute that one option names."""
    tests, (word, bar, tag) = {}, text.rpartition("_")
    if (
        bar
        and not word.endswith("\\")
        and not vocabulary.has_word(text)
        and (not word or tag.isupper() or vocabulary.tag_named(tag))
    ):
        tests["tag"] = _wildcards(vocabulary.tag_named(tag) or tag)
        if "*" not in tag and not vocabulary.tag_named(tag):
            _fail(typed, option.start_pos + len(word), _no_such_tag(tag, vocabulary))
    else:
        word = text
    if option.type == "LEMMA":
        if not word.endswith("}"):
            _fail(typed, option.start_pos + word.index("}") + 1, "Expected a space or a _CLASS here.")
        return {"lemma": "|".join(map(_wildcards, word[1:-1].split("|")))} | tests
    return tests if word in ("", "*") else {"word": _wildcards(word)} | tests


def _wildcards(text: str) -> str:
    return "".join(".*" if each == "*" else escaped(each[-1]) for each in regex.findall(r"\\.|.", counted(text)))


def _written(tests: dict[str, str]) -> str:
    return " & ".join(f'{name}="{pattern}"{"" if name == "tag" else "%c"}' for name, pattern in tests.items())


def _no_such_tag(tag: str, vocabulary: Vocabulary) -> str:
    if not vocabulary.tag_named("NOUN"):
        return f"This corpus has no word class “{tag}”. Its language has no built-in tagger: see the Corpus page."
    return f"There is no word class “{tag}”. Try NOUN, PROPN, VERB, AUX, ADJ, ADV, ADP, DET, PRON, NUM or CCONJ."


def _item(tree: Any, cql: str, vocabulary: Vocabulary) -> Item:
    body, repeat = tree.children
    condition = ANY_WORD if body is None else _condition(body, cql, vocabulary)
    least, most = 1, 1
    if repeat:
        braces = {"?": "0,1", "*": "0,", "+": "1,"}.get(repeat, repeat.strip("{}").replace(" ", ""))
        low, comma, high = braces.partition(",")
        least, most = int(low or 0), int(high or MOST_REPEATS) if comma else int(low or 0)
        if not least <= most <= MOST_REPEATS or not most:
            _fail(cql, repeat.start_pos, f"Repeats go from the lower number to the higher, up to {MOST_REPEATS}.")
    return Item(condition, least, most, cql[tree.meta.start_pos : tree.meta.end_pos])


def _condition(tree: Any, cql: str, vocabulary: Vocabulary) -> Condition:
    if tree.data == "value":
        return _test("word", tree, cql, vocabulary)
    if tree.data == "test":
        name, comparison, value = tree.children
        attribute = {"pos": "tag"}.get(name.lower(), name.lower())
        if attribute not in get_args(Attribute):
            _fail(cql, name.start_pos, "Expected word, lemma or tag here.")
        test = _test(attribute, value, cql, vocabulary)
        return test if comparison == "=" else Joined("not", (test,))
    operator: Any = {"either": "or", "both": "and", "negated": "not"}[tree.data]
    return Joined(operator, tuple(_condition(each, cql, vocabulary) for each in tree.children))


def _test(attribute: Any, value: Any, cql: str, vocabulary: Vocabulary) -> Test:
    string, flag = value.children
    test = Test(attribute, counted(string[1:-1]), bool(flag))
    try:
        regex.compile(test.pattern)
    except regex.error as error:
        _fail(cql, string.start_pos + 1 + (error.pos or 0), f"This is no regular expression: {error.msg}.")
    literal = test.literal or ""
    if attribute == "tag" and literal and not vocabulary.tag_named(literal):
        _fail(cql, string.start_pos + 1, _no_such_tag(literal, vocabulary))
    if attribute == "word" and " " in literal and not vocabulary.has_word(literal):
        _fail(cql, string.start_pos + 1 + string[1:].index(" "), "Quotes hold one word. For a phrase, leave them out.")
    return test
