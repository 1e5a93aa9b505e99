"""What watches each pass run."""
