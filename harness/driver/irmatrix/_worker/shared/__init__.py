"""Imports once what several test files would each import. docs/running.md has the conditions."""
