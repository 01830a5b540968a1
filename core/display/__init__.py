"""Charts, drawings and definitions, for the dashboard and the report alike."""
