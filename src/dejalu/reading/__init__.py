"""Turns files into documents: one module for each format."""
