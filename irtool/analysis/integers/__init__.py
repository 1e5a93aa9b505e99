"""What is known of integer and index values."""
