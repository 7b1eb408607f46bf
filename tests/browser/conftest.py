import pytest

from tests.browsing import PATIENCE, chromium, serving


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def address():
    with serving() as served:
        yield served


@pytest.fixture
def visitor(browser, address):
    """Opens pages, each as a different learner. The test fails on a console error or a request to anywhere else."""
    faults, contexts = [], []

    def new_page(address=address, **options):
        contexts.append(browser.new_context(base_url=address, **{"viewport": {"width": 1366, "height": 768}} | options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE)
        own = (address, "data:", "blob:")
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        page.faults = faults
        return page

    yield new_page
    found = list(faults)
    for context in contexts:
        context.close()
    assert found == []


@pytest.fixture
def page(visitor):
    return visitor()
