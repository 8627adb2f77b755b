// The front end of `ChartView`. `vegaEmbed` is defined by the bundle that vl-convert builds.
const SELECTION_NAME = "pick";
const ERROR_CLASS = "rnaqc-chart-error";

function render({ model, el }) {
  let embedResult;
  // Updates run one at a time. Each clears all dirty flags, so queued updates coalesce.
  let updateQueue = Promise.resolve();
  const dirtyTraits = new Set();

  async function embedChart() {
    embedResult?.finalize();
    embedResult = undefined;
    el.classList.remove(ERROR_CLASS);
    const spec = JSON.parse(model.get("spec"));
    if (!spec) return el.replaceChildren();
    embedResult = await vegaEmbed(el, spec, { mode: "vega-lite", renderer: "svg", actions: false });
    if (spec.params?.some(({ name }) => name === SELECTION_NAME)) {
      embedResult.view.addSignalListener(SELECTION_NAME, (_, { vlPoint, _vgsid_, ...fields }) => {
        model.set("selection", fields);
        model.save_changes();
      });
    }
  }

  async function applyValues({ view }) {
    const { params, datasets } = JSON.parse(model.get("live_values"));
    for (const [name, value] of Object.entries(params)) view.signal(name, value);
    for (const [name, rows] of Object.entries(datasets)) view.data(name, rows);
    // New data can have wider labels, so the margins are recomputed.
    await view.resize().runAsync();
  }

  async function updateChart() {
    if (!dirtyTraits.size) return;
    const hasNewSpec = dirtyTraits.has("spec");
    dirtyTraits.clear();
    if (hasNewSpec) await embedChart();
    if (embedResult) await applyValues(embedResult);
  }

  function scheduleUpdate(traitName) {
    dirtyTraits.add(traitName);
    updateQueue = updateQueue.then(updateChart).catch((error) => {
      el.textContent = `The chart cannot be drawn: ${error.message}`;
      el.classList.add(ERROR_CLASS);
    });
  }

  el.classList.add("rnaqc-chart");
  el.style.overflowX = "auto";
  model.on("change:spec", () => scheduleUpdate("spec"));
  model.on("change:live_values", () => scheduleUpdate("live_values"));
  model.on("msg:custom", ({ download }, buffers) => downloadFile(download, buffers));
  scheduleUpdate("spec");
  return () => embedResult?.finalize();
}

function downloadFile(fileName, buffers) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(buffers));
  link.download = fileName;
  link.click();
  URL.revokeObjectURL(link.href);
}

export default { render };
