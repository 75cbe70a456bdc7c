"""The sections of a brief, one to a module, in the words of `data/phrases/brief.toml`."""
