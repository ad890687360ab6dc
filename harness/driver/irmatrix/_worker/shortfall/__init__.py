"""Finds out whether a case does less on the new Paddle than on the old, and why."""
