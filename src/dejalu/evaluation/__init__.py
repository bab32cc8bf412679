"""PAN corpus files and measures."""
