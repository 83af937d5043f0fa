"""Finding a pretrained network's files, in a folder or on Hugging Face. None of them is code."""

import hashlib
import json
import logging
import os
import re
from contextlib import suppress
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from gbhlfd.errors import ModelError

_SETTINGS = ("config.json", "preprocessor_config.json")
_WEIGHTS = ("model.safetensors", "model-*-of-*.safetensors", "model.safetensors.index.json")
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_COMMIT = re.compile(r"[0-9a-f]{40}")
# With these, a network's settings would choose other files or fetch kernels.
_REFUSED_SETTINGS = ("quantization_config", "transformers_weights")


class NetworkFiles(NamedTuple):
    """``name`` is a Hugging Face model, whose commit is ``revision``, or an absolute folder."""

    name: str
    revision: str
    folder: Path
    digest: str
    config: dict[str, Any]
    preprocessing: dict[str, Any]


def first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__


def find_network(name: str, revision: str) -> NetworkFiles:
    """Without a ``revision``, a folder comes first, and then the copy that was last downloaded."""
    if not all(map(find_spec, ("torch", "transformers"))):
        raise ModelError(f"the network {name} needs an extra: pip install 'gbhlfd[pretrained]'")
    if not revision and os.path.isdir(name):  # noqa: PTH112 - Path takes "" for a folder.
        folder = Path(name).absolute()
        name = str(folder)
    elif _HUB_NAME.fullmatch(name) and (not revision or _COMMIT.fullmatch(revision)):
        folder = _snapshot(name, revision or None)
        revision = folder.name
    else:
        raise ModelError(f"the network {name!r} is no folder, and no Hugging Face OWNER/NAME")
    if lacking := _lacking(folder):
        raise ModelError(f"{name} is not a usable network for images or video: it has no {lacking}")
    try:
        config, preprocessing = (dict(json.loads((folder / f).read_bytes())) for f in _SETTINGS)
        files = sorted(path for pattern in (*_SETTINGS, *_WEIGHTS) for path in folder.glob(pattern))
        digest = _digest(tuple((path, path.stat().st_ctime_ns) for path in files))
    except (OSError, TypeError, ValueError) as error:
        raise ModelError(f"the network {name} cannot be read: {first_line(error)}") from None
    if refused := [key for key in _REFUSED_SETTINGS if config.get(key)]:
        raise ModelError(f"the network {name} has a {refused[0]}, which is not supported")
    return NetworkFiles(name, revision, folder, digest, config, preprocessing)


def _lacking(folder: Path) -> str | None:
    if missing := [name for name in _SETTINGS if not (folder / name).is_file()]:
        return missing[0]
    shards = list(folder.glob(_WEIGHTS[1]))
    has_all_shards = shards and shards[0].stem.endswith(f"-of-{len(shards):05}")
    return None if has_all_shards or (folder / _WEIGHTS[0]).is_file() else _WEIGHTS[0]


def _snapshot(name: str, revision: str | None) -> Path:
    from huggingface_hub import constants, snapshot_download

    def fetch(*, local: bool) -> Path:
        wanted = [*_SETTINGS, *_WEIGHTS]
        return Path(
            snapshot_download(
                name, revision=revision, allow_patterns=wanted, local_files_only=local
            )
        )

    with suppress(OSError, ValueError):
        if not _lacking(folder := fetch(local=True)):
            return folder
    what = name + (f" at revision {revision}" if revision else "")
    logging.getLogger("gbhlfd").warning(
        "Downloading %s from %s into %s...", what, constants.ENDPOINT, constants.HF_HUB_CACHE
    )
    try:
        return fetch(local=False)
    except Exception as error:  # The client's HTTP library has errors of its own.
        raise ModelError(
            f"the network {what} is no folder, and cannot be downloaded: {first_line(error)}"
        ) from None


@lru_cache(8)
def _digest(files: tuple[tuple[Path, int], ...]) -> str:
    """Of the files' contents in turn. Each comes with the time of its last change."""
    hashed = hashlib.sha256()
    for path, _ in files:
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: hashed)
    return hashed.hexdigest()
