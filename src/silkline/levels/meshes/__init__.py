"""The readers of meshes, one file a format. `levels/mesh.py` chooses among them.

Replays and best times know a level by its triangles in order, corner by corner. So each reader's
order is part of what is stored, and must not change.
"""
