"""The parts that `attribute_reader` and `attribute_printer` are made of."""
