"""Real ground for a map, from a file of heights. Only `ground` is light enough to import early."""
