"""Reads glTF 2.0 documents: containers, accessors, scenes, meshes and materials.

It knows nothing of what a document is for. Work on one inside `document.reading`, which names the
file in every complaint.
"""
