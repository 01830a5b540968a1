// A button that saves an SVG as a PNG, sharp enough for print.
export default function ({ data, parentElement }) {
  const button = parentElement.querySelector(".png") ?? add(parentElement, "button", { className: "png" });
  button.textContent = data.label;
  button.onclick = async () => {
    const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(data.svg)}` });
    await image.decode();
    const canvas = Object.assign(document.createElement("canvas"), { width: 3 * image.width, height: 3 * image.height });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    Object.assign(document.createElement("a"), { href: canvas.toDataURL("image/png"), download: data.name }).click();
  };
}
