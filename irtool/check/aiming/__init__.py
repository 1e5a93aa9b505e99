"""Inputs that are aimed at one thing: unreached code, rare values, or the terms of a sum.

# Chosen inputs

After the random inputs, irtool chooses others for what those missed. Their number grows with
`--trials`.

- **Code that has not run.** irtool varies scalars, sizes and grids until each comparison has gone
  both ways, and each loop has taken no trip, one trip and several. The verdict is "not checked" if
  a changed op is never reached, or if a loop with a run-time bound never takes a second trip. It
  then gives the place. Code need not be reached if it only aborts, or if it cannot run unless an
  integer wraps around.
- **Rare values.** irtool tries rounding ties, negative and large scalars, and combinations of edge
  values and constants. A function of scalars that has at most 65,536 inputs gets all of them, if
  the step limit allows. It is then "equal: on every input".
- **Exact sums.** A tolerance could hide a lost term of a long sum. So if one was needed, irtool
  also tries arrays of zeros, ones and twos, chosen so that each term is nonzero in some input.
  These sums are exact in any order, and get no tolerance. A very large sum may reach the step
  limit before every term has had its turn.
"""
