import pytest

from tests.browsing import PATIENCE, chromium, serving

LAPTOP = {"viewport": {"width": 1366, "height": 768}}


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def address():
    with serving() as served:
        yield served


@pytest.fixture(scope="session")
def shared_context(browser, address):
    """Its cache saves each test two seconds. To the server, each of its pages is still a new learner."""
    return browser.new_context(base_url=address, **LAPTOP)


@pytest.fixture
def visitor(browser, address, shared_context):
    """Opens pages, each as a different learner. The test fails on a console error or a request to anywhere else."""
    faults, opened = [], []

    def new_page(at=None, reduced_motion=None, color_scheme=None, **options):
        if at or options:
            opened.append(browser.new_context(base_url=at or address, **LAPTOP | options))
        page = (opened[-1] if at or options else shared_context).new_page()
        opened.append(page)
        page.emulate_media(reduced_motion=reduced_motion, color_scheme=color_scheme)
        page.set_default_timeout(PATIENCE)
        own = (at or address, "data:", "blob:")
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        page.faults = faults
        return page

    yield new_page
    found = list(faults)
    for each in reversed(opened):
        each.close()
    assert found == []


@pytest.fixture
def page(visitor):
    return visitor()
