"""The status page, in a real browser."""

import pytest
from playwright.sync_api import expect, sync_playwright

from reconciler.allocation.spans import Spans
from reconciler.service.page.pictures import MOST_CELLS, cells
from tests.drivers.control_plane.world import control_plane
from tests.machines import linode
from tests.reporting import report
from tests.resources import claim, entry, network, network_class, pool
from tests.rigs.programs import program, wait_until

MARKUP = "<img src=x onerror=alert(1)>"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"), args=QUIET)
        page = browser.new_page(viewport={"width": 1100, "height": 800}, java_script_enabled=False)
        page.set_default_timeout(60_000)
        expect.set_options(timeout=60_000)
        yield page
        browser.close()


def test_visitor_sees_the_verdict_zooms_into_a_pool_and_finds_a_history(project, serve, page):
    supply = [
        network_class(),
        pool(entry("10.0.0.0/20", via="10.0.0.1")),
        network(),
        control_plane(1),
    ]
    claims = [claim(f"host-{number:03}") for number in range(300)]
    project.start(*supply, *claims)
    project.apply(*supply, *claims[1:])
    project.write(claim("astray", on=MARKUP), file="astray.yaml")
    refused = project.push()
    report(project, "worker-1", phase="RolledBack", message=MARKUP)
    service, fetched = serve(), []
    wait_until(lambda: service.metric("reconciler_nodes"), "the report")
    page.on("request", lambda request: fetched.append(request.url))

    page.goto(service.url)
    expect(page.get_by_role("heading", level=1)).to_have_text(f"Revision {refused[:12]} is refused")
    expect(page.get_by_role("row").filter(has_text="astray.yaml")).to_contain_text(MARKUP)
    expect(page.get_by_role("row").filter(has_text="worker-1")).to_contain_text("RolledBack")
    expect(page.get_by_role("row").filter(has_text="n1")).to_contain_text("EtcdReady: NotObserved")
    expect(page.locator("img")).to_have_count(0)
    expect(page.locator(".legend")).to_contain_text(
        "299 leased 1 orphaned 3,793 free a cell is a /28"
    )
    expect(page.locator("rect.leased").first).to_have_css("fill", "rgb(36, 99, 199)")

    page.locator("svg a").first.click()
    expect(page.locator("svg a")).to_have_count(14)
    page.locator("svg a", has=page.locator("rect.orphaned")).click()
    history = page.locator("section", has_text="History of 10.0.0.2")
    expect(history).to_contain_text("IPAddress web/host-000")

    page.get_by_role("searchbox").fill(" HOST-2")
    page.get_by_role("button", name="Search").click()
    expect(page.get_by_role("heading", name="Leases")).to_have_text("Leases 100")
    page.goto(f"{service.url}/pool/web/pool")
    page.get_by_role("link", name="Next").click()
    expect(page.get_by_role("row")).to_have_count(1 + 300 - 256)
    assert all(url.startswith(service.url) for url in fetched)


def test_cloud_resources_show_with_their_conditions(project, serve):
    project.start(linode("LinodeFirewall", "wall", {"enabled": True}))
    service = serve("--skip-drivers")
    text = service.http.get("/list/clouds").text
    assert "LinodeFirewall web/wall" in text
    assert "Ready: Failed" in text
    assert service.metric("reconciler_unready_resources", kind="LinodeFirewall") == 1


def test_page_is_for_this_machine_unless_it_is_given_an_address(project, serve):
    project.start(network_class())
    afar = [{"Host": "reconciler.example.org"}, {"X-Forwarded-For": "192.0.2.7"}]
    private, public = serve(), serve("--page-url=https://reconciler.example.org")
    assert [private.http.get("/", headers=each).status_code for each in afar] == [403, 403]
    assert [public.http.get("/", headers=each).status_code for each in afar] == [200, 200]
    assert private.http.get("/metrics", headers=afar[0]).status_code == 200
    paths = ["/pool/web/none", "/list/none", "/search?q=%00%27&start=x", "/pools?start=99"]
    assert [private.http.get(path).status_code for path in paths] == [404, 404, 200, 200]
    assert private.http.post("/").status_code == 405


def test_picture_of_a_huge_pool_is_small_and_loses_no_address():
    spans = Spans([(0x0A000001, 0x0AFFFFFE), (0xC0000200, 0xC0000207)])
    leased = range(0x0A000001, 0x0A000001 + 100_000)
    drawn = cells(spans, leased, [0xC0000203])
    assert len(drawn) <= MOST_CELLS
    assert [sum(column) for column in list(zip(*drawn, strict=True))[2:]] == [
        len(spans),
        100_000,
        1,
    ]
    assert drawn[-1].height(1, 12) > 0
