"""Hot loops, compiled to Python over plain ints and floats.

The compiled code knows only the ordinary case of each op. For any other, such as poison, an
overflow or an access that is out of bounds or may race, it has the machine run that one op.
"""
