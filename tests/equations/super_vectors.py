"""Fisher vectors and VLAD as VLFeat defines them, in plain NumPy."""

import numpy as np
from scipy.special import softmax

from equations.papers import unit


def log_densities(rows, weights, means, variances):
    squares = (rows[:, None].astype(float) - means) ** 2 / variances
    return np.log(weights) - (squares + np.log(2 * np.pi * variances)).sum(axis=2) / 2


def fisher(rows, weights, means, variances, temperature=1, residuals=None):
    """Indexed by moment, word and dimension. ``residuals`` are other means and variances for z."""
    choosing = rows[:, : means.shape[1]]
    q = softmax(log_densities(choosing, weights, means, variances) / temperature, axis=1)[..., None]
    means, variances = residuals or (means, variances)
    q = np.where((q < 1e-6) | (weights[:, None] < 1e-6), 0, q)
    z = (rows[:, None].astype(float) - means) / np.sqrt(variances)
    u = (q * z).sum(axis=0) / np.sqrt(weights)[:, None]
    v = (q * (z**2 - 1)).sum(axis=0) / np.sqrt(2 * weights)[:, None]
    return np.stack([u, v]) / max(len(rows), 1)


def vlad(rows, centres, normalize_mass=False):
    residuals = rows[:, None].astype(float) - centres
    nearest = np.eye(len(centres))[(residuals**2).sum(axis=2).argmin(axis=1)][..., None]
    counts = np.maximum(nearest.sum(axis=0), 1) if normalize_mass else 1
    return ((nearest * residuals).sum(axis=0) / counts)[None]


def normalised(blocks, power=0.5, normalize=True, normalize_components=False):
    blocks = np.sign(blocks) * np.abs(blocks) ** power
    if normalize_components:
        blocks = blocks / np.maximum(np.sqrt((blocks**2).sum(axis=(0, 2), keepdims=True)), 1e-30)
    return unit(blocks.ravel()) if normalize else blocks.ravel()


def relative_distance(found, expected):
    return np.linalg.norm(found - expected) / max(np.linalg.norm(expected), 1e-30)
