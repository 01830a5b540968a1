"""Each technical word, explained once. Pages and reports use these sentences and no others."""

from phraseweave.core.corpus.corpus import Corpus
from phraseweave.core.settings import DEFAULTS, OPTIONS, Settings

DEFINITIONS = {
    "glue": OPTIONS["measure"].help.partition(". ")[0] + ".",
    "chance": "How likely it is to be a term, as learned from labelled corpora. Why? says what counted.",
    "repeated": "The share of the words that stand in a paragraph which has come before, word for word. To leave "
    "those out, set Repeated text to count each paragraph once.",
    "segment": "A segment is a stretch of words between punctuation marks. No expression crosses its ends.",
    "cluster": "A cluster is a class of expressions, not a topic. Its members are alike in how well their words "
    "predict each other and, when clustered by grammar, in their kind and word classes.",
    "map": "Each island is a cluster, with a random sample of its members around the ring of its medoid. Alike "
    "clusters lie near each other, but distances are not to scale.",
    "kind": "The kind is read from the word classes of an expression and its neighbours. A fragment is no whole "
    "phrase: it is cut out of a longer one, or spans several.",
    "medoid": "The medoid is a cluster's most central member: a real expression that stands for the rest.",
    "silhouette": "Silhouette says how well clusters are separated, from −1 to 1. Above 0.5 they are distinct; "
    "below 0.25 they shade into each other.",
    "importance": "Importance is how usual this capitalisation is for the words: 1 if they are always written so.",
    "dispersion": "Dispersion (Gries's DP) is 0 if an expression is spread evenly over the documents, and near 1 "
    "if it is bunched in a few.",
    "score": "The score orders the list. It is a sum of points, which Why? shows one by one.",
    "log ratio": "Log ratio is the size of a difference: each step of 1 doubles how much more frequent the "
    "expression is in A than in B. Below 0 it is more frequent in B.",
    "g2": "G² (log-likelihood) is how sure a difference is. Above 15, chance is an unlikely cause.",
    "log dice": "LogDice is how typical a pair is, whatever the size of the corpus: 14 if its words always meet, and "
    "1 less for each halving.",
    "mi": "MI (mutual information) is how many doublings more often a pair meets than by chance. It favours "
    "rare words.",
    "split": "Split is the share of occurrences with other words in between.",
    "slope": "Slope (Theil and Sen's) is the typical change, as a share of the expression's mean rate. What most "
    "periods lack has none.",
    "tau": "Tau is how steady a trend is: 1 if every period is higher than all before it, and −1 if lower.",
    "q": "q is Mann and Kendall's p, corrected for the number of expressions tested (Benjamini and Hochberg).",
    "other": "(other) stands for every word that the network does not list, and for the edge of a segment.",
}
CHARACTERS_AS_UNITS = "This script puts no spaces between words, so its characters are counted as the units."


def no_expressions(settings: Settings) -> str:
    """With only the remedies that could help."""
    if settings.min_length > settings.max_length:
        return (
            f"The shortest expression ({settings.min_length} words) is set above the longest ({settings.max_length})."
        )
    raised = [name for name in ("min_per_million", "min_documents") if getattr(settings, name) > DEFAULTS[name]]
    remedies = ["a lower minimum frequency"] * (settings.min_frequency > 1)
    remedies += [f"a lower “{OPTIONS[name].label}”" for name in raised] + ["ignoring capitals"] * (
        settings.case == "keep"
    )
    return f"No expression meets these settings. Try {', or '.join([*remedies, 'a larger corpus'])}."


def doubts_about(corpus: Corpus) -> str:
    """The first file that may have been misread, and how many more there are. Empty if there is none."""
    doubtful = [entry for entry in corpus.report if entry["doubtful"] and not entry["skipped"]]
    more = f" The list of files has doubts about {len(doubtful) - 1:,} more." if len(doubtful) > 1 else ""
    return f"{doubtful[0]['file']}: {doubtful[0]['note']}{more}" if doubtful else ""
