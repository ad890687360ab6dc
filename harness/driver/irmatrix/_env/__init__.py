"""Has uv make the environments. It runs in irmatrix's own Python, which need not have Paddle."""
