"""The explorer in a real browser: frames a second, and how soon a pause takes effect."""

import shutil
import subprocess

from harness import CONWAYKIT, golly_patterns, report, wanted
from playwright.sync_api import Browser, sync_playwright

# Counts the screen refreshes in which the generation on show has changed.
FRAMES_A_SECOND = """async (seconds) => {
  const label = document.querySelector("#generation");
  const start = performance.now();
  let [frames, last] = [0, label.textContent];
  while (performance.now() - start < 1000 * seconds) {
    await new Promise(requestAnimationFrame);
    [frames, last] = [frames + (label.textContent !== last), label.textContent];
  }
  return frames / seconds;
}"""
# The time from the click until the page shows that the engine has stopped, and the generation has last changed.
PAUSE_MILLISECONDS = """async () => {
  const [button, label] = [document.querySelector("#play"), document.querySelector("#generation")];
  const shown = () => `${button.ariaLabel} ${label.textContent}`;
  const start = performance.now();
  let [last, changed] = [shown(), start];
  button.click();
  while (performance.now() - changed < 1000 || button.ariaLabel !== "Play") {
    await new Promise(requestAnimationFrame);
    if (shown() !== last) [last, changed] = [shown(), performance.now()];
  }
  return changed - start;
}"""


def measure(browser: Browser, work: str, *arguments: str) -> None:
    with subprocess.Popen(
        [CONWAYKIT, "explore", "--no-open", *arguments], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            page.goto(server.stdout.readline() if server.stdout else "")
            page.wait_for_timeout(1500)
            page.click("#play")
            rate, pauses = page.evaluate(FRAMES_A_SECOND, 5), []
            for speed in ("0", "30"):
                page.locator("#speed").fill(speed)
                page.wait_for_timeout(500)
                pauses.append(page.evaluate(PAUSE_MILLISECONDS))
                page.click("#play")
            page.close()
        finally:
            server.terminate()
    report(f"{work}, playing", f"{rate:.0f} frames a second")
    figures = f"{pauses[0]:.0f} ms, and {pauses[1]:.0f} ms at 2^30 generations a frame"
    report(f"{work}, pause", figures)


if __name__ == "__main__":
    soup = ("random", "--size=4096x4096", "--seed=1")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, words in [
            ("4096² soup on a torus", soup),
            ("4096² soup on the plane", (*soup, "--topology=plane")),
            ("metapixel-galaxy", (str(golly_patterns() / "HashLife/metapixel-galaxy.mc.gz"),)),
        ]:
            if wanted(name):
                measure(chromium, name, *words)
