"""Fits the weights of pipeline/data/weights.toml to the answer keys. `make fit` runs it."""
