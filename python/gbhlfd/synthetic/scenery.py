"""Backgrounds: a room or a park, different for every seed."""

import colorsys

import numpy as np
from PIL import Image, ImageDraw

Colour = tuple[int, int, int]

HORIZON = 0.7  # Where the floor begins, as a fraction of the height.


def colour(hue: float, saturation: float, value: float) -> Colour:
    red, green, blue = colorsys.hsv_to_rgb(hue % 1, saturation, value)
    return round(255 * red), round(255 * green), round(255 * blue)


def shaded(base: Colour, gain: float) -> Colour:
    red, green, blue = (min(round(gain * level), 255) for level in base)
    return red, green, blue


def draw_scenery(size: tuple[int, int], rng: np.random.Generator) -> Image.Image:
    image = Image.new("RGB", size)
    draw = _draw_room if rng.random() < 0.6 else _draw_park
    draw(ImageDraw.Draw(image), *size, rng)
    return _mottled(image, rng)


def _draw_room(pen: ImageDraw.ImageDraw, width: int, height: int, rng: np.random.Generator) -> None:
    horizon = HORIZON * height
    line = max(1, height // 120)
    wall = colour(rng.random(), rng.uniform(0.06, 0.22), rng.uniform(0.76, 0.92))
    floor = colour(rng.uniform(0.05, 0.12), rng.uniform(0.15, 0.5), rng.uniform(0.58, 0.76))
    pen.rectangle((0, 0, width, horizon), wall)
    seam = shaded(wall, rng.uniform(0.88, 0.97))
    if rng.random() < 0.5:
        for x in np.linspace(0, width, rng.integers(8, 20)).tolist():
            pen.line((x, 0, x, horizon), seam, line)
    else:
        for y in np.linspace(0, horizon, rng.integers(6, 14)).tolist():
            pen.line((0, y, width, y), seam, line)

    pen.rectangle((0, horizon, width, height), floor)
    for x in np.linspace(0, width, rng.integers(8, 16)).tolist():
        pen.line((x, horizon, 2 * x - width / 2, height), shaded(floor, 0.86), line)
    pen.rectangle((0, horizon - 3 * line, width, horizon), shaded(wall, 1.12))

    for slot in rng.permutation(3)[: rng.integers(1, 4)]:
        left, top = (slot + rng.uniform(0.1, 0.3)) * width / 3, rng.uniform(0.08, 0.2) * height
        right, bottom = left + rng.uniform(0.14, 0.22) * width, top + rng.uniform(0.2, 0.3) * height
        is_window = rng.random() < 0.5
        fill = colour(0.56, 0.28, 0.97) if is_window else colour(rng.random(), 0.35, 0.75)
        frame = shaded(wall, 1.2 if is_window else 0.5)
        pen.rectangle((left, top, right, bottom), fill, frame, 2 * line)
        x, y = (left + right) / 2, (top + bottom) / 2
        if is_window:
            pen.line((x, top, x, bottom), frame, line)
            pen.line((left, y, right, y), frame, line)
        else:
            pen.circle((x, y), min(right - x, bottom - y) / 2, shaded(fill, 1.25))


def _draw_park(pen: ImageDraw.ImageDraw, width: int, height: int, rng: np.random.Generator) -> None:
    horizon = HORIZON * height
    grass = colour(rng.uniform(0.2, 0.32), rng.uniform(0.3, 0.5), rng.uniform(0.62, 0.76))
    pen.rectangle((0, 0, width, height), colour(0.57, rng.uniform(0.1, 0.35), 0.94))
    for x in rng.uniform(0, width, 3):
        span, top = rng.uniform(0.3, 0.6) * width, rng.uniform(0.42, 0.6) * height
        pen.ellipse(
            (x - span, top, x + span, 1.4 * height), colour(rng.uniform(0.3, 0.5), 0.2, 0.8)
        )
    pen.rectangle((0, horizon, width, height), grass)
    for x in rng.uniform(0, width, rng.integers(2, 5)):
        crown, radius = rng.uniform(0.3, 0.48) * height, rng.uniform(0.06, 0.1) * height
        pen.line((x, crown, x, horizon + radius / 4), colour(0.08, 0.35, 0.55), round(radius / 3))
        for dx, dy in rng.uniform(-0.7, 0.7, (5, 2)) * radius:
            pen.circle((x + dx, crown + dy), radius, shaded(grass, rng.uniform(0.8, 1.0)))
    for x, y in rng.uniform((0, horizon), (width, height), (60, 2)):
        pen.line((x, y, x, y - height / 60), shaded(grass, 0.85), max(1, height // 240))


def _mottled(image: Image.Image, rng: np.random.Generator) -> Image.Image:
    """Add uneven light and a fine texture."""
    gain = np.ones((image.height, image.width), np.float32)
    for cells, strength in ((3, 0.035), (int(rng.integers(30, 70)), rng.uniform(0.006, 0.022))):
        coarse = Image.fromarray(rng.normal(0, strength, (cells, cells)).astype(np.float32))
        gain += np.asarray(coarse.resize(image.size, Image.Resampling.BILINEAR))
    return Image.fromarray((np.asarray(image) * gain[..., None]).clip(0, 255).astype(np.uint8))
