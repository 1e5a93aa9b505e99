"""Asks a solver whether two versions of a function agree on all inputs."""
