"""How quickly the page refines, and how long `crystallize` takes beside `screen`.

python -m benchmarks.planning_speed
"""

import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from benchmarks.harness import print_table

MEASURED = Path(__file__).parent.parent / "examples" / "paracetamol.csv"
SOLVUS = (sys.executable, "-m", "solvus")
COLD_RUNS, REFINEMENTS = 3, 11
# Milliseconds from pasting a row until the new ranking is drawn, and those of the request alone.
_PASTE = """async (text) => {
  const clipboardData = new DataTransfer(), start = performance.now();
  clipboardData.setData("text/plain", text);
  await new Promise((done) => {
    const result = document.querySelector("#ranking .result");
    new MutationObserver(done).observe(result, { childList: true });
    const cell = document.querySelectorAll(".sheet [name=solvent]")[4];
    cell.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
  });
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const requests = performance.getEntriesByType("resource").filter((x) => /screen/.test(x.name));
  return [performance.now() - start, requests.at(-1).duration];
}"""


def cold_seconds(command: str) -> float:
    start = time.perf_counter()
    arguments = (command, "CC(=O)Nc1ccc(O)cc1", "--measured", MEASURED)
    subprocess.run([*SOLVUS, *arguments], capture_output=True, check=True)
    return time.perf_counter() - start


def refinement_milliseconds(address: str) -> list[float]:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(address)
        page.get_by_role("button", name="paracetamol").click()
        page.wait_for_selector("#ranking table")
        page.set_input_files("#measured-file", MEASURED)
        page.wait_for_selector(".badge.measured")
        times = []
        for run in range(REFINEMENTS):
            page.wait_for_timeout(700)  # until the bars have stopped moving
            times.append(page.evaluate(_PASTE, f"acetone\t25\t{90 + run}\tg/kg"))
    return [median(each) for each in zip(*times, strict=True)]


def main() -> None:
    runs = [(cold_seconds("screen"), cold_seconds("crystallize")) for _ in range(COLD_RUNS)]
    screen, crystallize = map(median, zip(*runs, strict=True))
    serve = [*SOLVUS, "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
        try:
            drawn, answered = refinement_milliseconds(server.stdout.readline().split()[3])
        finally:
            server.terminate()
    seconds = {
        "Cold `screen`": screen,
        "Cold `crystallize`, all solvents and pairs": crystallize,
        "A refinement in the page, answered": answered / 1000,
        "The same, from the paste until it is drawn": drawn / 1000,
    }
    rows = [[name, f"{each:.3f}", f"{each / screen:.2f}"] for name, each in seconds.items()]
    print_table("Speed, as medians", ["", "Seconds", "Times a cold screen"], rows)


if __name__ == "__main__":
    main()
