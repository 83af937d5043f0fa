import json
from pathlib import Path

import pytest

from gbhlfd.output.text import terminal_text


@pytest.mark.filterwarnings("default::gbhlfd.errors.GbhlfdWarning")
def test_the_page_draws_ethograms_and_keeps_text_as_text(command, tmp_path, visit, hostile):
    events = [
        {
            "start": 10 * n,
            "end": 10 * n + 10,
            "label": label,
            "path": hostile[1],
            "region": hostile[0],
        }
        for n, label in enumerate(hostile[:4] + hostile[5:])
    ]
    Path("t.json").write_text(json.dumps(events))
    command("summary", "t.json", "--bin", 25, "-o", "out.html")
    page = visit(tmp_path / "out.html")
    visible = [terminal_text(label) for label in sorted(event["label"] for event in events)]
    assert page.locator(".lane .label").all_text_contents() == visible
    assert (
        page.locator(".lane", has_text="=1+1").locator(".marks").get_attribute("d")
        == "M600 0.7H800V9.3H600Z"
    )
    row = page.locator("#behaviours tr", has_text="=1+1").inner_text()
    assert row.split() == ["=1+1", "-", "1", "10.0", "s", "10.0", "s", "30.0", "s"]
    assert "left blank" in page.inner_text("#note")
    assert page.locator("summary h2").all_inner_texts()[2] == "Videos in bins"
