"""Where words and phrases occur, and in what company."""
