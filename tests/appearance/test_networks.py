"""Pretrained networks. Only the first tests run without the extra, and without a download."""

import json
import pickle
import shutil
import sys
from importlib.util import find_spec

import numpy as np
import pytest

import gbhlfd
import sway
from appearance import tints
from gbhlfd.features import network, network_files
from gbhlfd.features.appearance import chosen_appearance

# From `kernels`, which transformers imports.
pytestmark = pytest.mark.filterwarnings("ignore:type builtins.* has multiple:DeprecationWarning")

XCLIP = "microsoft/xclip-base-patch32"
FILES = {
    "config.json": "{}",
    "preprocessor_config.json": '{"size": 32, "image_mean": 0.5, "image_std": 0.5}',
    "model.safetensors": "weights",
}


def write_folder(folder, files=FILES):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


@pytest.fixture
def batches(monkeypatch, empty_cache):
    """Puts a mean colour in place of torch, and lists the number of pictures in each batch."""
    sizes = []

    class Weights:
        def pooled(self, values):
            sizes.append(len(values))
            return np.array([tints.mean_colour(each.T[None]) for each in values])

    monkeypatch.setattr(network_files, "find_spec", lambda name: True)
    monkeypatch.setattr(network, "_loaded", lambda *_: Weights())
    return sizes


def test_a_missing_extra_gives_one_line(sway_clips, refusal, monkeypatch):
    monkeypatch.setattr(network_files, "find_spec", lambda name: None)
    line = refusal("train", sway_clips, "-o", "model.gbh", "--appearance", XCLIP)
    assert line == f"error: the network {XCLIP} needs an extra: pip install 'gbhlfd[pretrained]'"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"model.safetensors": None, "pytorch_model.bin": "a pickle"}, "no model.safetensors"),
        ({"model.safetensors": None, "model-00001-of-00002.safetensors": ""}, "no model.safe"),
        ({"preprocessor_config.json": None}, "no preprocessor_config.json"),
        ({"preprocessor_config.json": "{}"}, "no usable settings"),
        ({"config.json": "{"}, "cannot be read"),
        ({"config.json": '{"num_frames": 1000}'}, "1000 frames"),
        ({"config.json": '{"transformers_weights": "a.bin"}'}, "not supported"),
    ],
)
def test_an_unfit_folder_is_refused(batches, tmp_path, change, cause):
    files = {name: text for name, text in (FILES | change).items() if text is not None}
    with pytest.raises(gbhlfd.ModelError, match=cause):
        chosen_appearance(write_folder(tmp_path, files))


@pytest.mark.parametrize("name", ["", "nowhere", "./no/where", "/no/where", "a/b/c", 3])
def test_what_is_no_name_is_never_looked_up(batches, name):
    with pytest.raises(gbhlfd.ModelError, match=r"is no folder, and no Hugging|must be a name"):
        chosen_appearance(name)


def test_commands_batch_cache_and_check_the_network(batches, tmp_path, command, refusal):
    folder = write_folder(tmp_path / "net")
    for number, (video, label) in enumerate(zip(*tints.clips(), strict=True)):
        clip = sway.write(tmp_path / "clips" / label / f"{number}.mp4", video)
    flags = [*sway.FLAGS, "--jobs=1", "--appearance", "net"]
    assert "% of each score" in command("train", "clips", "-o", "model.gbh", *flags).out
    assert batches == [12 * 4]
    figures = json.loads(command("evaluate", "clips", "--repeats=1", "--json", *flags).out)
    assert figures["accuracy"] == 1
    assert "blue" in command("predict", "model.gbh", clip).out.split()
    assert batches == [12 * 4]
    command("detect", "model.gbh", clip)
    count = len(batches)
    command("detect", "model.gbh", clip, "--threshold=0.3")
    assert len(batches) == count > 1

    folder.rename("moved")
    assert f"model.gbh: the network '{folder}' is no folder" in refusal(
        "predict", "model.gbh", clip
    )
    assert str(folder) in command("info", "model.gbh").out
    command("predict", "model.gbh", clip, "--appearance", "moved")
    write_folder(folder, FILES | {"model.safetensors": "others"})
    assert "has other weights" in refusal("detect", "model.gbh", clip)


