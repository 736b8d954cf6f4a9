const LARGEST_MIB = 200;
const chooser = document.querySelector("input");
const answer = document.querySelector("output");

async function check(file) {
  if (file.size > LARGEST_MIB * 2 ** 20) throw new Error(`It is larger than ${LARGEST_MIB} MiB.`);
  if (!isSecureContext) throw new Error("A browser can do so only at an https address.");
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", await file.arrayBuffer()));
  const sha256 = Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
  const response = await fetch(`verify/${sha256}/answer`);
  if (!response.ok) throw new Error("Try again in a minute.");
  return response.text();
}

chooser.addEventListener("change", async () => {
  const [file] = chooser.files;
  // Each file has its own element, so a slow answer never stands for a later file.
  const place = document.createElement("div");
  answer.replaceChildren(place);
  if (!file) return;
  place.textContent = "Checking…";
  try {
    place.innerHTML = await check(file);
  } catch (error) {
    place.textContent = `The file could not be checked. ${error.message}`;
  }
});
