"""Corpora and training support. A loaded pipeline needs none of it."""
