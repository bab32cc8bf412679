"""Rebuilds every table and weight that ships with dejalu."""
