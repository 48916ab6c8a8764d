import pytest

# Labels that overlap another, or reach beyond their picture, by more than their boxes' slack.
LABEL_FAULTS = """(svg) => {
  const frame = svg.getBoundingClientRect(), faults = [];
  const labels = [...svg.querySelectorAll("text")]
    .filter((text) => text.textContent.trim() && text.getAttribute("opacity") !== "0")
    .map((text) => [text.textContent, text.getBoundingClientRect()]);
  labels.forEach(([text, a], index) => {
    if (a.left < frame.left - 1 || a.right > frame.right + 1 || a.top < frame.top - 1
      || a.bottom > frame.bottom + 1 || text.endsWith("…")) faults.push(`clipped: ${text}`);
    for (const [other, b] of labels.slice(0, index)) {
      const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      if (across > 1.5 && down > 1.5) faults.push(`overlap: ${text} / ${other}`);
    }
  });
  return faults;
}"""


class Reader:
    """A browser tab that keeps every complaint, and every request for something not on disk."""

    def __init__(self, tab):
        self.tab, self.faults = tab, []
        tab.on("console", lambda message: self.faults.append(message.text))
        tab.on("pageerror", lambda error: self.faults.append(str(error)))
        tab.on("requestfailed", lambda request: self.faults.append(request.url))
        tab.route("http*://**", lambda route: route.abort())

    def read(self, path):
        """Open a page, unfold it and wait for each figure. Return the figures' names."""
        self.tab.goto(path.as_uri())
        names = []
        for figure in self.tab.locator("details.figure").all():
            figure.evaluate("figure => { figure.open = true; figure.scrollIntoView(); }")
            figure.locator(".chart[data-drawn] :is(svg, canvas)").wait_for()
            names.append(figure.get_attribute("id"))
        return names

    def settled(self, selector):
        """Scroll to a chart, and wait until it is drawn for the present choice."""
        self.tab.locator(selector).evaluate("chart => chart.scrollIntoView()")
        self.tab.wait_for_timeout(200)
        self.tab.locator(f"{selector}[data-drawn]").wait_for()
        return self.tab.locator(selector)

    def label_faults(self, svg):
        self.tab.set_content(svg.read_text(encoding="utf-8"))
        return self.tab.locator("svg").first.evaluate(LABEL_FAULTS)

    def drawn_label_faults(self):
        charts = self.tab.locator(".chart[data-drawn] > svg").all()
        assert charts
        return [fault for chart in charts for fault in chart.evaluate(LABEL_FAULTS)]


@pytest.fixture
def reader(browser):
    with browser.new_context(viewport={"width": 1400, "height": 1000}) as context:
        yield Reader(context.new_page())
