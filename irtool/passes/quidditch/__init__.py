"""The passes of Quidditch, a compiler for Snitch clusters."""
