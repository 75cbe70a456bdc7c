"""How far a story can be trusted: its evidence, its origins and its stars."""
