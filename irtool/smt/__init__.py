"""What programs mean, as formulas for a solver. It shares no arithmetic with the interpreter.

Both versions of a function run on terms. The original adds assumptions, and the new version adds
obligations (`proof.py`). A tensor is a shape and a function from a point to an element, which is
built only when it is asked for.

Each loop, reduction and op without an encoding gets symbols for its results. Its counterpart in the
new version shares them once a lemma shows that the two agree, so only what changed reaches z3.

A rule may leave out why the original is undefined, but never why the new version is. Where it
cannot be exact, it raises `NoProof`.
"""
