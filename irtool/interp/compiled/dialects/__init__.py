"""The compiled forms of each dialect's ops."""
