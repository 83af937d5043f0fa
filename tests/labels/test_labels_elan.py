import math

import pytest

from gbhlfd.errors import DatasetError, GbhlfdWarning
from gbhlfd.labels import read_datasets
from labels.files import intervals, samples_of, touch, write

MEDIA = '<MEDIA_DESCRIPTOR MEDIA_URL="file:///C:/lab/day%201.mp4" MIME_TYPE="video/mp4"/>'
SLOTS = (
    '<TIME_SLOT TIME_SLOT_ID="t1" TIME_VALUE="1000"/><TIME_SLOT TIME_SLOT_ID="loose"/>'
    '<TIME_SLOT TIME_SLOT_ID="t4" TIME_VALUE="4000"/>'
)


def note(kind, name, value, links):
    text = f"<ANNOTATION_VALUE>{value}</ANNOTATION_VALUE>"
    return f'<ANNOTATION><{kind} ANNOTATION_ID="{name}" {links}>{text}</{kind}></ANNOTATION>'


def aligned(name, value, first="t1", last="t4"):
    links = f'TIME_SLOT_REF1="{first}" TIME_SLOT_REF2="{last}"'
    return note("ALIGNABLE_ANNOTATION", name, value, links)


def referring(name, value, parent, after=None):
    links = f'ANNOTATION_REF="{parent}"' + (f' PREVIOUS_ANNOTATION="{after}"' if after else "")
    return note("REF_ANNOTATION", name, value, links)


def document(*tiers, media=MEDIA):
    body = "".join(f'<TIER TIER_ID="tier {n}">{tier}</TIER>' for n, tier in enumerate(tiers))
    return (
        f'<ANNOTATION_DOCUMENT><HEADER TIME_UNITS="milliseconds">{media}</HEADER>'
        f"<TIME_ORDER>{SLOTS}</TIME_ORDER>{body}</ANNOTATION_DOCUMENT>"
    )


@pytest.fixture
def eaf(tmp_path):
    touch(tmp_path, "day 1.mp4")
    return lambda text: write(tmp_path / "day 1.eaf", text)


def test_the_origin_of_the_video_is_added(eaf):
    media = (
        '<MEDIA_DESCRIPTOR MEDIA_URL="file:///a.wav" MIME_TYPE="audio/x-wav" TIME_ORIGIN="9"/>'
        '<MEDIA_DESCRIPTOR MEDIA_URL="file:///old.mp4" RELATIVE_MEDIA_URL="./day 1.mp4" '
        'MIME_TYPE="unknown" TIME_ORIGIN="250"/>'
    )
    path = eaf(document(aligned("a", " cut &amp; peel\n"), media=media))
    assert intervals(path) == [("day 1.mp4", "cut & peel", 1.25, 4.25)]


@pytest.mark.filterwarnings("error")
def test_dependent_tiers(eaf):
    tiers = [
        referring("e", "fast", "c"),
        aligned("a", ""),
        referring("c", "pour", "a", after="b") + referring("b", "lift", "a"),
        aligned("f", "sit", "t1", "loose") + aligned("g", "stand", "loose", "t4"),
    ]
    assert sorted(row[1:] for row in intervals(eaf(document(*tiers)))) == [
        ("fast", 2.5, 4),
        ("lift", 1, 2.5),
        ("pour", 2.5, 4),
        ("sit", 1, 2.5),
        ("stand", 2.5, 4),
    ]


def test_empty_annotations_are_counted(eaf):
    with pytest.warns(GbhlfdWarning, match="left out 1 annotations"):
        assert len(intervals(eaf(document(aligned("a", "sit"), aligned("b", ""))))) == 1


@pytest.mark.parametrize("pattern", ["{}", "{0}/{0}"])
def test_a_folder_of_files_that_link_no_video(tmp_path, pattern):
    for name in "ab":
        touch(tmp_path, pattern.format(name) + ".mov")
        write(tmp_path / f"{pattern.format(name)}.eaf", document(aligned("a", name), media=""))
    assert intervals(tmp_path) == [("a.mov", "a", 1, 4), ("b.mov", "b", 1, 4)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('<!DOCTYPE d [<!ENTITY x "sit">]>' + document(aligned("a", "&x;")), "XML entities"),
        (document(aligned("a", "sit"))[:-9], "not valid XML"),
        ("<html/>", "not an ELAN annotation document"),
        (document().replace("milliseconds", "PAL-frames"), "'PAL-frames'"),
        (document(referring("a", "sit", "a")), "tier 'tier 0', annotation a: it is not tied"),
        (document(media=MEDIA.replace("file://", "rtsp://host")), "not a local path"),
    ],
)
def test_mistakes_are_named(eaf, text, message):
    with pytest.raises(DatasetError, match=message):
        read_datasets(eaf(text))


