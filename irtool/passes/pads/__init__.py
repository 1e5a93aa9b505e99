"""The passes on pads: `--merge-pads` and `--propagate-pads`."""
