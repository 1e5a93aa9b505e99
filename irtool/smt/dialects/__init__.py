"""The encoding of the ops of each dialect, which loads when one of them is first met."""
