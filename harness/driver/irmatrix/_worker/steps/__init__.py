"""Follows a script, a notebook or a command into the Pythons that it starts."""
