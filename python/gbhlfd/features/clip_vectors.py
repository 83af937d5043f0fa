"""Turning clips into vectors: the second pass over the training videos."""

from collections.abc import Generator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from gbhlfd import _core
from gbhlfd.errors import VideoError
from gbhlfd.features.descriptors import describe
from gbhlfd.features.flow_plugins import flow_function
from gbhlfd.features.frame_loop import push_frames
from gbhlfd.learning import vlfeat
from gbhlfd.learning.arrays import Floats
from gbhlfd.learning.codebooks import Codebooks
from gbhlfd.runtime.buffers import BufferPool
from gbhlfd.runtime.cache import Arrays, Cache, result_key
from gbhlfd.runtime.jobs import Jobs
from gbhlfd.video.clip import Clip


class EncodedClip(NamedTuple):
    vector: Floats
    moved: bool
    frames: int


def encode_clips(
    clips: Sequence[Clip],
    codebooks: Codebooks,
    jobs: Jobs,
    *,
    backend: str = "native",
    cache: Cache | None,
) -> Generator[EncodedClip | VideoError]:
    """A bad clip gives its error in place of a vector."""
    encoders = BufferPool(partial(_new_encoder, codebooks))
    work = partial(_encode_clip, codebooks, encoders, backend, cache)
    yield from jobs.map("Encoding", work, clips)
    if cache:
        cache.prune()


def _new_encoder(codebooks: Codebooks) -> _core.ClipEncoder:
    return _core.ClipEncoder(codebooks.core, flow_function(codebooks.recipe))


def _encode_clip(
    codebooks: Codebooks,
    encoders: BufferPool[_core.ClipEncoder],
    backend: str,
    cache: Cache | None,
    clip: Clip,
) -> EncodedClip | VideoError:
    def compute() -> Arrays:
        if vlfeat.uses_vlfeat(backend):
            vector, moved, frames = _encode_with_vlfeat(codebooks, clip)
        else:
            with encoders.borrowed() as encoder:
                vector, moved, frames = push_frames(encoder, clip, codebooks.recipe)
        return {"vector": vector, "moved": np.array(moved), "frames": np.array(frames)}

    try:
        if cache:
            key = result_key(clip, codebooks.recipe, "vector", codebooks.key, backend)
            stored = cache.through_video(key, clip.name, compute)
        else:
            stored = compute()
    except VideoError as error:
        return error
    return EncodedClip(stored["vector"], bool(stored["moved"]), int(stored["frames"]))


def _encode_with_vlfeat(codebooks: Codebooks, clip: Clip) -> EncodedClip:
    recipe = vlfeat.suited_recipe(codebooks.recipe)
    described = describe(clip, recipe)
    parts = []
    for channel in recipe.core.channels():
        branch = recipe.branches[channel.branch]
        rows = codebooks.projection(channel.name)(described.channels[channel.name])
        parts.append(
            vlfeat.encode(
                codebooks.words(channel.name),
                rows,
                by_count=False,
                power=branch["power"],
                by_word=branch["word_norm"],
                length=channel.weight,
            )
        )
    ends = described.patches[:, 2] + described.patches[:, 4]
    moved = any(rows.any() for rows in described.channels.values())
    return EncodedClip(np.concatenate(parts), moved, int(ends.max(initial=0)) + 1)
