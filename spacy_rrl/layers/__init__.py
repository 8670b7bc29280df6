"""Thinc layers: the encoder, pooling and the heads."""
