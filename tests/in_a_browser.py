"""Steps that the browser tests share."""

from playwright.sync_api import expect

expect.set_options(timeout=30_000)


def press(page, name, within=None):
    with page.expect_navigation():
        (within or page).get_by_role("button", name=name, exact=True).first.click()


def follow(page, name):
    with page.expect_navigation():
        page.get_by_role("link", name=name, exact=True).first.click()
