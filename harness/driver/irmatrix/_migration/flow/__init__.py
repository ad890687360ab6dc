"""Follows tensors through the project's functions without running them.

It yields *events*, such as an operator between two dtypes. An entry of the catalogue names the
events that are its signs.
"""
