"""What a link stands for: its identity, its kind and its publisher."""
