"""Runs IR on NumPy, and compares two versions of a program by running both."""