def test_an_oblong_picture_loses_at_most_an_eighth_at_each_end():
    ramp = np.arange(256, dtype=np.uint8)[None, :, None].repeat(3, axis=2)
    for height, ends in ((256, (0, 255)), (224, (16, 239)), (50, (32, 223))):
        row = network.square(ramp.repeat(height, axis=0), 256)[0, :, 0]
        assert (row[0], row[-1]) == pytest.approx(ends, abs=1)


@pytest.fixture
def extra():
    assert find_spec("torch"), "these tests need the extra 'pretrained'"


@pytest.mark.release
def test_xclip_gives_the_librarys_own_vector(extra):
    import torch
    from transformers import XCLIPModel

    looks = np.random.default_rng(0).integers(0, 256, (2, 8, 224, 224, 3), np.uint8)
    xclip = chosen_appearance(XCLIP)
    assert (xclip.source.frames, len(xclip.source.revision)) == (8, 40)
    pixels = (looks[1] / 255 - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225)
    with torch.no_grad():
        library = XCLIPModel.from_pretrained(XCLIP).vision_model
        output = library(pixel_values=torch.tensor(pixels).float().permute(0, 3, 1, 2))
    expected = output.pooler_output.mean(dim=0).numpy()
    assert xclip.vectors(looks, cached=False)[1] == pytest.approx(expected, abs=2e-3)


@pytest.mark.release
def test_a_real_network_tells_colours_apart_and_is_pinned(extra, tmp_path, caplog):
    name = "facebook/dinov2-small"
    model = gbhlfd.ActionClassifier(sway.RECIPE, appearance=name).fit(*tints.clips())
    model.save(tmp_path / "model.gbh")
    caplog.clear()
    loaded = pickle.loads(pickle.dumps(gbhlfd.load(tmp_path / "model.gbh")))
    videos, labels = tints.clips(1, seed=100)
    assert loaded.predict(videos).tolist() == labels
    assert "Downloading" not in caplog.text

    copy = shutil.copytree(network_files.find_network(name, "").folder, tmp_path / "copy")
    assert gbhlfd.load(tmp_path / "model.gbh", appearance=copy).predict(videos).tolist() == labels
    with pytest.raises(gbhlfd.ModelError, match="other weights"):
        gbhlfd.load(tmp_path / "model.gbh", appearance=XCLIP)


@pytest.mark.release
def test_a_download_is_announced_and_its_failure_is_one_line(extra, monkeypatch, caplog):
    import huggingface_hub

    def offline(*_, **__):
        raise OSError("no network\nand more")

    monkeypatch.setattr(huggingface_hub, "snapshot_download", offline)
    with pytest.raises(gbhlfd.ModelError, match=r"cannot be downloaded: no network$"):
        chosen_appearance(XCLIP)
    assert f"Downloading {XCLIP} from {huggingface_hub.constants.ENDPOINT} into" in caplog.text


@pytest.mark.release
@pytest.mark.parametrize("kind", ["ViTForImageClassification", "ResNetModel", "VideoMAEModel"])
def test_other_kinds_of_network_give_the_same_vector_each_time(extra, tmp_path, kind):
    import transformers

    maker = getattr(transformers, kind)
    small = {"hidden_size": 24, "num_hidden_layers": 1, "num_attention_heads": 2, "image_size": 32}
    settings = {"hidden_sizes": [8, 24], "depths": [1, 1]} if kind == "ResNetModel" else small
    maker(maker.config_class(**settings)).save_pretrained(write_folder(tmp_path))
    source, vectors = chosen_appearance(tmp_path), []
    looks = [tints.clip(label, 0)[: source.source.frames] for label in ("red", "blue")]
    for chosen in (looks, looks[1:]):
        network._loaded.cache_clear()
        vectors.append(source.vectors(chosen, cached=False))
    assert vectors[1][0].shape == (24,)
    assert vectors[1][0] == pytest.approx(vectors[0][1], abs=1e-4)
    assert vectors[1][0] != pytest.approx(vectors[0][0], abs=1e-4)


@pytest.mark.release
def test_a_networks_own_code_is_never_run(extra, tmp_path):
    config = {"model_type": "own", "auto_map": {"AutoConfig": "own.C", "AutoModel": "own.M"}}
    code = "import sys; sys.own_code_ran = True"
    write_folder(tmp_path, FILES | {"config.json": json.dumps(config), "own.py": code})
    with pytest.raises(gbhlfd.ModelError, match="does not run"):
        chosen_appearance(tmp_path).vectors([tints.clip("red", 0)[:4]])
    assert not hasattr(sys, "own_code_ran")
