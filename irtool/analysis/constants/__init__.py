"""Constants, and what ops compute from them."""
