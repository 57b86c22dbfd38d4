"""No setting, mart column or metric goes undocumented."""

import re

import generate
import reference_pages
from cases import MARTS
from harness import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/**/*.md")]


def text(path):
    return (ROOT / path).read_text()


def test_the_settings_page_lists_exactly_the_settings():
    settings = set(generate.declarations()["setting_rules"])
    assert "aq_annotations" in settings
    assert set(re.findall(r"^\| `(aq_\w+)`", text("docs/reference/settings.md"), re.MULTILINE)) == settings


def test_every_built_column_is_described(random_build):
    described = {
        mart["name"]: [column["name"] for column in mart["columns"] if column["description"]]
        for mart in reference_pages.contracts()
    }
    assert described == {mart: list(random_build.table(mart)) for mart in MARTS}


def test_every_metric_is_explained(random_build):
    names = set(
        random_build.table("aq_metrics")["metric"].str.replace("^(macro|weighted)_.*", r"\1_*", regex=True)
    )
    assert {name for name in names if f"`{name}`" not in text("docs/reference/metrics.md")} == set()


def test_links_lead_somewhere():
    links = {
        (page.parent / link).resolve()
        for page in PAGES
        for link in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text())
    }
    assert {link for link in links if not link.exists()} == set()
    assert set(PAGES[1:]) <= links


def test_links_to_headings_find_them():
    def anchors(page):
        headings = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    dead = {
        (page.name, anchor)
        for page in PAGES
        for file, anchor in re.findall(r"\]\(([^)#:]*)#([^)]+)\)", page.read_text())
        if anchor not in anchors(page.parent / file if file else page)
    }
    assert dead == set()


def test_the_manual_is_short():
    assert (
        sum(len(page.read_text().split()) for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]) < 14_000
    )
