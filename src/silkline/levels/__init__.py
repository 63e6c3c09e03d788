"""Files and the seeded city, turned into triangles."""
