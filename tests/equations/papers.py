"""The two papers' descriptors in plain NumPy. Videos are indexed by t, y and x."""

from itertools import product

import numpy as np
from scipy import ndimage

GOLDEN = (1 + 5**0.5) / 2
FACES = np.array(
    [np.roll((0, a, b), -turn) for turn in range(3) for a in (1, -1) for b in (GOLDEN, -GOLDEN)]
) / np.hypot(1, GOLDEN)


def drifting_texture(frames, height, width, seed=0):
    """RGB, in which every pixel has a gradient and the motion differs from place to place."""
    noise = np.random.default_rng(seed).normal(size=(frames, height, width, 3))
    smooth = ndimage.gaussian_filter(noise, (1.5, 2, 2, 0), mode="wrap")
    return np.clip(128 + 45 * smooth / smooth.std(), 0, 255).astype(np.uint8)


def separable(video, taps, mode="mirror"):
    for axis in (1, 2):
        video = ndimage.correlate1d(video.astype(float), taps / taps.sum(), axis, mode=mode)
    return video


def blur(video):
    return separable(video, np.exp(-(np.arange(-4, 5) ** 2) / (2 * 2**2)))


def halve(video):
    height, width = video.shape[1] // 2, video.shape[2] // 2
    return separable(video, np.array([1, 4, 6, 4, 1]))[:, : 2 * height : 2, : 2 * width : 2]


def luma(video):
    return video @ [0.299, 0.587, 0.114]


def gradient(video):
    slopes = [ndimage.correlate1d(video * 1.0, [-1, 0, 1], axis, mode="nearest") for axis in (2, 1)]
    return np.stack(slopes, axis=-1)


def forward_differences(video):
    padded = np.pad(video * 1.0, ((0, 0), (0, 1), (0, 1)), mode="edge")
    ahead = padded[:-1, :-1, 1:], padded[:-1, 1:, :-1], padded[1:, :-1, :-1]
    return np.stack(ahead, axis=-1) - video[:-1, :, :, None]


def outline(gradients, speed):
    angle = 2 * np.arctan2(gradients[..., 1], gradients[..., 0])
    length = speed * np.sqrt(np.linalg.norm(gradients, axis=-1))
    return np.stack([length * np.cos(angle), length * np.sin(angle)], axis=-1)


def field(name, video, flow=None):
    """F - 1 fields from F grey frames, or from their flows."""
    return {
        "hog": lambda: gradient(video[:-1]),
        "gbh": lambda: np.diff(gradient(video), axis=0),
        "hmg": lambda: np.diff(gradient(video), axis=0),
        "hof": lambda: flow,
        "mbhx": lambda: gradient(flow[..., 0]),
        "mbhy": lambda: gradient(flow[..., 1]),
        "outline": lambda: outline(gradient(video[:-1]), np.linalg.norm(flow, axis=-1)),
        "silhouette": lambda: gradient(np.linalg.norm(flow, axis=-1)),
    }[name]()


def votes(vectors):
    eighths = np.arctan2(vectors[..., 1], vectors[..., 0])[..., None] / (np.pi / 4)
    distance = np.abs((eighths - np.arange(8) + 4) % 8 - 4)
    return np.linalg.norm(vectors, axis=-1, keepdims=True) * np.maximum(1 - distance, 0)


def unit(values):
    length = np.linalg.norm(values, axis=-1, keepdims=True)
    return values / np.where(length > 0, length, 1)


def root_sift(values):
    return np.sqrt(values / np.maximum(values.sum(axis=-1, keepdims=True), 1e-30))


def cells(volume):
    halves = [(slice(-(-n // 2)), slice(n // 2, None)) for n in volume.shape[:3]]
    return [volume[where] for where in product(*halves)]


def parts(volume):
    extents = [int(n / 1.5) for n in volume.shape[:3]]
    pairs = [(slice(n), slice(n - n // 2, 2 * n - n // 2)) for n in extents]
    return [volume[where] for where in product(*pairs)]


def plain_sum(cell):
    return cell.sum(axis=(0, 1, 2))


def dodecahedron_sum(cell):
    edges = np.arange(4) * len(cell) // 3
    means = np.array([piece.mean(axis=(0, 1, 2)) for piece in np.split(cell, edges[1:3])])
    lengths = np.linalg.norm(means, axis=1, keepdims=True)
    return (unit(np.maximum(means @ FACES.T - 0.44721 * lengths, 0)) * lengths).sum(axis=0)


def part_model(video, patch, level, histogram=plain_sum):
    """Level 0 is the root. Each level's video is twice the size of the one before."""
    x, y, size = (number << level for number in (patch[0], patch[1], patch[3]))
    volumes = [video[patch[2] : patch[2] + patch[4], y : y + size, x : x + size]]
    for _ in range(level):
        volumes = [part for volume in volumes for part in parts(volume)]
    each = [unit(np.concatenate([histogram(cell) for cell in cells(v)])) for v in volumes]
    return unit(np.concatenate(each))


def dense_blocks(voted, block):
    """144 values for each (x, y, t) at which 3x3x2 blocks fit."""

    def tents(pixels):
        centres = (np.arange(pixels // block)[:, None] + 0.5) * block
        return np.maximum(1 - np.abs(np.arange(pixels) + 0.5 - centres) / block, 0)

    in_time = voted[: len(voted) // 6 * 6].reshape(-1, 6, *voted.shape[1:]).sum(axis=1)
    down, across = map(tents, voted.shape[1:3])
    blocks = np.einsum("iy,tyxb,jx->tijb", down, in_time, across, optimize=True)
    return {
        (x * block, y * block, 6 * t): blocks[t : t + 2, y : y + 3, x : x + 3].ravel()
        for t, y, x in np.ndindex(len(blocks) - 1, len(down) - 2, len(across) - 2)
    }
