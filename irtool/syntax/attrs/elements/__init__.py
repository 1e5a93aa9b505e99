"""The contents of `dense`, `sparse` and `array` attributes, to and from text."""
