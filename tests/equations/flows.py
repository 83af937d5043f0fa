"""The optical flows in plain NumPy. Inside, a flow is (2, H, W): down, then right."""

from functools import partial

import numpy as np
from scipy import ndimage


def resized(image, shape):
    zoom = np.divide(shape, image.shape)
    return ndimage.zoom(image, zoom, order=1, mode="nearest", grid_mode=True)


def coarse_to_fine(pair, ratio, reductions, shortest_side, refine):
    flow = None
    for level in range(reductions, -1, -1):
        scale = ratio**level
        if level and min(pair[0].shape) * scale < shortest_side:
            continue
        shape = tuple(round(side * scale) for side in pair[0].shape)
        sigma = (1 / scale - 1) / 2
        radius = int(5 * sigma + 0.5) // 2
        blurred = [
            ndimage.gaussian_filter(1.0 * f, sigma, mode="mirror", radius=radius) for f in pair
        ]
        flow = np.zeros((2, *shape)) if flow is None else [resized(f, shape) / ratio for f in flow]
        flow = refine(level, *(resized(frame, shape) for frame in blurred), np.array(flow))
    return np.dstack(flow[::-1])


def destinations(flow):
    wanted = np.indices(flow.shape[1:]) + flow
    kept = np.clip(wanted, 0, np.reshape(flow.shape[1:], (2, 1, 1)) - 1)
    return kept, (abs(wanted - kept) <= 0.5).all(axis=0)


def polynomials(image):
    """b_y, b_x, A_yy, A_xx and A_xy, by weighted least squares."""
    y, x = np.mgrid[-7:8, -7:8].reshape(2, -1)
    basis = np.stack([y, x, y * y, x * x, 2 * x * y, np.ones_like(x)])
    weighted = basis * np.exp(-(x * x + y * y) / (2 * 1.5**2))
    filters = np.linalg.solve(weighted @ basis.T, weighted)[:5].reshape(5, 15, 15)
    return np.array([ndimage.correlate(image, each, mode="nearest") for each in filters])


def certainty(count):
    margin = np.minimum(np.arange(count), np.arange(count)[::-1])
    return np.select([margin < 2, margin < 5], [0.14, 0.4472], 1)


def farneback_level(level, first, second, flow):
    if level == 0:
        binomial = np.outer([1, 2, 1], [1, 2, 1]) / 16
        first, second = (ndimage.correlate(f, binomial, mode="mirror") for f in (first, second))
    before, after = polynomials(first), polynomials(second)
    weight = np.outer(*map(certainty, first.shape))
    for _ in range(2):
        points, inside = destinations(flow)
        moved = [ndimage.map_coordinates(each, points, order=1) for each in after]
        moved = np.where(inside, moved, before)
        a = weight * (before + moved)[[[2, 4], [4, 3]],] / 2
        change = weight * (before - moved)[:2] / 2 + (a * flow).sum(axis=1)
        g, h = (
            ndimage.gaussian_filter(each, 1.5, mode="nearest", radius=5, axes=(-2, -1))
            for each in (np.einsum("ki...,kj...->ij...", a, a), (a * change).sum(axis=1))
        )
        flow = np.array([g[1, 1] * h[0] - g[0, 1] * h[1], g[0, 0] * h[1] - g[0, 1] * h[0]])
        flow /= g[0, 0] * g[1, 1] - g[0, 1] ** 2 + 1e-3
    return flow


def cubic(image, points):
    def keys(t):
        return np.where(t < 1, (1.25 * t - 2.25) * t * t + 1, -0.75 * (t - 1) * (t - 2) ** 2)

    total = 0
    for offset in np.ndindex(4, 4):
        taps = np.floor(points).astype(int) + np.reshape(offset, (2, 1, 1)) - 1
        y, x = np.clip(taps, 0, np.reshape(image.shape, (2, 1, 1)) - 1)
        total += keys(abs(points - taps)).prod(axis=0) * image[y, x]
    return total


