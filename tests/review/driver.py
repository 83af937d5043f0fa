"""Using the review page as a person does: by its keys, and with the mouse on its timeline."""

import csv

import numpy as np


def rows_of(sheet):
    with sheet.open(encoding="utf-8", newline="") as file:
        return [(r["label"], float(r["start"]), float(r["end"])) for r in csv.DictReader(file)]


class Driver:
    def __init__(self, page, address, sheet):
        self.page, self._sheet = page, sheet
        page.goto(address)
        page.wait_for_selector("#saving[data-state=saved]")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def saved(self):
        """The sheet's rows, as soon as the page says that they are saved."""
        self.page.wait_for_selector("#saving[data-state=saved]")
        return rows_of(self._sheet)

    def add_behaviour(self, name):
        count = self.page.locator("#behaviours li").count()
        self.page.fill("#new-behaviour input", name)
        self.press("Enter")
        self.page.locator("#behaviours li").nth(count).wait_for()

    def point(self, seconds, name=None, kind="label"):
        """Where a moment is in a behaviour's row, or else on the ruler."""
        return self.page.evaluate(
            """async ([seconds, name, kind]) => {
                await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)));
                const { rows, xOf } = await import("./viewport.js");
                const row = rows().find(row => row.name === name && row.kind === kind);
                const { left, top } = timeline.getBoundingClientRect();
                return [left + xOf(seconds), top + (row ? row.top : 0) + 12];
            }""",
            [seconds, name, kind],
        )

    def click(self, *where):
        self.page.mouse.click(*self.point(*where))

    def drag(self, start, end, *row):
        self.drag_between(self.point(start, *row), self.point(end, *row))

    def drag_between(self, first, last):
        mouse = self.page.mouse
        mouse.move(*first)
        mouse.down()
        mouse.move(*last, steps=2)
        mouse.up()

    def wait_for_clock(self, text):
        self.page.wait_for_selector(f"#clock:text-is('{text}')")

    def picture(self):
        """What the player shows, once it has got there."""
        self.page.wait_for_function("() => player.readyState >= 2 && !player.seeking")
        width, pixels = self.page.evaluate("""() => {
            const size = [player.videoWidth, player.videoHeight];
            const pen = new OffscreenCanvas(...size).getContext("2d");
            pen.drawImage(player, 0, 0);
            return [size[0], pen.getImageData(0, 0, ...size).data.join()];
        }""")
        return np.array(pixels.split(","), np.uint8).reshape(-1, width, 4)[..., :3]
