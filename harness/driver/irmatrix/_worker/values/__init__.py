"""The driver's part of --compare-values: it logs values, and the runner compares them."""
