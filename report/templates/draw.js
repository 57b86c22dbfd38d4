for (const chart of document.querySelectorAll(".chart")) {
  const spec = JSON.parse(chart.firstElementChild.textContent);
  // `ast` interprets expressions, since the page's policy forbids eval.
  vegaEmbed(chart.lastElementChild, spec, { actions: false, renderer: "svg", ast: true }).catch((error) => {
    chart.textContent = `This chart could not be drawn: ${error.message}`;
    console.error(error);
  });
}