def slopes(image):
    return np.array([ndimage.correlate1d(image, [-0.5, 0, 0.5], k, mode="nearest") for k in (0, 1)])


def chambolle_step(dual, rise):
    return (dual + rise) / (1 + np.hypot(*rise))


def octagon_step(dual, rise):
    wanted = 15 / 16 * (dual + rise)
    bound = ((2**0.5 + abs(wanted) - abs(wanted[::-1])) / 2).clip(2**0.5 - 1, 1)
    return wanted.clip(-bound, bound)


def tvl1_level(lambda_, dual_step, at_full_size, when_reduced, level, first, second, flow):
    theta, tau = 0.2, 0.25
    warps, iterations = when_reduced if level else at_full_size
    dual = np.zeros((2, *flow.shape))
    for _ in range(warps):
        points, inside = destinations(flow)
        moved = np.where(inside, cubic(second, points), first)
        g = slopes((first + moved) / 2)
        offset = moved - first - (g * flow).sum(axis=0)
        for _ in range(iterations):
            step = (offset + (g * flow).sum(axis=0)) / ((g * g).sum(axis=0) + 1e-6)
            divergence = np.diff(dual[0], axis=1, prepend=0) + np.diff(dual[1], axis=2, prepend=0)
            flow = flow - g * step.clip(-lambda_ * theta, lambda_ * theta) + theta * divergence
            rise = np.array([np.diff(flow, axis=k, append=flow.take([-1], k)) for k in (1, 2)])
            dual = dual_step(dual, tau / theta * rise)
        flow = ndimage.median_filter(flow, (1, 3, 3), mode="nearest")
    return flow


def tvl1(settings, pair):
    return coarse_to_fine(pair, 0.5, 9, 12, partial(tvl1_level, *settings))


def horn_schunck(pair):
    cube = np.pad(1.0 * pair, [(0, 0), (0, 1), (0, 1)], mode="edge")
    corners = np.lib.stride_tricks.sliding_window_view(cube, (2, 2, 2))[0]
    dt, dy, dx = (np.diff(corners, axis=axis).mean((2, 3, 4)) for axis in (2, 3, 4))
    g = np.array([dx, dy])
    neighbours = np.array([[[0, 1, 0], [1, 0, 1], [0, 1, 0]]]) / 4
    flow = np.zeros_like(g)
    for _ in range(10):
        mean = ndimage.correlate(flow, neighbours, mode="nearest")
        flow = mean - g * ((g * mean).sum(axis=0) + dt) / (1 + dx**2 + dy**2)
    return np.dstack(flow)


def lucas_kanade_level(level, first, second, flow):
    points, inside = destinations(flow)
    moved = np.where(inside, ndimage.map_coordinates(second, points, order=1), first)
    g = slopes((first + moved) / 2)
    wanted = (g * flow).sum(axis=0) - (moved - first)
    matrix, right = (
        ndimage.gaussian_filter(each, 1.3, mode="nearest", radius=3, axes=(-2, -1))
        for each in (g[:, None] * g, g * wanted)
    )
    matrix, right = matrix.transpose(2, 3, 0, 1) + 4 * np.eye(2), right + 4 * flow
    return np.linalg.solve(matrix, right.transpose(1, 2, 0)[..., None])[..., 0].transpose(2, 0, 1)


TRANSCRIPTIONS = {
    "lucas_kanade": lambda pair: coarse_to_fine(pair, 0.5, 4, 25, lucas_kanade_level),
    "farneback": lambda pair: coarse_to_fine(pair, 0.5**0.5, 5, 32, farneback_level),
    "tvl1": partial(tvl1, (0.25, chambolle_step, (2, 15), (4, 20))),
    "quick_tvl1": partial(tvl1, (0.25, chambolle_step, (1, 10), (2, 10))),
    "integer_tvl1": partial(tvl1, (0.3, octagon_step, (1, 10), (2, 10))),
    "horn_schunck": horn_schunck,
}
