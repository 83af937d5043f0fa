"""Classes that move alike and differ only in colour, and a function that sees that."""

import numpy as np

import sway

TINTS = {"red": (60, 0, 0), "green": (0, 30, 0), "blue": (0, 0, 60)}
EVENTS = [(1.0, 3.0, "red"), (4.6, 6.6, "blue"), (8.0, 10.0, "green")]


def mean_colour(frames):
    """The colour of the usual pixel, without its brightness."""
    colour = np.median(frames[:, ::8, ::8], axis=(0, 1, 2))
    return colour - colour.mean()


def tinted(frames, labels):
    """Brightness is kept, so that the change is no motion."""
    tints = np.array([TINTS.get(label, (0, 0, 0)) for label in labels], float)
    tints -= (tints @ (0.299, 0.587, 0.114))[:, None]
    return (frames + tints.round().astype(np.int16)[:, None, None]).clip(0, 255).astype(np.uint8)


def clip(label, seed):
    return tinted(sway.clip("across", seed, frames=20), [label])


def clips(per_class=4, seed=0):
    labels = [*TINTS] * per_class
    return [clip(label, seed + number) for number, label in enumerate(labels)], labels


def recording(seed):
    times = np.arange(11 * 25) / 25
    # The colour comes a little before the motion, as a thing is in view before it is used.
    colours = [next((e[2] for e in EVENTS if e[0] - 0.6 <= t < e[1] + 0.6), None) for t in times]
    moves = ["across" if any(e[0] <= t < e[1] for e in EVENTS) else None for t in times]
    return tinted(sway.draw(moves, seed), colours)
