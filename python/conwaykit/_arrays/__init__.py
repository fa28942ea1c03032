"""Running arrays: some generations on, every generation, or to their cycles."""
