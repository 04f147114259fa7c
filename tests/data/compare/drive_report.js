// Appended to an HTML report by compare_report_test.cpp. Uses the page as a reader would, and leaves a line in
// <pre id="checks"> for each thing that it checks. The report is of frames 1 to 4 of 64x48 pixels: 1 and 3 pass, 2 is
// a little wrong, and 4 is very wrong at pixel 50,10.
window.addEventListener("load", async () => {
  const lines = [], byId = id => document.getElementById(id), box = element => element.getBoundingClientRect();
  const check = (name, passed) => lines.push(`${passed ? "ok" : "WRONG"} ${name}`);
  const near = (a, b) => Math.abs(a - b) < 1.5;
  const send = (target, type, x, y, more = {}) => target.dispatchEvent(
      new (type === "wheel" ? WheelEvent : PointerEvent)(type, {bubbles: true, clientX: x, clientY: y, ...more}));
  const drag = (target, x0, y0, x1, y1) => {
    send(target, "pointerdown", x0, y0);
    send(target, "pointermove", x1, y1);
    send(target, "pointerup", x1, y1);
  };
  const pixel = async (image, x, y) => {
    await new Promise(loaded => image.complete ? loaded() : image.onload = loaded);
    const context = new OffscreenCanvas(64, 48).getContext("2d");
    context.drawImage(image, 0, 0);
    return [...context.getImageData(x, y, 1, 1).data].slice(0, 3).join();
  };
  try {
    const stage = byId("stage"), under = byId("under").firstChild, over = byId("over").firstChild;
    const frameOf = element => element.textContent.match(/(\d)\.exr/)[1];
    check("verdict", byId("verdict").textContent === "2 of 4 failed");
    check("worst first", [...document.querySelectorAll("#list span")].map(frameOf).join("") === "4213");
    check("file names are text", byId("name").textContent.startsWith(`<img src=x onerror="a()">\x3c!--]]>&amp;'`));
    check("channel names are text", byId("layer").value === "\x3c/script><b>");
    check("no markup from names", !document.querySelector("b, img[src=x]"));
    check("actual is on top", await pixel(over, 50, 10) === "255,0,0" && await pixel(under, 50, 10) === "0,0,0");
    check("fitted", box(under).height <= box(stage).height && box(under).height > box(stage).height - 48);

    const {left, top, width} = box(stage), fitted = box(under);
    drag(byId("divider"), left + width / 2, top + 50, left + width / 4, top + 50);
    check("the wipe follows a drag", near(box(byId("divider")).left + 12, left + width / 4));
    check("the wipe clips the actual image", getComputedStyle(byId("over")).clipPath.includes("75%"));
    check("wiping does not pan", near(box(under).left, fitted.left));
    drag(stage, left + 9, top + 9, left + 39, top + 19);
    check("a drag pans both", near(box(under).left, fitted.left + 30) && near(box(over).top, fitted.top + 10));
    const corner = box(under);
    send(stage, "wheel", corner.left, corner.top, {deltaY: -120});
    check("the wheel zooms", box(under).width > 1.3 * corner.width && near(box(under).left, corner.left));
    byId("one").click();
    byId("in").click();
    check("zoom buttons", box(over).width === 128 && byId("zoom").textContent === "200%");
    byId("worst").click();
    const marker = box(byId("marker"));
    check("the worst pixel is marked", near(marker.left + marker.width / 2, box(under).left + 50.5 * 16));
    byId("heat").click();
    check("heat map", byId("over").hidden && await pixel(under, 50, 10) === "255,255,204");

    const plot = key => Object.assign(byId("metric"), {value: key}).dispatchEvent(new Event("change"));
    plot("rmse");
    const dots = [...document.querySelectorAll("#plot circle")].map(box);
    check("the plot shows error by frame", dots.length === 4 && dots[3].top < dots[1].top && dots[1].top < dots[0].top);
    send(byId("plot"), "click", dots[1].left, dots[1].top);
    check("a click on the plot selects", frameOf(byId("name")) === "2");
    window.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowRight"}));
    check("arrow keys step", frameOf(byId("name")) === "3" && byId("reason").textContent === "passed");
    for (const option of byId("metric").options) {
      plot(option.value);
      check(`plot of ${option.value}`, !/NaN|Infinity|undefined/.test(byId("plot").innerHTML));
    }
    lines.push("finished");
  } catch (error) {
    lines.push(`WRONG ${error}`);
  }
  document.body.prepend(Object.assign(document.createElement("pre"), {id: "checks", textContent: lines.join("\n")}));
});
