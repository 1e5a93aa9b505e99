"""Types, attributes and locations, to and from text."""
