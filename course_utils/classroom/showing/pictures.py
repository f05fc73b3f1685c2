"""A picture as an address that holds it, so that no page has to fetch one."""

import base64
import io
import re

import nh3
from PIL import Image, ImageOps

AS_IT_IS = 250_000  # bytes. A larger one, such as a photograph of a page, is made smaller
MAX_SIDE = 2_000
MAX_PIXELS = 60_000_000  # once a JPEG has been scaled down as it is read
MAX_SVG = 5_000_000
SHAPES = "svg g defs use symbol marker clipPath path rect circle ellipse line polyline polygon"
PAINT = "text tspan image pattern linearGradient radialGradient stop"
DRAWN_BY = """
    xmlns xlink href id viewBox width height x y x1 y1 x2 y2 cx cy r rx ry dx dy d points transform
    style fill stroke opacity clip-path offset stop-color text-anchor dominant-baseline
    preserveAspectRatio patternUnits gradientUnits markerWidth markerHeight refX refY orient
"""


def _inside_the_drawing(tag: str, name: str, value: str) -> str | None:
    if name == "href":
        return value if re.match(r"#|data:image/(png|jpeg);", value) else None
    return None if re.search(r"\\|url\((?!#)|image-set", value, re.IGNORECASE) else value


# In an <img>, an SVG can run and fetch nothing. This is for one that is opened in a tab of its own.
_svg = nh3.Cleaner(
    tags={*SHAPES.split(), *PAINT.split()},
    clean_content_tags={"script", "style", "metadata", "title", "desc", "foreignObject"},
    attributes={"*": set(DRAWN_BY.split())},
    generic_attribute_prefixes={"font-", "stroke-", "fill-", "marker-"},
    attribute_filter=_inside_the_drawing,
    url_schemes={"data"},
)


def _address(kind: str, data: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"


def _drawing(data: bytes) -> str | None:
    if len(data) > MAX_SVG or (start := data.find(b"<svg", 0, 5_000)) < 0:
        return None
    text = _svg.clean(data[start:].decode(errors="replace")).replace("&nbsp;", " ")
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    text = re.sub(r' xmlns(:\w+)?="[^"]*"', "", text).replace("<svg", f"<svg {spaces}", 1)
    return _address("svg+xml", text.encode())


def address(data: bytes) -> str | None:
    """None if it is no picture that we can read."""
    try:
        with Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "GIF", "WEBP", "BMP"]) as image:
            if len(data) <= AS_IT_IS and max(image.size) <= MAX_SIDE:
                return _address(str(image.format).lower().replace("mpo", "jpeg"), data)
            image.draft("RGB", (MAX_SIDE // 2, MAX_SIDE // 2))
            if image.width * image.height > MAX_PIXELS:
                return None
            image.thumbnail((MAX_SIDE, MAX_SIDE))
            small = ImageOps.exif_transpose(image).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return _drawing(data)
    flat = Image.alpha_composite(Image.new("RGBA", small.size, "white"), small).convert("RGB")
    flat.save(saved := io.BytesIO(), "JPEG", quality=75)
    return _address("jpeg", saved.getvalue())
