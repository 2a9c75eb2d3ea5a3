// Measures the page as it is rendered. Each list of faults should be empty.
(() => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const box = element => element.getBoundingClientRect();
  const luminance = colour => {
    const [r, g, b] = colour.match(/[\d.]+/g).map(v => ((v / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b;
  };
  const backdrop = element => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? backdrop(element.parentElement) : luminance(colour);
  };
  const lettered = all("body *:not(title)").filter(e => [...e.childNodes].some(n => n.nodeType === 3 && n.data.trim()));
  const contrast = element => {
    const style = getComputedStyle(element);
    const ink = luminance(element instanceof SVGElement ? style.fill : style.color), paper = backdrop(element);
    return (Math.max(ink, paper) + 0.05) / (Math.min(ink, paper) + 0.05);
  };

  const collisions = [], slack = 4; // a line's box is taller than its letters
  for (const plot of all(".plot")) {
    const labels = all("text, .end", plot);
    labels.forEach((one, i) => labels.slice(0, i).forEach(other => {
      const a = box(one), b = box(other);
      if (a.left < b.right && b.left < a.right && a.top + slack < b.bottom && b.top + slack < a.bottom) {
        collisions.push(`${one.textContent} on ${other.textContent}`);
      }
    }));
  }

  // Without a font that has them, all Chinese characters are drawn as the same box.
  const glyph = character => {
    const canvas = document.createElement("canvas"), pen = canvas.getContext("2d");
    pen.font = getComputedStyle(document.body).font;
    pen.fillText(character, 10, 30);
    return canvas.toDataURL();
  };

  const heightAt = (path, share) => path.getPointAtLength(share * path.getTotalLength()).y;
  const lead = all(".named").at(0);
  return {
    Title: document.title,
    Headings: all("h2").map(h => h.textContent),
    Ranking: all("bdi", document.querySelector("table")).map(name => name.textContent),
    Factors: all("section")[3].innerText,
    Injected: all("script, img, iframe, link, a, i").map(e => e.outerHTML),
    Dots: all(".plot circle").length,
    LeadFalls: all(".line", lead).map(path => heightAt(path, 1) - heightAt(path, 0)).reverse(),
    Dashed: getComputedStyle(lead.querySelector(".line.ink2")).strokeDasharray !== "none",
    Dark: backdrop(document.body) < 0.5,
    Chinese: glyph("沪") !== glyph("深"),
    Collisions: collisions,
    Faint: lettered.filter(e => contrast(e) < 4.5).map(e => e.textContent),
    Tiny: lettered.filter(e => parseFloat(getComputedStyle(e).fontSize) < 8.5).map(e => e.textContent),
    Cut: lettered.filter(e => box(e).left < 0 || box(e).right > innerWidth + 1).map(e => e.textContent),
  };
})()
