"""A methods paragraph, ready for a paper."""

from core import __version__
from core.analysis import Analysis
from core.corpus.languages import language_name
from core.settings import OPTIONS


def methods_paragraph(analysis: Analysis) -> str:
    values, corpus, tokens = analysis.settings.values(), analysis.corpus(), analysis.tokens()

    def named(setting: str) -> str:
        return (OPTIONS[setting].choices or {})[values[setting]]

    subcorpus = f", restricted to {', '.join(values['where'])}" * bool(values["where"])
    method = f"LocalMaxs (Silva and Lopes 1999; {values['rule']} rule, glue: {named('measure')})"
    if values["ranking"] == "terms":
        method = (
            f"Phraseweave's term ranking, which admits phrases with no function word at either end "
            f"whether or not they pass {method}"
        )
    left_out = " Nested expressions were folded under their longest form." * values["fold_nested"]
    left_out += f" The {len(values['glossary']):,} terms of a glossary were left out." * bool(values["glossary"])
    left_out += " The list of function words was edited." * bool(values["function_words"])
    scaling = "range" if values["scaling"] == "range" else "mean absolute deviation"
    return (
        f"The corpus ({analysis.source.name}{subcorpus}; {language_name(tokens.language)}) has {tokens.size:,} tokens "
        f"in {len(corpus.names):,} documents (SHA-256 of its text: {corpus.checksum}). Phraseweave {__version__} "
        f"counted "
        f"{named('unit').lower()} (word division: {named('tokenizer').lower()}; case "
        f"{'folded' if tokens.folded else 'kept'}) and extracted {len(analysis.expressions()):,} expressions of 2 to "
        f"{values['max_length']} units, with a minimum frequency of {values['min_frequency']}, by {method}.{left_out} "
        f"The expressions of each length were partitioned around at most {values['clusters']} medoids (Euclidean "
        f"distance, seed {values['seed']}) on the features of Noncheva, Silva and Lopes (2003), each divided by its "
        f"{scaling}. One word was taken to predict another where its conditional probability in the whole corpus "
        f"was at least {values['threshold']:g}."
    )
