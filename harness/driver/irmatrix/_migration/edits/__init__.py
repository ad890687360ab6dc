"""Turns findings into edits of the project's source. It writes no file of the project."""
