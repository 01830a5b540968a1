"""Everything about one phrase: its lines, why it is kept or not, the user's decision, and where it leads."""

from functools import partial

import numpy as np
import streamlit as st

from phraseweave.core import stages
from phraseweave.core.counting import concordance
from phraseweave.core.counting.habits import dispersion_of
from phraseweave.core.counting.occurrences import Occurrences
from phraseweave.core.display import charts
from phraseweave.core.display.definitions import DEFINITIONS
from phraseweave.core.expressions.contest import Contest
from phraseweave.core.queries.kinds import judge_kinds
from phraseweave.core.queries.over_time import rates, usual_periods
from phraseweave.core.queries.terms import families_of
from phraseweave.core.queries.why import explain, folded_under
from phraseweave.core.ranking import ranker_of
from phraseweave.core.ranking.ranker import Ranker
from phraseweave.core.settings import KINDS
from phraseweave.core.workspace.records import ACCEPTED, REJECTED
from phraseweave.pages._ui import text, verdicts
from phraseweave.pages._ui.components import Column, chart, table
from phraseweave.pages._ui.concordance import show_concordance
from phraseweave.pages._ui.controls import buttons, controlled, remembered
from phraseweave.pages._ui.family import show_family
from phraseweave.pages._ui.onward import show_links
from phraseweave.pages._ui.tab import guarded
from phraseweave.pages._ui.visit import Visit


def show_phrase(visit: Visit, phrase: str) -> None:
    analysis = visit.analysis
    finder, expressions, families = analysis.get(stages.FINDER), analysis.get(stages.EXPRESSIONS), families_of(analysis)
    occurrences, (row,) = finder.occurrences(ids := finder.encode(phrase)), expressions.rows_of([phrase])
    if (listed := row >= 0) and families:  # by its citation form, whichever form was typed
        phrase = expressions.take([row]).texts[0].as_py()
    with st.container(key="phrase"):
        with st.container(horizontal=True, vertical_alignment="center"):
            (judgement,) = judge_kinds(analysis, [ids])
            text.heading(phrase, judgement.tag_pattern if judgement else "")
            if judgement:
                correct = partial(visit.correct_kind, phrase)
                options = {"options": KINDS, "label_visibility": "collapsed", "width": 135}
                controlled(st.selectbox, "Its kind", visit.key(f"kind-{phrase}"), judgement.kind, correct, **options)
            show_links(visit, phrase)
        if listed and families:
            _example(visit, row)
        with (bar := st.container(horizontal=True, vertical_alignment="center")):
            views = (
                {"lines": "Lines"}
                | ({"forms": "Forms"} if families else {})
                | {"why": "Why?", "notes": "Spread and notes"}
            )
            views = views if listed else {"why": "Why not?"} | {name: views[name] for name in ("lines", "notes")}
            view = remembered(
                buttons, "Show", "show" if listed else "show-unlisted", views, label_visibility="collapsed"
            )
        if (len(ids) > 1 or families) and (view == "notes" or not listed):
            _decision(visit, phrase, listed=listed, occurs=len(occurrences) > 0)
        if view == "lines" and len(occurrences):
            show_concordance(analysis, occurrences, "phrase", bar=bar)
            return
        with st.container(key="scrolls"):
            if view == "why" or not len(occurrences):
                _why(visit, phrase)
            elif view == "forms" and families:
                show_family(visit, families, phrase)
            else:
                _spread(visit, occurrences)


def _example(visit: Visit, row: int) -> None:
    found = visit.shown_review().term_columns(np.array([row]))
    acronym, example = (found[name][0].as_py() for name in ("acronym", "example"))
    with st.container(key="example"):
        text.aside(f"Acronym: {acronym}. {example}" if acronym else example)


