"""Ways to damage a project file."""

import io
import json
import zipfile

import numpy as np

ODD_VALUES = (
    *(None, True, -1, 0, 1, 2, 3, 255, 10**4, 2**31, 2**63, 10**400),
    *(0.5, -1e-320, 1e149, -1e308, float("nan")),
    *("", "x", "\ud800", "\0", "auto", "gaussian", "euclidean", "seed", "swap", "stopped", "none", "median"),
    *([], [0], [0, 0], [3, 1], [[]], [None], ["x"], {}, {"x": 1}),
)


def entries(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewrite(path, name, change):
    """Change one entry, and keep the archive itself valid."""
    contents = entries(path)
    contents[name] = change(contents[name])
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in contents.items():
            archive.writestr(name, data)


def damage(path, random):
    """One random fault, at any level of the file."""
    match random.choice(["bytes", "directory", "entry", "array", "step", "step", *["field"] * 6]):
        case "bytes":
            path.write_bytes(_garbled(path.read_bytes(), random))
        case "directory":
            _garble_directory(path, random)
        case "entry":
            rewrite(path, random.choice(list(entries(path))), lambda data: _garbled(data, random))
        case "array":
            name = random.choice(["reals.npy", "labels.npy", "rows.npy"])
            rewrite(path, name, lambda data: _odd_array(data, random))
        case "step":
            rewrite(path, "steps.jsonl", lambda data: _odd_line(data, random))
        case "field":
            rewrite(path, "project.json", lambda data: _odd_json(data, random))


def _garbled(data, random):
    # The structure of zip, Parquet and .npy files lies at their ends.
    near = random.randrange(min(len(data), 600) + 1)
    at = random.choice([near, len(data) - near, random.randrange(len(data) + 1)])
    size = random.choice([1, 1, 2, 4, 50])
    filler = random.choice([random.randbytes(size), b"\xff" * size, bytes(size), b""])
    return data[:at] + filler + (data[at + size :] if random.random() < 0.9 else b"")


def _garble_directory(path, random):
    with zipfile.ZipFile(path, "a") as archive:
        entry = random.choice(archive.infolist())
        field, values = random.choice(
            [
                ("filename", [*archive.namelist(), "../x"]),
                ("compress_type", [0, 8, 12, 14, 99]),
                ("flag_bits", [1, 32, 64]),
                *(
                    (size, [0, 1, 1000, 2**31, 2**62])
                    for size in ("file_size", "compress_size", "header_offset")
                ),
            ]
        )
        setattr(entry, field, random.choice(values))
        archive.writestr("makes zipfile write the directory again", "")


def _odd_array(data, random):
    array = np.load(io.BytesIO(data))
    values = [0, -1, 1e-300, 1e25, 1e149, 1e308, np.nan] if array.dtype == float else [0, 1, 2, 255]
    start = random.choice([0, random.randrange(100), random.randrange(len(array) + 1)])
    array[start : start + random.choice([1, 4, 100, len(array)])] = random.choice(values)
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def _odd_line(data, random):
    lines = data.splitlines()
    at = random.choice([0, -1, random.randrange(len(lines))])
    lines[at] = random.choice([_odd_json(lines[at], random)] * 4 + [random.choice(lines)])
    return b"\n".join(lines)


def _odd_json(data, random):
    whole = json.loads(data)
    places = list(_places(whole))
    parent, key = random.choice(places)
    other_parent, other_key = random.choice(places)
    if random.random() < 0.15:
        del parent[key]
    else:
        stranger = json.loads(json.dumps(other_parent[other_key]))
        parent[key] = stranger if random.random() < 0.25 else random.choice(ODD_VALUES)
    return json.dumps(whole).encode()


def _places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(min(len(value), 2)):
            yield value, key
            yield from _places(value[key])
