"""Writes small glTF files for the tests."""

import base64
import json
import struct

import numpy as np

COMPONENTS = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class Gltf:
    def __init__(self, **tree):
        self.tree, self.data = {"asset": {"version": "2.0"}, **tree}, b""

    @classmethod
    def from_glb(cls, path):
        data, file = path.read_bytes(), cls()
        (size,) = struct.unpack_from("<I", data, 12)
        file.tree, file.data = json.loads(data[20 : 20 + size]), data[28 + size :]
        return file

    def add(self, kind, **item):
        self.tree.setdefault(kind, []).append(item)
        return len(self.tree[kind]) - 1

    def view(self, data, **more):
        start = len(self.data)
        self.data += data + b"\0" * (-len(data) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=start, byteLength=len(data), **more)

    def accessor(self, values, kind="float32", **more):
        rows = np.array(values, kind).reshape(len(values), -1)
        return self.add(
            "accessors",
            bufferView=self.view(rows.tobytes()),
            componentType=COMPONENTS.get(kind, 5126),
            count=len(rows),
            type=TYPES[rows.shape[1]],
            **more,
        )

    def save(self, path, uri=None):
        """A `.gltf` has its data inside it, or in the file `uri`."""
        buffer = {"byteLength": len(self.data)}
        if uri:
            buffer["uri"] = uri.replace(" ", "%20")
            (path.parent / uri).write_bytes(self.data)
        elif path.suffix == ".gltf":
            buffer["uri"] = "data:;base64," + base64.b64encode(self.data).decode()
        text = json.dumps(self.tree | {"buffers": [buffer]}).encode()
        if path.suffix != ".gltf":
            text += b" " * (-len(text) % 4)
            chunks = struct.pack("<I4s", len(text), b"JSON") + text
            chunks += struct.pack("<I4s", len(self.data), b"BIN") + self.data
            text = struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
        path.write_bytes(text)
        return path
