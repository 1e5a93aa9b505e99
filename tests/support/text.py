"""Pieces of MLIR text."""


def tensor_type(shape, element):
    return f"tensor<{''.join(f'{size}x' for size in shape)}{element}>"


def listed(entries):
    return ", ".join(map(str, entries))
