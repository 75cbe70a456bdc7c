"""Plain text: sentences, terms, names, figures, dates and negation, and the language data behind them."""
