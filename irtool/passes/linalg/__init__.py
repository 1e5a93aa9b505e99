"""Passes that reshape and fuse the loop nests of linalg."""
