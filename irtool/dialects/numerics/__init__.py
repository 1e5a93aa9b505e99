"""Functions that arith and math lack, written with their ops for use in scalar bodies."""