def test_choosing_tiers(eaf):
    path = eaf(document(aligned("a", "sit"), referring("b", "slowly", "a"), ""))
    assert intervals(path, tiers=["tier 1"]) == [("day 1.mp4", "slowly", 1, 4)]
    assert intervals(path, tiers=["tier 0"], tier_as_label=True) == [("day 1.mp4", "tier 0", 1, 4)]
    assert intervals(path, tiers="tier 2") == [("day 1.mp4", "background", 0, math.inf)]
    with pytest.raises(DatasetError, match="no tier 'arms', only 'tier 0', 'tier 1', 'tier 2'"):
        read_datasets(path, tiers=["arms"])
    with pytest.raises(DatasetError, match="only ELAN files and per-frame tables have tiers"):
        read_datasets(write(path.with_suffix(".csv"), "path,label\nday 1.mp4,x"), tiers=["arms"])


@pytest.mark.parametrize("name", ["Comments", "coder_notes", "AnnaTranscription", "ft@Anna"])
def test_a_tier_of_comments_holds_no_labels(eaf, name):
    def with_comments(value):
        return eaf(document(aligned("a", value), aligned("b", "unsure")).replace("tier 1", name))

    for value, label in (("sit", "sit"), ("", "tier 0")):
        with pytest.warns(GbhlfdWarning, match=f"took '{name}' for comments"):
            assert [row[1] for row in intervals(with_comments(value))] == [label]
    assert [row[1] for row in intervals(with_comments("sit"), tiers=[name])] == ["unsure"]


def test_a_behaviour_may_have_the_name_of_a_tier_of_comments(eaf):
    for value in ("", "takes notes"):
        text = document(aligned("a", value and "sit"), aligned("b", value))
        assert intervals(eaf(text.replace("tier 1", "takes notes")))[1][1] == "takes notes"


def test_sentences_beside_labels_are_refused_unless_they_come_from_a_list(eaf):
    sentence = aligned("b", "hard to see from here")
    text = document(aligned("a", "sit"), sentence)
    with pytest.raises(DatasetError, match="'tier 1' holds sentences"):
        read_datasets(eaf(text))
    assert len(intervals(eaf(document(sentence)))) == 1
    kind = '<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="k" CONTROLLED_VOCABULARY_REF="v"/></ANNOTATION_D'
    listed = text.replace('"tier 1"', '"tier 1" LINGUISTIC_TYPE_REF="k"')
    assert len(intervals(eaf(listed.replace("</ANNOTATION_D", kind)))) == 2


def test_two_coders_are_refused_in_one_file_or_in_two(eaf):
    first, second = (
        aligned("a", "sit"),
        aligned("b", "sit", "t1", "loose") + aligned("c", "go", "loose"),
    )
    text = document(first, second).replace('"tier 1"', '"tier 1" ANNOTATOR="Bo"')
    with pytest.raises(DatasetError, match="both score 'sit'"):
        read_datasets(eaf(text))
    assert len(intervals(eaf(text), tiers=["tier 1"])) == 2
    path = eaf(document(first))
    write(path.with_name("again.eaf"), document(second))
    with pytest.raises(DatasetError, match=r"again\.eaf and day 1\.eaf both score 'sit'"):
        read_datasets(path.parent)


def test_tiers_without_any_values_are_the_labels(eaf):
    assert [row[1] for row in intervals(eaf(document(aligned("a", ""), aligned("b", ""))))] == [
        "tier 0",
        "tier 1",
    ]


@pytest.mark.parametrize("attribute", ["", 'ANNOTATION_ID="a"'])
def test_missing_and_repeated_ids(eaf, attribute):
    text = document(aligned("a", "sit", "t1", "loose") + aligned("a", "stand", "loose", "t4"))
    path = eaf(text.replace('ANNOTATION_ID="a"', attribute))
    assert [row[1:] for row in intervals(path)] == [("sit", 1, 2.5), ("stand", 2.5, 4)]


def test_participants_are_groups(tmp_path):
    for name in "ab":
        touch(tmp_path, f"{name}.mov")
        text = document(aligned("a", "sit"), media="")
        write(tmp_path / f"{name}.eaf", text.replace("<TIER ", f'<TIER PARTICIPANT="p{name}" '))
    assert [sample.group for sample in samples_of(tmp_path)] == ["pa", "pb"]
