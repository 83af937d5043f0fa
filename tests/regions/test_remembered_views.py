import json
from pathlib import Path

import numpy as np
import pytest

import gbhlfd
import sway
from gbhlfd import Clip, GbhlfdWarning, ModelError, VideoError, _core
from gbhlfd.inference.training_views import training_views
from regions import cages
from video.scene import write_video

DAY = cages.recording(50)
STILL = np.zeros((1, 120, 320), np.uint8)


def remembering(classifier, *views, names=()):
    model = classifier.model_.remembering([Clip(STILL, **view) for view in views], names)
    return gbhlfd.ActionClassifier(n_jobs=1)._adopt(model, [])


def streamed(stream, frames):
    found = [segment for frame in frames for segment in stream.push(frame)] + stream.finish()
    return sorted(found, key=lambda segment: (segment.start, segment.end))


def test_a_saved_model_applies_its_crop_and_masks(tmp_path):
    def scene(label, beside, seed):
        pair = np.concatenate([sway.clip(beside, seed + 50), sway.clip(label, seed)], axis=2)
        return cages.with_noise(pair, (160, 100, 40, 20), seed)

    view = {"crop": cages.RIGHT, "ignore": (160, 100, 40, 20)}
    labels = [*sway.DIRECTIONS] * 4
    clips = [Clip(scene(label, "down", seed), **view) for seed, label in enumerate(labels)]
    gbhlfd.ActionClassifier(sway.RECIPE, n_jobs=1).fit(clips, labels).save(tmp_path / "m.gbh")
    model, video = gbhlfd.load(tmp_path / "m.gbh"), scene("across", "down", 20)
    told = Clip(video, **view, whole_picture=True)
    scores = model.decision_function([video, told, Clip(video, whole_picture=True)])
    assert scores[0] == scores[1] != scores[2]
    assert model.predict([video, Clip(video, crop=cages.LEFT)]).tolist() == ["across", "down"]


@pytest.mark.parametrize(
    ("asked", "meant"),
    [
        ({}, {"crop": cages.RIGHT, "ignore": (160, 0, 50, 50)}),
        ({"crop": cages.LEFT}, {"crop": cages.LEFT, "ignore": (160, 0, 50, 50)}),
        ({"ignore": (200, 60, 50, 50)}, {"crop": cages.RIGHT, "ignore": (200, 60, 50, 50)}),
        ({"whole_picture": True}, {}),
    ],
)
def test_what_is_asked_for_replaces_only_its_own_kind(sway_model, asked, meant):
    model = remembering(sway_model, {"crop": cages.RIGHT, "ignore": (160, 0, 50, 50)})
    expected = sway_model.detect(Clip(DAY[:110], **meant))
    assert expected
    assert model.detect(Clip(DAY[:110], **asked)) == expected
    assert streamed(model.stream(**asked), DAY[:110]) == expected


def doubled(frames):
    return frames.repeat(2, axis=1).repeat(2, axis=2)


def test_regions_and_masks_are_scaled_to_another_size(sway_model):
    views = ({"crop": crop, "ignore": cages.CLOCK} for crop in cages.REGIONS.values())
    model = remembering(sway_model, *views, names=list(cages.REGIONS))
    day = doubled(cages.with_noise(DAY[:110], cages.CLOCK, 0))
    regions = {"left": (0, 0, 320, 240), "right": (320, 0, 320, 240)}
    expected = sway_model.detect(Clip(day, regions=regions, ignore=(0, 180, 120, 60)))
    assert {segment.region for segment in expected} == {"left", "right"}
    for detect in (model.detect, lambda frames: streamed(model.stream(), frames)):
        with pytest.warns(GbhlfdWarning, match="regions and masks from 320x120 to 640x240"):
            assert detect(day) == expected


def test_another_shape_is_refused_until_it_is_told_where_to_look(sway_model):
    model, day = remembering(sway_model, {"crop": cages.RIGHT}), sway.recording(50)[:100]
    expected = sway_model.detect(day)
    for detect in (model.detect, lambda frames: streamed(model.stream(), frames)):
        with pytest.raises(VideoError, match="crop for 320x120 cannot be placed in 160x120"):
            detect(day)
    assert model.detect(Clip(day, whole_picture=True)) == expected
    assert model.detect(Clip(day, crop=cages.LEFT)) == expected


def test_a_video_of_another_shape_does_not_stop_the_others(command, sway_model, sway_day):
    remembering(sway_model, {"crop": cages.LEFT}).save("m.gbh")
    sway.write(Path("wide.mp4"), DAY[:75])
    for name in ("detect", "predict"):
        _, out, err = command(name, "m.gbh", sway_day, "wide.mp4", "--json", code=1)
        assert {record["path"] for record in json.loads(out)} == {"wide.mp4"}
        assert err.startswith(f"error: {sway_day}: the model's crop")


def test_a_stream_s_view_follows_a_change_of_size(sway_model):
    stream = sway_model.stream(crop=cages.RIGHT, ignore=cages.CLOCK)
    stream.push(DAY[0])
    stream.push(doubled(DAY[1:2])[0])
    assert stream.view[:2] == ((("", (320, 0, 320, 240)),), (((cages.CLOCK,), 320, 120),))
    with pytest.raises(VideoError, match="changed from 320x120 to 200x120"):
        stream.push(DAY[2, :, :200])
    stream.push(DAY[3])
    assert stream.view.only_crop() == cages.RIGHT


