"""The playable game. Reached through the command line."""
