"""Reports as one HTML page, which has no script and loads nothing."""

from collections.abc import Sequence
from html import escape
from importlib.resources import files


class Html(str):
    """Markup. Any other text that is put in an element is escaped."""


def tag(name: str, *children: str, **attributes: str) -> Html:
    written = "".join(f' {key.rstrip("_")}="{escape(value)}"' for key, value in attributes.items())
    inside = "".join(each if isinstance(each, Html) else escape(each) for each in children)
    return Html(f"<{name}{written}>{inside}</{name}>")


def document(title: str, body: Html, package: str) -> str:
    """The whole page, in the shared style and then that of `package`'s own page.css."""
    sheets = (files(each) / "page.css" for each in (__package__, package))
    style = "".join(sheet.read_text(encoding="utf-8") for sheet in sheets)
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<meta http-equiv="Content-Security-Policy" content="default-src \'none\'; '
        "style-src 'unsafe-inline'\">"
        f"{tag('title', title)}<style>{style}</style></head>"
        f"<body>{body}</body></html>\n"
    )


def section(title: str, *children: str) -> Html:
    return tag("section", tag("h2", title), *children)


def bar(name: str, point: float, interval: Sequence[float], figure: str, tone: str = "") -> Html:
    """A point and its interval, on a track that runs from 0 to 1."""
    point, low, high = (min(max(each, 0), 1) for each in (point, *interval))
    track = tag(
        "span",
        tag("span", class_="range", style=f"left:{low:.1%};width:{high - low:.1%}"),
        tag("span", class_="point", style=f"left:{point:.1%}"),
        class_="track",
    )
    cells = tag("span", name, class_="name"), track, tag("span", figure, class_="figure")
    return tag("div", *cells, class_=f"bar {tone}")


def axis(low: str, middle: str, high: str) -> Html:
    ticks = tag("span", *(tag("span", each) for each in (low, middle, high)), class_="ticks")
    return tag("div", tag("span", class_="name"), ticks, class_="bar")
