for (const article of document.querySelectorAll("article:has(nav)")) {
  const header = article.querySelector("header");
  const boxes = [...header.querySelectorAll("input")];
  const marks = [...header.querySelectorAll("nav button")];
  const sections = [...article.querySelectorAll("section")];

  function filter() {
    sections.forEach((section, index) => {
      section.hidden = !boxes[section.dataset.role].checked;
      marks[index].classList.toggle("off", section.hidden);
    });
  }

  function jumpTo(section) {
    boxes[section.dataset.role].checked = true;
    filter();
    // Passages get their true heights only once they are near the screen, so aim a few times.
    (function aim(tries) {
      const covered = getComputedStyle(header).position === "sticky" ? header.offsetHeight : 0;
      scrollBy(0, section.getBoundingClientRect().top - covered - 8);
      if (tries) requestAnimationFrame(() => aim(tries - 1));
    })(4);
  }

  header.addEventListener("change", filter);
  header.addEventListener("click", (event) => {
    const button = event.target.closest("button");
    if (marks.includes(button)) {
      jumpTo(sections[marks.indexOf(button)]);
    } else if (button) {
      boxes.forEach((box) => (box.checked = button.value === "all"));
      filter();
    }
  });

  // A passage's name stays in sight, below the header, for as long as its text does.
  new ResizeObserver(() => {
    article.style.setProperty("--covered", `${header.offsetHeight + 8}px`);
  }).observe(header);

  let here;
  addEventListener("scroll", () => {
    const below = Math.max(header.getBoundingClientRect().bottom, 0) + 24;
    const section = document.elementFromPoint(innerWidth / 2, below)?.closest("section");
    if (sections.includes(section)) {
      here?.classList.remove("here");
      here = marks[sections.indexOf(section)];
      here.classList.add("here");
    }
  }, { passive: true });

  // A browser restores the boxes on reloading.
  addEventListener("pageshow", filter);
}
