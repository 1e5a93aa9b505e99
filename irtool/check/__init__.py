"""Whether two versions of a program do the same."""
