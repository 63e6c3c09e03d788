"""Reads a rigged character, finds which bone is which, and fits it to the body."""
