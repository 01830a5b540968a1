"""Everything that Phraseweave computes. No Streamlit, no printing."""

__version__ = "1.0.0"
