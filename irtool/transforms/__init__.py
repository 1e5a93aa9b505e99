"""Building blocks that several passes share."""
