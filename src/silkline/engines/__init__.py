"""Adapters for game engines. Import the one that you use: `silkline.engines.panda3d`, ..."""
