"""The parser of both syntaxes. A simple query is first written out as CQL, so what is shown is what runs."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import groupby
from typing import Any, NoReturn, Protocol, get_args

import regex

from phraseweave.core.corpus.gaps import TSHEG
from phraseweave.core.corpus.spelling import HAS_WORD, counted
from phraseweave.core.errors import QueryError
from phraseweave.core.search.query import ANY_WORD, Attribute, Condition, Item, Joined, Query, Test, escaped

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
    **{"RSQB": "“]”", "RPAR": "“)”", "COMPARISON": "“=” or “!=”", "STRING": "a value between two straight quotes"},
    **{"NAME": "word, lemma or tag", "TEXT": "a word, or a {lemma} with no space in it"},
}
_ONE_MARK = "Punctuation is no word: ask for one mark at a time, just as it is written."
_LEADING_MARKS = regex.compile(r"[^\p{L}\p{N}*_\\]*")
_TRAILING_MARKS = regex.compile(r"(?r)(?:(?<!\\)[^\p{L}\p{M}\p{N}*\\])*\Z")


class Vocabulary(Protocol):
    """How the corpus divides and tags its text."""

    def split(self, typed: str) -> list[str]: ...

    def has_word(self, typed: str) -> bool: ...

    def tag_named(self, typed: str) -> str | None: ...


def parse(typed: str, vocabulary: Vocabulary) -> Query:
    """Raises QueryError, which points at the mistake."""
    typed = regex.sub("[“”„]", '"', regex.sub(f"(?<=[\u0f40-\u0fbc]){TSHEG}", " ", typed).strip())
    if not typed or len(typed) > _MOST_CHARACTERS:
        raise QueryError(f"Type a word or a pattern, of up to {_MOST_CHARACTERS:,} characters.")
    is_cql = regex.search(r'^["[]|"%c|(?<!\\)\[\s*(\]|\w+\s*!?=)', typed) and not vocabulary.has_word(typed.split()[0])
    cql = typed if is_cql else _as_cql(_elisions_apart(typed, vocabulary), vocabulary)
    try:
        items = tuple(_item(each, cql, vocabulary) for each in _tree(cql, "cql").children)
    except RecursionError:
        raise QueryError("This query has too many brackets or negations inside one another.") from None
    if sum(item.most for item in items) > MOST_SLOTS:
        raise QueryError(f"This query is too long: a match may have up to {MOST_SLOTS} words.")
    needed = [item for item in items if item.least]
    if all(item.condition == ANY_WORD for item in needed) or all(item.is_mark for item in needed):
        raise QueryError("This query is too wide: it would match everywhere. Add a word, a {lemma} or a _CLASS.")
    return Query(cql, items)


def as_typed(word: str, is_lemma: bool = False) -> str:
    """A word of the corpus, as the simple syntax takes it literally."""
    literal = regex.sub(r'[\\*{}|_…\s["]|\.(?=\.\.)', r"\\\g<0>", word)
    return f"{{{literal}}}" if is_lemma else literal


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


def _elisions_apart(typed: str, vocabulary: Vocabulary) -> str:
    """In "l'art*" and "l'_NOUN", the article is a word of its own."""
    start = r"(?<!\S)\p{L}+['’](?=[^\s|]*[*_{][^\s|]*(?!\S))"
    return regex.sub(start, lambda each: each[0] + " " * _is_several(f"{each[0]}a", vocabulary), typed)


def _is_several(text: str, vocabulary: Vocabulary) -> bool:
    """Whether the corpus would divide it into words with nothing between them."""
    words = vocabulary.split(counted(text))
    return len(words) > 1 and "".join(words) == counted(text)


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
    for text, option, is_known in zip(texts, options, is_word, strict=True):
        if len(options) > 1 and not is_known and not regex.search(r"[\p{L}\p{N}*]", text):
            _fail(typed, option.start_pos, _ONE_MARK)
    before = _LEADING_MARKS.match(texts[0])[0] if options[0].type == "TEXT" and not is_word[0] else ""
    texts[0] = texts[0].removeprefix(before)
    ends_in_tag = "_" in texts[-1] and vocabulary.tag_named(texts[-1].rpartition("_")[2])  # such as PRP$
    after = "" if is_word[-1] or ends_in_tag else _TRAILING_MARKS.search(texts[-1].rpartition("}")[2])[0]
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
    if _is_several(word.replace("*", "a"), vocabulary):
        _fail(typed, option.start_pos, "Here this is several words, and * and | work on one. Put spaces between them.")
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
    asks_for_marks = (
        attribute == "word" and not literal and regex.fullmatch(r"(?:\\[.?]|[^\p{L}\p{N}.\\^])+", test.pattern)
    )
    if (asks_for_marks or (attribute, literal) == ("tag", "PUNCT")) and not any(map(vocabulary.has_word, ",.")):
        _fail(cql, string.start_pos + 1, _ONE_MARK)
    if attribute == "tag" and literal:
        return replace(test, pattern=escaped(vocabulary.tag_named(literal) or literal))
    if attribute == "word" and " " in literal and not vocabulary.has_word(literal):
        _fail(cql, string.start_pos + 1 + string[1:].index(" "), "Quotes hold one word. For a phrase, leave them out.")
    return test
