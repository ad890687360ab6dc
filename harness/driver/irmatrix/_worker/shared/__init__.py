"""Imports once what several test files would each import. docs/speed.md has the conditions."""
