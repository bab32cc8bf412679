"""Text as arrays of words, by one set of rules for every language."""
