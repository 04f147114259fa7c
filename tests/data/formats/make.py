"""Writes this folder's images with Pillow and ImageMagick, so that the tests read files that limn did not write.

Most hold the 40x24 picture below, which tests/core/formats_test.cpp works out too.
Needs `tools/setup.sh references`.
"""
import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
from PIL import Image, ImageCms, PngImagePlugin, TiffImagePlugin

HERE = Path(__file__).parent
y, x = np.mgrid[:24, :40]
index = ((x // 4 + y // 3) % 13).astype(np.uint8)
colors = np.array([(20 * i, 255 - 15 * i, 100 + i, 255 - 10 * i) for i in range(13)], np.uint8)
rgba = Image.fromarray(colors[index])
rgb = rgba.convert("RGB")


def convert(source: str, options: str, name: str) -> None:
    subprocess.run(["convert", source, "-strip", *options.split(), name], cwd=HERE, check=True)


for suffix in ("png", "bmp", "sgi", "jp2", "dds", "webp"):
    rgba.save(HERE / f"soft.{suffix}", lossless=True)
rgba.save(HERE / "soft.ico", sizes=[rgba.size], bitmap_format="bmp")
Image.fromarray(colors[index] * np.array([1, 1, 1, 0], np.uint8)).save(HERE / "padded.bmp")

paletted = Image.fromarray(index, "P")
paletted.putpalette(colors[:, :3].tobytes())
paletted.save(HERE / "palette4.png", transparency=colors[:, 3].tobytes())
paletted.save(HERE / "palette8.png", bits=8)
paletted.save(HERE / "palette8.tif", compression="tiff_lzw")
tags = TiffImagePlugin.ImageFileDirectory_v2()  # Neither program packs a TIFF's indices into 4 bits by itself.
tags.update({256: 40, 257: 24, 258: 4, 262: 3, 273: 0, 279: 20 * 24})
tags[320] = [257 * int(value) for value in np.pad(colors[:, :3], ((0, 3), (0, 0))).T.flat]
packed = index[:, ::2] << 4 | index[:, 1::2]
(HERE / "palette4.tif").write_bytes(b"II*\0\x08\0\0\0" + tags.tobytes(8) + packed.tobytes())

convert("soft.png", "-interlace png -define png:bit-depth=16 -define png:color-type=6", "interlaced.png")
Image.fromarray(index > 6).save(HERE / "one-bit.png")
whole, chunk = (HERE / "soft.png").read_bytes(), b"oFFs" + struct.pack(">iiB", 10, 7, 0)
(HERE / "offset.png").write_bytes(whole[:33] + struct.pack(">I13sI", 9, chunk, zlib.crc32(chunk)) + whole[33:])
convert("soft.png", "-repage +10+7 -density 72 -type TrueColorAlpha -compress zip", "offset.tif")
TRUE = "-type TrueColorAlpha "
convert("soft.png", TRUE + "-interlace plane -compress lzw -define tiff:rows-per-strip=5", "planar.tif")
convert("soft.png", TRUE + "-interlace plane -compress zip -depth 16 -define tiff:endian=msb "
        "-define tiff:tile-geometry=16x16", "tiled.tif")
convert("soft.png", TRUE + "-interlace plane -compress lzma -define tiff:rows-per-strip=5", "planar-lzma.tif")
rgb.save(HERE / "progressive.jpg", progressive=True, comment="a comment")
rgb.convert("CMYK").save(HERE / "inks.jpg")

exif = Image.Exif()
exif.update({0x112: 6, 0x10F: "A maker"})
turned = rgb.transpose(Image.Transpose.ROTATE_90)
turned.save(HERE / "turned.jpg", exif=exif, quality=100, subsampling=0)
for suffix in ("png", "tif", "webp"):
    turned.save(HERE / f"turned.{suffix}", exif=exif, lossless=True)
exif = Image.Exif()
exif.update({0x110: "A model", 0x8769: {0xA434: "A lens"}})
rgb.save(HERE / "camera.jpg", exif=exif)
text = PngImagePlugin.PngInfo()
text.add_text("Title", "A title")
text.add_itxt("XML:com.adobe.xmp", '<x:xmpmeta><rdf:Description photoshop:City="A city"></rdf:Description></x:xmpmeta>')
paletted.save(HERE / "catalogued.png", pnginfo=text)

tags = TiffImagePlugin.ImageFileDirectory_v2()
tags[0x112] = 6
turned.convert("YCbCr").save(HERE / "turned-jpeg.tif", compression="jpeg", quality=100, tiffinfo=tags)
Image.new("CMYK", (8, 8), (255, 51, 0, 0)).save(HERE / "flat-inks.jpg", quality=100)
frames = [Image.new("RGB", (8, 8), (level,) * 3) for level in (51, 102)]
for suffix, kind in (("gif", "GIF"), ("webp", "WEBP"), ("png", "PNG"), ("jpg", "MPO")):
    frames[0].save(HERE / f"frames.{suffix}", kind, save_all=True, append_images=frames[1:], lossless=True)

# Little CMS's sRGB profile, with its curves' parameters changed to those of a straight line.
profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
curve = profile.index(b"para") + 12
profile[curve:curve + 20] = struct.pack(">5i", 65536, 65536, 0, 65536, 0)
frames[0].save(HERE / "linear.webp", lossless=True, icc_profile=bytes(profile))
