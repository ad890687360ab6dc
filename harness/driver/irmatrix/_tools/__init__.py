"""Each module answers one question of the runner, in a process that ends with the answer."""
