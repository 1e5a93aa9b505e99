"""What programs mean, as formulas for a solver. It shares no arithmetic with the interpreter."""
