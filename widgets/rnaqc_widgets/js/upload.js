// The front end of `_UploadButton`. Jupyter servers silently drop messages over 10 MB, so files
// are sent in chunks.
const CHUNK_BYTES = 4 * 2 ** 20;

function render({ model, el }) {
  const input = Object.assign(document.createElement("input"), {
    type: "file",
    multiple: model.get("multiple"),
    hidden: true,
  });
  const button = Object.assign(document.createElement("button"), {
    className: "jupyter-button widget-button",
    textContent: "Upload",
    onclick: () => input.click(),
  });
  button.style.width = "90px";
  let resolveReply;
  model.on("msg:custom", ({ ok }) => resolveReply?.(ok));
  // Resolves to whether the kernel accepted the message.
  const sendMessage = (message, buffers) =>
    new Promise((resolve) => {
      resolveReply = resolve;
      model.send(message, undefined, buffers);
    });

  async function uploadFiles(files) {
    const totalBytes = files.reduce((sum, file) => sum + file.size, 0);
    let sentBytes = 0;
    const fileNames = files.map((file) => file.name);
    if (!(await sendMessage({ start: fileNames, total: totalBytes }))) return;
    for (const [index, file] of files.entries()) {
      for (let offset = 0; offset < file.size; offset += CHUNK_BYTES) {
        const chunk = await file.slice(offset, offset + CHUNK_BYTES).arrayBuffer();
        sentBytes += chunk.byteLength;
        if (!(await sendMessage({ index }, [chunk]))) return;
        button.textContent = `${Math.round((100 * sentBytes) / totalBytes)}%`;
      }
    }
    await sendMessage({ end: true });
  }

  input.onchange = async () => {
    button.disabled = true;
    try {
      if (input.files.length) await uploadFiles([...input.files]);
    } finally {
      input.value = "";
      Object.assign(button, { disabled: false, textContent: "Upload" });
    }
  };
  el.append(button, input);
}

export default { render };
