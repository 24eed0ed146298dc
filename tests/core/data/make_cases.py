"""Writes tests/cases/formats/ with NumPy and Pillow, for the suites beside this file."""

import struct
import zipfile
import zlib
from pathlib import Path
from unittest import mock

import numpy as np
from PIL import Image, ImageOps

CASES = Path(__file__).resolve().parents[2] / "cases" / "formats"


def write_arrays():
    labels = np.array([0, 1, 0])
    signed = np.array([[-100, 1], [2, 3], [4, 100]])
    typed = {
        f"{order}{code}": (signed if code[0] != "u" else abs(signed)).astype(mark + code)
        for order, mark in {"little_": "<", "big_": ">"}.items()
        for code in ["i1", "i2", "i4", "i8", "u2", "u4", "u8", "f2", "f4", "f8"]
    }
    np.savez_compressed(
        CASES / "types.npz",
        y=labels,
        **typed,
        bools=signed > 2,
        halves=np.array([[6e-8, -0.333], [65504, 0], [1, 2]], np.float16),
        fortran=np.asfortranarray(signed),
        names=np.array(["zèbre", "猫", "zèbre"], "<U8"),
        big_names=np.array(["zèbre", "猫", "zèbre"], ">U5"),
        byte_names=np.array([b"dog", b"ox", b"cat"]),
        objects=np.array([[1], [2, 3], None], object),
        complex=signed * 1j,
        records=np.zeros(3, [("shape", "f4", (2,)), ("descr", "i4")]),
        nan=np.array([[1, 2], [3, 4], [np.nan, 6]]),
        fortran_inf=np.asfortranarray([[1, np.inf], [3, 4], [5, 6]]),
        huge=np.array([1, 1e300, 3]),
        scalar=np.array(7),
        empty=np.zeros((3, 0)),
        short=np.array([0, 1]),
    )
    many = np.arange(60)
    np.savez_compressed(
        CASES / "targets.npz",
        x=many,
        column=(many % 3)[:, None],
        from_one=many % 26 + 1,
        labels_apart=many % 30 * 7,
        signs=many % 2 * 2.0 - 1,
        one_hot=np.asfortranarray(np.eye(3)[many % 3]),
        prices=many * 1000,
        halves=many / 2,
        pairs=np.stack([many, -many], 1),
        same=many * 0,
        ids=2**60 + many % 2,
    )
    first = np.arange(2 * 3 * 5 * 6, dtype=np.uint8).reshape(2, 3, 5, 6)
    last = np.ascontiguousarray(first.transpose(0, 2, 3, 1))
    np.savez_compressed(
        CASES / "layouts.npz",
        y=[0, 1],
        first=first,
        last=last,
        fortran_last=np.asfortranarray(last),
        grey=first.reshape(2, 15, 6),
        floats=first / 64,
        wide=np.zeros((2, 10, 200), np.uint8),
        unclear=first.reshape(2, 3, 10, 3),
        volumes=first.reshape(2, 3, 5, 2, 3),
    )
    x, y = np.arange(12.0).reshape(6, 2), np.arange(6) % 2
    np.savez(CASES / "keras.npz", x_test=x[4:], x_train=x[:4], y_train=y[:4], y_test=y[4:])
    parts = {"train": slice(3), "test": slice(3, 5), "val": slice(5, 6)}
    arrays = {"images": x, "labels": y[:, None]}
    np.savez(
        CASES / "medmnist.npz", **{f"{p}_{n}": a[s] for p, s in parts.items() for n, a in arrays.items()}
    )
    thrice = np.tile(np.stack([np.arange(50.0), np.arange(50.0) % 7], 1), (3, 1))
    np.savez_compressed(
        CASES / "copies.npz",
        x=thrice,
        fortran=np.asfortranarray(thrice),
        kinds=thrice % 2,
        y=np.arange(150.0) / 100,
    )
    np.savez(CASES / "unnamed.npz", x, y)
    np.savez(CASES / "unusual.npz", kinds=y, readings=x)
    # Every size, and the directory, is then written as in an archive of many gigabytes.
    with mock.patch("zipfile.ZIP64_LIMIT", 0), zipfile.ZipFile(CASES / "versions.npz", "w") as archive:
        for name, array, version in [("X.npy", x, (2, 0)), ("y.npy", y, (3, 0))]:
            with archive.open(name, "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, version)
    with zipfile.ZipFile(CASES / "overstated.npz", "w") as archive, archive.open("x.npy", "w") as member:
        header = {"descr": "<f4", "fortran_order": False, "shape": (10**12, 10**12)}
        np.lib.format.write_array_header_1_0(member, header)
    np.save(CASES / "single.npy", x)


def plain_png(width, height, lines, interlaced=False):
    """A grey PNG, for the two that Pillow does not write."""
    header = struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, interlaced)
    pixels = zlib.compress(b"".join(b"\0" + line.tobytes() for line in lines))
    chunks = [b"IHDR" + header, b"IDAT" + pixels, b"IEND"]
    framed = (struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def write_images():
    """Beside each image is NAME.rgb: its planes as Pillow reads them, upright and on white."""
    folder = CASES / "images"
    folder.mkdir(exist_ok=True)
    y, x = np.mgrid[:6, :8]
    colour = Image.fromarray(np.stack([x * 30, y * 40, 250 - x * y * 7], 2).astype(np.uint8))
    grey = colour.convert("L")
    alpha = Image.fromarray((x * 36).astype(np.uint8))
    images = {
        "colour.png": (colour, {}),
        "grey.png": (grey, {}),
        "bits.png": (grey.convert("1"), {}),
        "palette.png": (colour.quantize(16), {"transparency": 3}),
        "grey-palette.png": (grey.convert("P"), {}),
        "alpha.png": (Image.merge("RGBA", [*colour.split(), alpha]), {}),
        "grey-alpha.png": (Image.merge("LA", [grey, alpha]), {}),
        "deep.png": (Image.fromarray(np.asarray(grey).astype(np.uint16) * 257), {}),
        "colour.jpg": (colour, {}),
        "grey.jpg": (grey, {}),
        "progressive.jpg": (colour, {"progressive": True}),
        "cmyk.jpg": (Image.merge("CMYK", [*colour.split(), alpha]), {}),
    }
    for orientation in range(2, 9):
        exif = Image.Exif()
        exif.endian = "<>"[orientation % 2]
        exif.update({0x10F: "maker", 0x112: orientation})
        images[f"turned-{orientation}.jpg"] = (grey, {"exif": exif})
    for name, (image, options) in images.items():
        image.save(folder / name, optimize=True, **options)
    shades = np.asarray(grey)
    adam7 = [(0, 0, 8, 8), (0, 4, 8, 8), (4, 0, 8, 4), (0, 2, 4, 4), (2, 0, 4, 2), (0, 1, 2, 2), (1, 0, 2, 1)]
    lines = [line for top, left, down, across in adam7 for line in shades[top::down, left::across]]
    (folder / "interlaced.png").write_bytes(plain_png(8, 6, lines, interlaced=True))
    (folder / "overstated.png").write_bytes(plain_png(9000, 9000, shades))
    for name in [*images, "interlaced.png"]:
        read = grey if name == "deep.png" else ImageOps.exif_transpose(Image.open(folder / name))
        shown = Image.alpha_composite(Image.new("RGBA", read.size, "white"), read.convert("RGBA"))
        (folder / f"{name}.rgb").write_bytes(np.asarray(shown)[..., :3].transpose(2, 0, 1).tobytes())
    y, x = np.mgrid[:128, :192]
    large = Image.fromarray((x + y // 2).astype(np.uint8))
    for name in ["large.png", "large.jpg"]:
        large.save(folder / name, optimize=True)


if __name__ == "__main__":
    CASES.mkdir(exist_ok=True)
    write_arrays()
    write_images()
