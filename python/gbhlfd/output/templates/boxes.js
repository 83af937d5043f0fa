// Outlines places in a playing video. Each has a `box` in the video's own pixels, and may have a
// `colour`. The drawing fits itself to the player as the picture does.
function drawBoxes(player, drawing, places) {
  drawing.setAttribute("viewBox", `0 0 ${player.videoWidth} ${player.videoHeight}`);
  const rectangles = places.map(({ box, colour }) => {
    const rectangle = document.createElementNS(drawing.namespaceURI, "rect");
    for (const [index, key] of ["x", "y", "width", "height"].entries()) {
      rectangle.setAttribute(key, box[index]);
    }
    rectangle.style.stroke = colour ?? "";
    return rectangle;
  });
  drawing.replaceChildren(...(player.videoWidth ? rectangles : []));
}
