"""The Bayesian network of a cluster, a member or any phrase."""

import streamlit as st

from phraseweave.core import stages
from phraseweave.core.clusters.patterns import PATTERNS
from phraseweave.core.display.network_pictures import by_position, by_word
from phraseweave.core.errors import PhraseError
from phraseweave.core.export import graph_html, graph_model, graph_svg
from phraseweave.core.networks.questions import encode_evidence
from phraseweave.core.networks.summaries import factorisation
from phraseweave.pages._ui import controls, network_details, text
from phraseweave.pages._ui.components import download, graph
from phraseweave.pages._ui.network_subject import choose_subject, show_slots, show_tag_network
from phraseweave.pages._ui.visit import current_visit

visit, state = current_visit(), st.session_state
subject = choose_subject(visit)
view, analysis = subject.view, visit.analysis
with st.sidebar:
    controls.setting(visit, "threshold")
    directions = (
        {"": "Left to right", "backward": "Right to left"}
        if len(view.phrase) > 2
        else {"": "Better predicted", "forward": "Left to right", "backward": "Right to left"}
    )
    order = controls.remembered(
        st.selectbox,
        "Order of the model",
        "direction",
        directions,
        help="A Bayesian network has no cycles, so it uses the arrows of one direction.",
    )
    direction = order or None
    if view.is_long and not st.toggle("Also draw the other direction", key="both-ways", persist_state="session"):
        view = view.one_way(direction)

styles = {"positions": "Positions"}
if subject.cluster:
    styles |= {"words": "Words"} | ({"tags": "Tags"} if len(analysis.get(stages.TOKENS).tags) else {})
with st.container(horizontal=True, vertical_alignment="center"):
    style = (
        controls.remembered(controls.buttons, "Draw", "network-style", styles, label_visibility="collapsed")
        if subject.cluster
        else "positions"
    )
    text.aside(
        "Click a position for its table."
        if style == "tags"
        else "An arrow means that one word predicts another. Click a word or an arrow. Blue arrows point "
        "forward, dashed orange ones backward, and green ones both ways. Dotted ones rest on fewer than five cases."
        + (
            " Under a probability stands the share of sampled members with that arrow."
            if subject.cluster and style == "positions"
            else ""
        )
    )
    files = st.popover("Download", icon=":material/download:")
if style == "tags":
    show_tag_network(visit, subject, files)
    st.stop()

picture, details = st.container(), st.container()
focus = f"focus-{subject.key}-{style}"  # a node, or the words whose lines are shown
with st.container(border=True):
    text.heading("Ask the network")
    text.aside("Fix the word at any positions, from the list or by typing, to see what stands at the others.")
    typed, answers = network_details.evidence_boxes(view, f"evidence-{subject.key}"), []
    try:
        evidence = encode_evidence(analysis.get(stages.INDEX), typed)
    except PhraseError as error:
        text.notice(str(error))
        typed, evidence = {}, {}
    if evidence:
        answers = visit.run(view.ask, evidence, direction)
        network_details.show_answers(answers, evidence, f"{focus}-filler")
        filler = state.get(f"{focus}-filler", {}) if answers else evidence
        if evidence.items() <= filler.items():
            network_details.show_lines(analysis, filler, "filler")

labels = {position: f"= {word}" for position, word in typed.items()}
labels |= {
    each.position: "\n".join(f"{filler.text} {filler.corpus:.0%}" for filler in each.fillers[:3]) for each in answers
}
drawing = by_word(view) if style == "words" else by_position(view, labels)
with picture:
    targets = {"node": drawing.nodes, "edge": [dict(edge.words) for edge in drawing.edges]}
    graph("network", drawing, lambda kind, place: state.update({focus: targets[kind][place]}))  # type: ignore[index]
with details:
    if focus in state:
        with st.container(border=True, key="clicked"):
            if isinstance(state[focus], dict):
                network_details.show_lines(analysis, state[focus], "arrow")
            else:
                network_details.show_node(view, state[focus], direction)
            st.button("Close", on_click=state.pop, args=(focus,))
    left, right = st.columns(2) if subject.cluster else (st.container(), None)
    with left:
        if len(view.phrase) == 2:
            pattern = PATTERNS[view.pattern]
            text.heading(f"Pattern {view.pattern + 1}: {pattern.title.lower()}")
            text.formula(pattern.formula)
            text.body(pattern.meaning)
        else:
            text.formula(factorisation(view.parents(direction)))
        text.body("\n".join(view.sentences()))
    if right:
        with right:
            show_slots(view)
with files:
    download("Picture (SVG)", "network.svg", lambda: graph_svg.to_svg(drawing))
    download("Interactive page (HTML)", "network.html", lambda: graph_html.to_html(drawing, subject.title))
    download("Graph (GraphML)", "network.graphml", lambda: graph_model.to_graphml(drawing))
    download("Model (BIF)", "network.bif", lambda: graph_model.to_bif(view.model(direction, evidence)))
    download("Model (JSON)", "network.json", lambda: graph_model.to_json(view.model(direction, evidence)))
