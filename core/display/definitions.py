"""Each technical word, explained once. Pages and reports use these sentences and no others."""

from phraseweave.core.settings import OPTIONS

DEFINITIONS = {
    "glue": OPTIONS["measure"].help.partition(". ")[0] + ".",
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
    "score": "The score orders the list, with fragments last. It is a sum of points, which Why? shows one by one.",
    "local maximum": "A local maximum holds together better than the shorter and longer phrases around it.",
    "log ratio": "Log ratio is the size of a difference: each step of 1 doubles how much more frequent the "
    "expression is in A than in B. Below 0 it is more frequent in B.",
    "g2": "G² (log-likelihood) is how sure a difference is. Above 15, chance is an unlikely cause.",
    "other": "(other) stands for every word that the network does not list, and for the edge of a segment.",
}
NO_EXPRESSIONS = (
    "No expression meets these settings. Try a lower minimum frequency, fewer documents or a shorter length, the "
    "relaxed rule, ignoring capitals, or a larger corpus."
)
CHARACTERS_AS_UNITS = "This script puts no spaces between words, so its characters are counted as the units."
