"""The rules of the range analysis. The module that has a dialect's name loads when it is needed."""
