"""The passes on pads: `--merge-pads` and `--propagate-pads`. docs/pads.md has the laws."""
