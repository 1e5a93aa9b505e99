"""Declared ops, to and from text."""
