"""Scripted rides, their figures and their plots. Reached through the command line."""
