const WIDTH = 30;

/** Gives a function to tell how far the work is. A terminal gets one line that fills, and a log one for each tenth. */
export function progressBar(label: string, total: number): (done: number) => void {
  const { isTTY } = process.stderr;
  let shown = -1;
  return (done) => {
    const percent = Math.min(100, Math.floor((100 * done) / total));
    const step = isTTY ? percent : Math.floor(percent / 10);
    if (step === shown) return;
    shown = step;
    const line = `${label} [${"#".repeat((WIDTH * percent) / 100).padEnd(WIDTH)}] ${percent}%`;
    process.stderr.write(isTTY ? `\r${line}${percent === 100 ? "\n" : ""}` : `${line}\n`);
  };
}
