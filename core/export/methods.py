"""A methods paragraph, ready for a paper."""

from phraseweave.core import __version__, stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.corpus.languages import language_name
from phraseweave.core.corpus.tokenizing import has_layer
from phraseweave.core.grammar import network
from phraseweave.core.ranking import ranker_of
from phraseweave.core.settings import DEFAULTS, OPTIONS


def methods_paragraph(analysis: Analysis) -> str:
    values, corpus, tokens = analysis.settings.values(), analysis.get(stages.CORPUS), analysis.get(stages.TOKENS)

    def named(setting: str) -> str:
        return (OPTIONS[setting].choices or {})[values[setting]]

    subcorpus = f", restricted to {', '.join(values['where'])}" if values["where"] else ""
    localmaxs = f"LocalMaxs (Silva and Lopes 1999; {values['rule']} rule, glue: {named('measure')})"
    ranker = ranker_of(analysis.settings)
    method = ranker.method.format(localmaxs=localmaxs)
    corrected = (analysis.get(stages.EXPRESSIONS).kind != analysis.get(stages.FILTERED).kind).sum()
    remarks = {
        "fold_nested": " Nested expressions were folded under their longest form.",
        "glossary": f" The {len(values['glossary']):,} terms of a glossary were left out.",
        "function_words": " The list of function words was edited.",
        "min_per_million": f" Those with under {values['min_per_million']:g} per million words were left out.",
        "min_documents": f" Those in fewer than {values['min_documents']:,} documents were left out.",
    }
    shortest = max(values["min_length"], ranker.shortest)
    notes = "".join(remark for setting, remark in remarks.items() if values[setting] != DEFAULTS[setting])
    if corrected:
        notes += f" The kind of {corrected:,} of them was corrected by hand."
    if values["regroup"] and ranker.groups_forms:
        notes += f" Merges and splits of families, made by hand: {len(values['regroup']):,}."
    if values["unit"] in ("lemma", "tag") and not has_layer(corpus, values["unit"]):
        is_ours = not values["tagger"] and tokens.language in network.languages()
        notes += f" Word classes and lemmas came from {'its own tagger and simplemma' if is_ours else 'spaCy'}."
    scaling = "range" if values["scaling"] == "range" else "mean absolute deviation"
    by_grammar = values["cluster_by"] == "grammar"
    which = "Fragments were set aside, and the other expressions" if by_grammar else "The expressions"
    grammar = ", and on their kind and their pattern (pairs) or word classes (longer ones)" if by_grammar else ""
    return (
        f"The corpus ({analysis.source.name}{subcorpus}; {language_name(tokens.language)}) has {tokens.size:,} tokens "
        f"in {len(corpus.names):,} documents (SHA-256 of its text: {corpus.checksum}). Phraseweave {__version__} "
        f"counted {named('unit').lower()} (word division: {named('tokenizer').lower()}; case "
        f"{'folded' if tokens.folded else 'kept'}) "
        f"and extracted {len(analysis.get(stages.EXPRESSIONS)):,} expressions of {shortest} to "
        f"{values['max_length']} units, with a minimum frequency of {values['min_frequency']}, by {method}.{notes} "
        f"{which} of each length were partitioned around at most {values['clusters']} medoids (Euclidean "
        f"distance, seed {values['seed']}) on the features of Noncheva, Silva and Lopes (2003), each divided by its "
        f"{scaling}{grammar}. One word was taken to predict another where its conditional probability in the whole "
        f"corpus was at least {values['threshold']:g}."
    )
