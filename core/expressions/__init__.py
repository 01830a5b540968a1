"""From tokens to ranked multi-word expressions."""
