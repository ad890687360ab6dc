"""The cases of saved models. `check`, `diff` and `translate` each have a `run_case`."""
