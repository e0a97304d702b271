"""A report in headless Chromium, with the network switched off."""

import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

QUIET = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"
)


class Browser:
    def __init__(self, downloads):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in [
            "--headless",
            "--window-size=1400,1000",
            "--disable-sync",
            "--disable-dev-shm-usage",
            *QUIET.split(),
        ]:
            options.add_argument(flag)
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        self.downloads = downloads
        self.driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        self.driver.set_network_conditions(offline=True, latency=0, throughput=0)
        self.driver.execute_cdp_cmd(
            "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(downloads)}
        )

    def open(self, page, scheme="light", media="screen"):
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": media, "features": features})
        self.driver.get(page.as_uri())
        self.settle()

    def wait(self, condition):
        return WebDriverWait(self.driver, 40, poll_frequency=0.05).until(lambda _: condition())

    def settle(self):
        """Waits for every figure, and fails on anything that the page logs or fetches."""

        def is_drawn():
            assert self.driver.get_log("browser") == []
            return not self.all(".chart:not([data-drawn])")

        self.wait(is_drawn)
        assert is_drawn()
        assert (
            self.evaluate(
                "performance.getEntriesByType('resource').filter(e => !/^(data|blob):/.test(e.name))"
            )
            == []
        )

    def evaluate(self, expression, *arguments):
        return self.driver.execute_script(f"return {expression}", *arguments)

    def all(self, selector, within=None):
        return (within or self.driver).find_elements(By.CSS_SELECTOR, selector)

    def texts(self, selector, within=None):
        return self.evaluate(
            "[...(arguments[1] ?? document).querySelectorAll(arguments[0])].map(e => e.textContent)",
            selector,
            within,
        )

    def figure(self, title):
        return self.all("figure")[self.texts("figure h3").index(title)]

    def traces(self, title):
        return self.evaluate("arguments[0].querySelector('.chart').data", self.figure(title))

    def choose(self, select, index):
        Select(select).select_by_index(index)
        self.settle()

    def save(self, title):
        self.all("button", self.figure(title))[0].click()
        file = self.downloads / f"{title.lower().replace(' ', '-')}.svg"
        self.wait(lambda: file.exists() and file.read_bytes().endswith(b"</svg>"))
        return file
