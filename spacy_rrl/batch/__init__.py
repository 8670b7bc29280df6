"""Labelling many judgments: worker processes, their cluster, and going on after a stop."""
