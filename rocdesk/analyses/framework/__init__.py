"""What an analysis is, and how any is run, split and found."""
