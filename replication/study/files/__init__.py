"""Users' own files: formats give rows of text, layout finds the table, and columns get types."""
