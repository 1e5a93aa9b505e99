"""The public Python functions. Nothing here exits, prints, or leaves the interpreter changed."""
