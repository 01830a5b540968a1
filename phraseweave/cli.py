"""The command line: its arguments, and what becomes of errors."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from phraseweave.core import __version__
from phraseweave.core.errors import InputError
from phraseweave.core.export import FORMATS
from phraseweave.core.settings import DEFAULTS, OPTIONS, PRESETS, WORD_LISTS


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="phraseweave",
        description="Multi-word expressions, their clusters and their networks. With no command, opens the dashboard.",
    )
    parser.add_argument("--version", action="version", version=f"phraseweave {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)

    serve = commands.add_parser("serve", help="open the dashboard")
    serve.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="a corpus to offer to every visitor")
    serve.add_argument("--address", help="0.0.0.0 lets other machines connect (default: this machine only)")
    serve.add_argument("--port", type=int, help="default: 8501, or the next free one")
    serve.add_argument("--no-browser", action="store_true", help="only print the link")

    analyze = commands.add_parser("analyze", help="write the expressions and clusters to a folder")
    analyze.add_argument("--out", type=Path, required=True, metavar="DIR")
    analyze.add_argument(
        "--format", action="append", type=str.lower, choices=FORMATS, help="may be repeated (default: csv)"
    )
    _add_corpus_arguments(analyze)

    for name, purpose in (
        ("explain", "say why a phrase is kept or not"),
        ("network", "say which of a phrase's words predict which"),
    ):
        command = commands.add_parser(name, help=purpose)
        command.add_argument(
            "--phrase",
            action="extend",
            nargs="+",
            required=True,
            metavar="TEXT",
            help="in quotes; may be repeated",
        )
        command.add_argument("--json", action="store_true", help="print JSON")
        if name == "network":
            hint = "fix a word, and see what stands at the other positions; may be repeated"
            command.add_argument("--given", action="extend", nargs="+", default=[], metavar="POSITION=WORD", help=hint)
        _add_corpus_arguments(command)
    _add_table_commands(commands)
    return parser


def _add_table_commands(commands: Any) -> None:
    search = commands.add_parser("search", help="print a query's concordance as CSV")
    collocates = commands.add_parser("collocates", help="print a query's collocates as CSV")
    trends = commands.add_parser("trends", help="print what rises and falls, or one query's rates, as CSV")
    compare = commands.add_parser("compare", help="print the expressions of two sides, compared, as CSV")
    for command in (search, collocates, trends):
        command.add_argument("--query", required=command is not trends, help="in the simple syntax, or in CQL")
    search.add_argument("--fillers", action="store_true", help="count what fills its open slots instead")
    for side in ("left", "right"):
        collocates.add_argument(f"--{side}", type=int, default=4, metavar="N", help="words on that side (default: 4)")
    collocates.add_argument("--lemmas", action="store_true", help="count lemmas, and not forms")
    collocates.add_argument("--relations", action="store_true", help="by grammatical relation, as a word sketch")
    trends.add_argument("--by", required=True, metavar="FIELD")
    trends.add_argument("--step", type=int, default=1, metavar="N", help="the length of a period, such as 10 years")
    compare.add_argument("--other", nargs="+", type=Path, metavar="PATH", help="side B's corpus, if it is another")
    compare.add_argument("--other-where", action="append", metavar="FIELD=VALUE", help="side B's documents")
    for command in (search, collocates, trends, compare):
        _add_corpus_arguments(command)


def _add_corpus_arguments(command: argparse.ArgumentParser) -> None:
    command.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a file, a folder, a zip or sample:NAME")
    group = command.add_argument_group("settings", "A flag beats the settings file, which beats the preset.")
    group.add_argument("--preset", type=str.lower, choices=PRESETS, default="phrases")
    group.add_argument("--settings", type=Path, metavar="FILE", help="a settings.toml")
    for name, option in OPTIONS.items():
        flag, default = f"--{name.replace('_', '-')}", DEFAULTS[name]
        if name in WORD_LISTS:
            group.add_argument(flag, type=Path, metavar="FILE", help=option.help)
        elif isinstance(default, bool):
            group.add_argument(flag, action=argparse.BooleanOptionalAction, help=option.help)
        elif isinstance(default, tuple):
            metavar = {
                "where": "FIELD=VALUE",
                "corrected_kinds": "PHRASE=KIND",
                "regroup": "TERM[=TERM]",
                "rename": "TERM=NAME",
            }.get(name, "[FILE=]VALUE")
            group.add_argument(flag, action="append", metavar=metavar, help=f"{option.help} May be repeated.")
        else:
            group.add_argument(
                flag,
                metavar="|".join(option.choices or ["VALUE"]),
                help=f"{option.help} (default: {default})",
            )


def console() -> int:
    """`main` in a process of its own, which can be trimmed for a quick start."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # we have threads of our own
    gc.set_threshold(50_000)  # imports make many objects and hardly any garbage
    status = main(is_alone=True)
    gc.freeze()  # nor is there any use in collecting on the way out
    return status


def _start_lean() -> None:
    """Arrow and numba each import a large library on their first use, only to see whether it is installed."""

    def refuse(name: str, *_: object) -> None:
        if name in ("pandas", "scipy.linalg"):
            raise ModuleNotFoundError(name)

    sys.meta_path.insert(0, finder := SimpleNamespace(find_spec=refuse))
    try:
        import_module("pyarrow").array([0])
        import_module("numba.np.arraymath")
    finally:
        sys.meta_path.remove(finder)


def main(arguments: Sequence[str] | None = None, *, is_alone: bool = False) -> int:
    given = list(sys.argv[1:] if arguments is None else arguments)
    if not given or given[0].startswith(("--no-browser", "--port", "--address")):
        given.insert(0, "serve")
    options = build_parser().parse_args(given)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows would otherwise refuse most scripts
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        if options.command == "serve":
            from phraseweave.launcher import serve

            serve(options.paths, address=options.address, port=options.port, browser=not options.no_browser)
        else:
            from phraseweave.core.corpus.languages import preload_detector

            if not options.language:
                preload_detector()
            if is_alone and options.command in ("analyze", "explain"):
                _start_lean()
            from phraseweave.commands import run

            run(options)
    except InputError as error:
        return _fail(str(error))
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except MemoryError:
        return _fail("The machine ran out of memory. Use a smaller corpus or a shorter --max-length.")
    except KeyboardInterrupt:
        return 130
    return 0


def _fail(message: str) -> int:
    print(f"phraseweave: {message}", file=sys.stderr)
    return 1
