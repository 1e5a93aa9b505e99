"""Inputs that are aimed at one thing: unreached code, rare values, or the terms of a sum."""
