async (mostSteps, overflowing) => {
  const [player, range] = ["[data-player]", ".scrubber input"].map((part) => document.querySelector(part));
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const boxOf = (part) => part.getBoundingClientRect();
  const share = (a, b, from, to) => Math.max(Math.min(a[to], b[to]) - Math.max(a[from], b[from]), 0);
  const covered = (a, b) => (share(a, b, "left", "right") * share(a, b, "top", "bottom")) / (a.width * a.height);
  const colliding = (parts) => {
    const boxes = parts.map(boxOf);
    return parts.filter((_, i) => boxes.slice(0, i).some((other) => covered(boxes[i], other) > 0.3));
  };
  const phone = innerWidth < 600; // There the panels follow one another down the page, and may come and go.
  const fixed = () => JSON.stringify(all(phone ? ".told, .column:first-child > :first-child" : ".told, .controls, .side, .column").map(boxOf));
  const frame = () => new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));

  // The sidebar slides, and plots refit, after a change of screen.
  await document.fonts.ready;
  for (let width, still = 0; still < 4; still = width === player.clientWidth ? still + 1 : 0) {
    width = player.clientWidth;
    await frame();
  }
  const [faults, layout, steps] = [new Map(), fixed(), +player.dataset.steps];
  const count = Math.min(steps, mostSteps);
  for (let sample = 0; sample < count; sample++) {
    const step = 1 + Math.round((sample * (steps - 1)) / Math.max(count - 1, 1));
    range.value = step;
    range.dispatchEvent(new Event("input", { bubbles: true }));
    do await frame();
    while (player.dataset.step != step);
    const found = overflowing();
    if (colliding(all(".vertex:not(.hidden) :is(rect, .label)")).length) found.push("nodes overlap");
    for (const layer of all(".marks")) {
      const view = boxOf(layer);
      const labels = all(":scope > div > span", layer).filter((label) => covered(boxOf(label), view) > 0);
      found.push(...colliding(labels).map((label) => `label ${label.textContent} overlaps another`));
      found.push(...labels.filter((label) => covered(boxOf(label), view) < 0.7).map((label) => `label ${label.textContent} is clipped`));
    }
    for (const graph of all("svg.graph")) {
      if (!phone && graph.getScreenCTM().a < 0.6) found.push("a graph's text is under 8 px");
    }
    if (!phone && all("[style*=zoom]", player).some((part) => part.style.zoom && part.style.zoom < 0.8)) found.push("something fits only when set small");
    if (all(".controls button").map(boxOf).some((box) => box.right > innerWidth || box.bottom > innerHeight)) {
      found.push("a control is out of view");
    }
    if (fixed() !== layout) found.push("the layout jumped");
    for (const fault of found) faults.set(fault, [...(faults.get(fault) ?? []), step]);
  }
  return [...faults].map(([fault, steps]) => `${fault} @${steps}`);
}
