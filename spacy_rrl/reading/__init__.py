"""Files to judgments: clean text, with its pages and paragraph numbers."""
