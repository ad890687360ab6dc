"""This folder goes on the PYTHONPATH of a command, so that its Pythons load `sitecustomize`."""
