"""So that a GeoTIFF of heights decodes in a frozen program, and does not bring Matplotlib."""

# Imagecodecs imports each codec by its name. These are those that heights are packed with.
CODECS = ("shared", "shared_cython", "imcd", "deflate", "zlib", "zstd", "lzma", "lerc")
hiddenimports = [f"imagecodecs._{name}" for name in CODECS]
# Only its own viewer and its other stores use these.
excludedimports = ["matplotlib", "tkinter", "zarr", "fsspec", "lxml"]
