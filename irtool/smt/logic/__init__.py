"""Formulas over truth values, integers, bits and floats, and the solver that decides them."""
