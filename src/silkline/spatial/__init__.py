"""Vectors, axes, bearings and arcs. Needs only NumPy."""
