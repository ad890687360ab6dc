"""One module for each way of finding and running a file's cases. `choose` picks among them."""
