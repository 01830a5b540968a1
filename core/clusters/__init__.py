"""From expressions to classes of statistical behaviour."""
