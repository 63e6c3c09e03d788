"""The compiled step and its geometry. Nothing here checks its input, and nothing is public."""