def test_a_crop_follows_a_recording_that_changes_size(sway_model, tmp_path):
    # Nothing moves in the right half, but at the new size the left cage reaches its old pixels.
    still = np.concatenate([DAY[:100, :, :160], DAY[:1, :, 160:].repeat(100, axis=0)], axis=2)
    parts = {"a.ts": still[:5], "b.ts": doubled(still[5:])}
    for name, frames in parts.items():
        write_video(tmp_path / name, frames, "mpeg2video")
    (video := tmp_path / "both.ts").write_bytes(
        b"".join((tmp_path / n).read_bytes() for n in parts)
    )
    assert sway_model.detect(Clip(video, crop=cages.LEFT))
    assert sway_model.detect(Clip(video, crop=cages.RIGHT)) == []


def test_crops_that_are_no_layout_are_not_applied_but_warned_of(sway_model):
    model = remembering(sway_model, *({"crop": (x, 0, 100, 100)} for x in (0, 10, 200)))
    with pytest.warns(GbhlfdWarning, match="crops that differ"):
        assert model.predict([DAY[:60]]) == sway_model.predict([DAY[:60]])


@pytest.mark.parametrize(
    ("crops", "names", "expected"),
    [
        ([cages.RIGHT, cages.LEFT, cages.LEFT], ["b", "a", None], ["a", "b"]),
        ([cages.RIGHT, cages.LEFT], [None, None], ["0,0,160,120", "160,0,160,120"]),
        ([cages.RIGHT, cages.LEFT], ["a", "a"], ["0,0,160,120", "160,0,160,120"]),
        ([cages.RIGHT, cages.RIGHT], [None, None], [""]),
        ([cages.RIGHT, None], [None, None], []),
    ],
)
def test_the_names_of_remembered_regions(crops, names, expected):
    (view,) = training_views([Clip(STILL, crop=crop) for crop in crops], names)
    assert [region["name"] for region in view["regions"]] == expected


def test_each_size_has_its_own_view_and_only_shared_masks_are_kept():
    clips = [Clip(STILL, ignore=[(0, 0, 9, 9), (x, 0, 5, 5)]) for x in (20, 30)]
    wide, narrow = training_views([*clips, Clip(STILL[..., :200], crop=cages.LEFT)], [None] * 3)
    assert [mask["rectangles"] for mask in wide["ignore"]] == [((0, 0, 9, 9),)]
    assert (wide["regions"], narrow["width"], narrow["ignore"]) == ([], 200, [])
    assert narrow["regions"] == [{"name": "", "area": cages.LEFT}]


@pytest.mark.parametrize("views", ["{", "{}", "[1]", '[{"width": -1}]', str([[]] * 99)])
def test_damaged_views_are_refused(sway_model, views):
    core = sway_model.model_.core
    with pytest.raises(ModelError, match="views"):
        _core.Model(core.metadata() | {"views": views}, core.tensors())


def write_sheet(path, video, place):
    rows = [
        f"{video},{start},{end},{label},{place(name)}\n"
        for name, events in (("left", sway.EVENTS), ("right", cages.RIGHT_EVENTS))
        for start, end, label in events
    ]
    path.write_text("path,start,end,label,region,crop\n" + "".join(rows))


def test_one_video_teaches_two_cages_which_the_model_then_watches(command, refusal, tmp_path):
    sway.write(tmp_path / "a.mp4", DAY)
    sway.write(tmp_path / "b.mp4", cages.with_noise(cages.recording(60), cages.CLOCK, 0))
    write_sheet(tmp_path / "a.csv", "a.mp4", lambda name: f"{name},")
    view = [*cages.FLAGS, "--ignore", "0,90,60,30"]
    command("train", "a.csv", "-o", "m.gbh", *sway.FLAGS, "--set=words=16", *view)
    about = [line.split() for line in command("info", "m.gbh").out.splitlines()]
    assert ["region", "in", "320x120", "right=160,0,160,120"] in about
    assert ["ignore", "in", "320x120", "0,90,60,30"] in about

    found = gbhlfd.load("m.gbh").detect("b.mp4")
    assert sway.are_the_events(cages.events(found, "left"))
    assert sway.are_the_events(cages.events(found, "right"), cages.RIGHT_EVENTS)
    with pytest.raises(VideoError, match="several regions"):
        gbhlfd.load("m.gbh").predict(["b.mp4"])
    whole = json.loads(command("detect", "m.gbh", "b.mp4", "--whole-picture", "--json").out)
    assert not any(record["region"] for record in whole)

    write_sheet(tmp_path / "b.csv", "b.mp4", lambda name: f"{name},")
    figures = json.loads(command("evaluate", "b.csv", "--model", "m.gbh", "--json").out)
    assert {each["event_recall"] for each in figures["per_class"].values()} == {1}
    write_sheet(tmp_path / "b.csv", "b.mp4", lambda name: ",")
    assert "which region" in refusal("evaluate", "b.csv", "--model", "m.gbh")
