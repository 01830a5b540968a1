"""Everything that Phraseweave computes. No Streamlit, no printing."""

__version__ = "2.0.0"