def _why(visit: Visit, phrase: str) -> None:
    found = visit.run(explain, visit.analysis, phrase)
    text.notice(f"{found.verdict} {found.advice}", "good" if found.kept else "info")
    if found.remedy:
        st.button("Use those settings", f"remedy-{phrase}", on_click=guarded(visit.change), args=(found.remedy,))
    elif found.advice and ranker_of(visit.project.settings).by_localmaxs:
        text.body("Bundles and Verbs, on the left, may have it: they do not ask a phrase to beat its neighbours.")
    if found.judgement:
        text.body(f"Kind: {found.judgement.kind}. {found.judgement.reason}")
    if visit.project.settings.fold_nested and (nested := folded_under(visit.analysis, phrase)):
        text.aside(f"Folded under it: {'; '.join(nested)}")
    ranker = ranker_of(visit.project.settings)
    if found.contest and not ranker.chance:
        _contest(found.contest)
    if found.parts:
        _parts(found.parts, ranker)


def _contest(contest: Contest) -> None:
    text.aside(f"{DEFINITIONS['glue']} Grey: its shorter parts. Orange: the best phrases one word longer.")
    chart(charts.contest_chart(contest), "competitors")
    columns = [Column("Left part"), Column("Count", "number"), Column("Right part"), Column("Count", "number")]
    table(
        "cuts",
        columns,
        [[cut.left, f"{cut.left_count:,}", cut.right, f"{cut.right_count:,}"] for cut in contest.cuts],
    )
    st.code("\n".join(contest.arithmetic()), language=None, wrap_lines=True)


def _parts(parts: dict[str, float], ranker: Ranker) -> None:
    score, signals = sum(parts.values()), ranker.signals
    meaning = "The sum, which orders the list." + " Fragments come last." * ranker.fragments_last
    meaning += f" It makes the chance of a term {ranker.chance(np.array(score)):.0%}." if ranker.chance else ""
    rows = [[name, f"{points:+.2f}", signals[name].meaning] for name, points in parts.items()]
    total = ["Score", f"{score:+.2f}", meaning]
    table(
        "parts",
        [Column("Part of the score", width="9rem"), Column("Points", "number"), Column("", "wrap")],
        [*rows, total],
    )


def _spread(visit: Visit, occurrences: Occurrences) -> None:
    tokens, names = visit.analysis.get(stages.TOKENS), visit.analysis.get(stages.CORPUS).names
    documents, dispersion = dispersion_of(occurrences)
    with st.container(horizontal=True):
        st.metric("Frequency", f"{len(occurrences):,}")
        st.metric("Per million words", f"{len(occurrences) * 1e6 / tokens.size:,.1f}")
        st.metric("Documents", f"{documents:,} of {len(names):,}")
        st.metric("Dispersion", f"{dispersion:.2f}", help=DEFINITIONS["dispersion"])
    if periods := usual_periods(visit.analysis):
        chart(charts.rate_chart({"": rates(occurrences, periods)}, periods), "distribution")
        text.aside(f"By {periods.field}.")
    else:
        counts, starts = concordance.distribution(occurrences)
        chart(charts.distribution_chart(counts, [names[each] for each in starts]), "distribution")


def _decision(visit: Visit, typed: str, *, listed: bool, occurs: bool) -> None:
    review = visit.shown_review()
    ruling, phrase = review.ruling_on(typed), review.spelling(typed)
    if not occurs and not ruling.decisions:
        return
    if ruling.conflict:
        text.notice(f"It is {ruling.conflict}. It counts as accepted until you decide again.", "problem")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if listed or ruling.verdict:
            controlled(
                st.segmented_control,
                "Your decision",
                visit.key(f"verdict-{phrase}"),
                None if ruling.conflict else ruling.verdict or None,
                partial(verdicts.decide, visit, phrase),
                options=[ACCEPTED, REJECTED],
                format_func=str.title,
            )
        elif occurs:
            st.button(
                "Add it to my list", f"add-{phrase}", type="primary", on_click=guarded(visit.add_phrase), args=(phrase,)
            )
        controlled(
            st.text_input,
            "Your note",
            visit.key(f"note-{phrase}"),
            ruling.note,
            partial(verdicts.annotate, visit, phrase, ruling.note),
        )
