"""A short journey through the page, a report and the phone's page, in Firefox and in Safari's engine, WebKit."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By

from referee.live import commands
from tests.helpers.command import need, until
from tests.helpers.evening import SimulatedCamera, evening
from tests.helpers.scene import Scene

pytestmark = pytest.mark.slow
# Neither has a camera here, so a canvas that keeps changing stands in for one.
A_CAMERA = """const canvas = Object.assign(document.createElement("canvas"), { width: 640, height: 360 });
const pen = canvas.getContext("2d");
setInterval(() => { pen.fillStyle = `hsl(${performance.now() / 9} 50% 50%)`; pen.fillRect(0, 0, 640, 360); }, 30);
const mediaDevices = { getUserMedia: async () => canvas.captureStream(), enumerateDevices: async () => [] };
Object.defineProperty(navigator, "mediaDevices", { value: mediaDevices });"""


@contextmanager
def firefox():
    need(shutil.which("firefox-esr") and shutil.which("geckodriver"), "install firefox-esr and geckodriver")
    options = webdriver.FirefoxOptions()
    options.binary_location, options.accept_insecure_certs = shutil.which("firefox-esr"), True
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver"))) as driver:
        yield driver


@contextmanager
def webkit():
    need(shutil.which("WebKitWebDriver") and shutil.which("Xvfb"), "install webkit2gtk-driver and xvfb")
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.accept_insecure_certs = True
    options.add_argument("--automation")
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp"], stdout=subprocess.PIPE, text=True) as screen:
        try:
            shown_on = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"), env=shown_on)
            with webdriver.WebKitGTK(options, service) as driver:
                yield driver
        finally:
            screen.terminate()


@pytest.mark.parametrize("launch", [firefox, webkit])
def test_a_foul_is_shown_and_a_clip_plays(launch, networks, reviewed_copy):
    scene = Scene()
    camera = SimulatedCamera(scene.run(scene.blue.play(1, 0)).wait(2).sightings())
    with evening(camera, networks, reviewed_copy.parent / "evening") as (_, address), launch() as driver:
        shutil.copytree(reviewed_copy, reviewed_copy.parent / "evening" / "reviewed")

        def shows(name, words):
            return until(lambda: words in driver.find_element(By.ID, name).text)

        driver.get(address)
        shows("ahead", "Blue v Red")
        camera.run_to()
        shows("going-back", "Blue's 9♠")
        driver.find_element(By.ID, "overrule").click()
        shows("overrule", "Undo")

        driver.get(f"{address}matches/reviewed/report.html")
        until(lambda: driver.find_elements(By.CSS_SELECTOR, "article .acts"))
        driver.execute_script(
            "window.clip = document.querySelector('article video'); clip.scrollIntoView(); clip.play()"
        )
        until(lambda: driver.execute_script("return clip.currentTime") > 0.2)


NO_CANVAS_CAMERA = pytest.mark.xfail(strict=True, reason="WebKitGTK never starts a video that is fed from a canvas")


@pytest.mark.parametrize("launch", [firefox, pytest.param(webkit, marks=NO_CANVAS_CAMERA)])
def test_a_phone_films(launch, networks, tmp_path):
    with evening(SimulatedCamera(Scene().sightings()), networks, tmp_path) as (session, _), launch() as driver:
        session.link.ask(commands.UsePhone())
        driver.get(session.cameras.phone.address)
        driver.execute_script(A_CAMERA)
        driver.find_element(By.ID, "start").click()
        until(lambda: session.cameras.phone.camera.has_delivered, 20)
        driver.find_element(By.ID, "pause").click()
        until(lambda: "Paused" in driver.find_element(By.ID, "state").text)
