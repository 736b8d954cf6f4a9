/** Saves what a download route answered, under the name that the server gave it. */
export async function saveDownload(response: Response): Promise<void> {
  const disposition = response.headers.get("content-disposition") ?? "";
  const link = document.createElement("a");
  link.download = /filename="?([^";]+)/.exec(disposition)?.[1] ?? "download";
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
