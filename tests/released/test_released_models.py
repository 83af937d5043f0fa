"""Models that a release saved give the answers that they gave then."""

import json
import pickle
import zlib
from pathlib import Path

import numpy as np
import pytest

import gbhlfd
from released.make_models import answers

MODELS = sorted(Path(__file__).parent.glob("version*/*.gbh"))


def test_every_kind_is_there():
    assert {path.stem for path in MODELS} == {"ours", "paper", "vlad_network", "intervals"}


@pytest.mark.parametrize("saved_again", [False, True])
@pytest.mark.parametrize("path", MODELS, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_the_answers_are_the_same(path, saved_again, tmp_path):
    model = gbhlfd.load(path)
    if saved_again:
        model.save(tmp_path / "again.gbh")
        model = gbhlfd.load(tmp_path / "again.gbh")
    found, expected = answers(model), json.loads(path.with_suffix(".json").read_text())
    assert found.pop("segments") == expected.pop("segments")
    for name, values in expected.items():
        # Another SIMD level rounds differently, which can move a descriptor to another word.
        np.testing.assert_allclose(found[name], values, atol=0.03, err_msg=name)


def with_version(version):
    return edited(MODELS[0], b'"format_version":"1"', b'"format_version":"%s"' % version)


def edited(path, old, new):
    contents = path.read_bytes().replace(old, new)
    assert new in contents
    start = contents.index(b'"checksum":"') + len(b'"checksum":"')
    blank = contents[:start] + b"00000000" + contents[start + 8 :]
    return blank.replace(b"00000000", b"%08x" % zlib.crc32(blank), 1)


@pytest.mark.parametrize(("version", "cause"), [(b"9", "version 9.*upgrade"), (b"x", "damaged")])
def test_a_later_version_is_refused(tmp_path, version, cause):
    (tmp_path / "later.gbh").write_bytes(with_version(version))
    with pytest.raises(gbhlfd.ModelError, match=f"later.gbh: .*{cause}"):
        gbhlfd.load(tmp_path / "later.gbh")


def test_version_1_gives_every_field_the_first_of_the_dimensions(tmp_path):
    path = Path(__file__).parent / "version1" / "ours.gbh"
    between = rb",\"encoding\":\"fisher\",\"field_weights\":"
    # The weight is written shorter, so that the header keeps its length.
    contents = edited(path, b"[12]" + between + b"[1.0,", b"[12,9]" + between + b"[1,")
    (tmp_path / "two.gbh").write_bytes(contents)
    assert gbhlfd.load(tmp_path / "two.gbh").recipe_ == gbhlfd.load(path).recipe_


def test_a_recipe_without_the_later_settings_keeps_its_behaviour():
    settings = gbhlfd.Recipe("balanced").settings
    for branch in settings["branches"]:
        del branch["still_patches"]
    assert gbhlfd.Recipe.from_json(json.dumps(settings))["still_patches"] is False
    del settings["cost"]
    with pytest.raises(gbhlfd.ModelError, match="lacks 'cost'"):
        gbhlfd.Recipe.from_json(json.dumps(settings))


def test_a_pickle_that_names_the_models_first_module_loads():
    model = gbhlfd.load(MODELS[0])
    older = pickle.dumps(model, 0).replace(b"gbhlfd.inference.model\n", b"gbhlfd.model\n")
    assert b"gbhlfd.model\n" in older
    assert pickle.loads(older).model_.key == model.model_.key
