"""Text in, text out: what the commands call. Nothing here exits or prints."""
