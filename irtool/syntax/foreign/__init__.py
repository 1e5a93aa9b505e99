"""Ops that irtool does not declare, to and from their own syntax."""
