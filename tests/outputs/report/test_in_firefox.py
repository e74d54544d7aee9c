"""What browsers do differently: restoring controls, scrolling to focus, layout and printing."""

import base64
import socket

import pytest

from tests.outputs.report.pages import CUT_OFF, IS_SEEN, VIEW, crowded, printed_pages, several_models, two_crowded
from tests.support.helpers import library, write

OFFLINE = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}
TAB, ENTER = "\ue004", "\ue007"  # WebDriver's codes


@pytest.fixture(scope="module")
def firefox(program, tmp_path_factory):
    path, driver = program("firefox-esr", "firefox"), library("marionette_driver.marionette")
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    folder = tmp_path_factory.mktemp("firefox")
    own = driver.Marionette(bin=path, port=port, headless=True, prefs=OFFLINE, gecko_log=str(folder), workspace=folder)
    own.start_session()
    yield own
    own.quit()
    own.cleanup()


@pytest.fixture
def report(firefox, report_file):
    def open_file(write_benchmark, width=1280):
        firefox.set_window_rect(width=width, height=760)
        firefox.navigate("about:blank")
        firefox.navigate(report_file(write_benchmark).as_uri())
        return firefox

    return open_file


def find(page, selector):
    return page.find_element("css selector", selector)


def evaluate(page, function, *arguments):
    return page.execute_script(f"return ({function})(...arguments)", arguments)


def test_controls_and_data_agree_after_back_and_a_reload(report):
    page = report(several_models)
    usual = evaluate(page, VIEW)
    for select in ("#class-model", "#epoch-score", "#video-versus"):
        find(page, f"{select} option:nth-child(2)").click()
    for control in ("#leaderboard th a", "#leaderboard th a", "#splits summary"):
        find(page, control).click()
    find(page, "#video-search").send_keys("3")
    find(page, "#video-table tbody a").click()
    chosen = evaluate(page, VIEW)
    assert all(chosen[part] != usual[part] for part in usual)
    page.navigate(write("away.html", "<p>Away</p>").resolve().as_uri())
    page.go_back()
    assert evaluate(page, VIEW) == chosen
    page.refresh()
    assert evaluate(page, VIEW) == chosen
    find(page, ".marks .wrong").click()
    assert "It should be boil." in find(page, "#readout").text
    page.go_back()
    assert page.get_active_element().text == "v3"
    assert evaluate(page, IS_SEEN, page.get_active_element())


@pytest.mark.parametrize("width", [500, 1280])  # Firefox has no narrower window
def test_nothing_is_cut_off_or_covered(report, width):
    page = report(crowded, width)
    for summary in page.find_elements("css selector", "summary"):
        summary.click()
    find(page, "#video-table tbody tr:last-child a").send_keys(ENTER)
    for bar in page.find_elements("css selector", ".bar"):
        page.actions.sequence("key", "keyboard").key_down(TAB).key_up(TAB).perform()
        assert page.get_active_element() == bar
        assert evaluate(page, IS_SEEN, bar)
        assert evaluate(page, IS_SEEN, find(page, "#readout"))
    assert evaluate(page, CUT_OFF) == []


def test_paper_has_every_interval(report, program):
    page = report(two_crowded)
    cells = evaluate(page, "() => [...document.querySelectorAll('#differences td')].map((cell) => cell.textContent)")
    paper = page._send_message("WebDriver:Print", {"page": {"width": 21, "height": 29.7}}, key="value")
    write("paper.pdf", base64.b64decode(paper))
    printed = "".join(printed_pages(program, "paper.pdf"))
    intervals = [cell for cell in cells if " to " in cell]
    assert len(intervals) == 10
    assert [interval for interval in intervals if interval not in printed] == []
