"""Runs untrusted programs as machine code, with every access checked, in a child process."""
