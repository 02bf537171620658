"""Puts a report's tables into a page of Markdown, in the place of those that it has."""

import re
from collections.abc import Iterable
from pathlib import Path

_TABLE = re.compile(r"^\|.*(?:\n\|.*)*", re.MULTILINE)


def _tables_by_heading(paragraphs: Iterable[str]) -> dict[str, list[str]]:
    tables: dict[str, list[str]] = {}
    heading = ""
    for paragraph in paragraphs:
        if paragraph.startswith("#"):
            heading = paragraph
        elif _TABLE.fullmatch(paragraph):
            tables.setdefault(heading, []).append(paragraph)
    return tables


def _columns(table: str) -> list[str]:
    return [cell.strip() for cell in table.partition("\n")[0].split("|")]


def update(page: Path, paragraphs: Iterable[str]) -> list[str]:
    """A table replaces the one that has its heading and its columns. Returns the headings of the
    tables that have no such place."""
    unplaced = _tables_by_heading(paragraphs)
    sections = re.split(r"^(?=## )", page.read_text(encoding="utf-8"), flags=re.MULTILINE)
    for index, section in enumerate(sections):
        tables = unplaced.get(section.partition("\n")[0], [])
        for old in _TABLE.findall(section):
            if new := next((table for table in tables if _columns(table) == _columns(old)), None):
                tables.remove(new)
                sections[index] = sections[index].replace(old, new, 1)
    page.write_text("".join(sections), encoding="utf-8")
    return [heading for heading, tables in unplaced.items() if tables]
