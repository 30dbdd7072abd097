"""Reports as HTML."""

import base64
from typing import TYPE_CHECKING

from markupsafe import Markup

from cardkit.markup import render, styles

if TYPE_CHECKING:
    from cardkit.analysis.reports import Results


def picture_url(svg: str) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()


def title_of(results: "Results") -> str:
    return f"{next(iter(results.by_name.values())).setup.title}: a {results.kind}"


def report_markup(results: "Results", live: bool) -> Markup:
    """A `live` one has buttons that open games. Any other prints their moves."""
    from cardkit.analysis import charts, findings
    from cardkit.analysis.estimates import Estimate

    drawn, reports = charts.of_results(results), list(results.by_name.items())
    day = max(report.setup.day for _, report in reports)
    return Markup(
        render(
            "report.html",
            results=results,
            reports=reports,
            title=title_of(results),
            day=f"{day.day} {day:%B %Y}",
            charts={title: picture_url(figure.svg()) for title, figure in drawn.items()},
            span=findings.span,
            estimate=Estimate,
            live=live,
        )
    )


def report_picture(results: "Results") -> str:
    body = report_markup(results, live=False)
    return f'<style>{styles("theme", "lab")}</style><div class="ck">{body}</div>'


def report_page(results: "Results") -> bytes:
    page = Markup(report_picture(results))
    return render("report_page.html", report=page, title=title_of(results)).encode()
