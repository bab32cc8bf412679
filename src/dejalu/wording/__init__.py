"""Finds passages that share wording: index, candidates, alignment."""
