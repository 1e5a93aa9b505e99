"""What the commands call. Nothing here exits, prints, or leaves the interpreter changed."""
