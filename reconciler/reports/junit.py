"""A report as JUnit XML. It has a failure exactly when the report is not fine."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from reconciler.core.finding import Finding
from reconciler.reports.findings import as_text, printable
from reconciler.reports.report import Report
from reconciler.reports.text import without_commands
from reconciler.reports.words import Remark, defused, remarks

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'
_OUTCOMES = {"error": "failure", "warning": "skipped"}


def render(report: Report) -> str:
    cases = [*map(_finding_case, report.findings), *map(_remark_case, remarks(report))]
    totals = {
        "name": "reconciler",
        "tests": str(len(cases)),
        "failures": str(sum(case.find("failure") is not None for case in cases)),
        "skipped": str(sum(case.find("skipped") is not None for case in cases)),
        "errors": "0",
    }
    root = Element("testsuites", totals)
    SubElement(root, "testsuite", totals).extend(cases)
    indent(root)
    return defused(f"{_DECLARATION}\n{tostring(root, 'us-ascii').decode()}", "&#91;")


def _finding_case(finding: Finding) -> Element:
    place = finding.where
    file, rule = printable(finding.origin.file), printable(finding.rule)
    name = f"{rule} at {place.line}:{place.column}"
    case = Element("testcase", classname=file, name=name, file=file, line=str(place.line))
    outcome = SubElement(case, _OUTCOMES[finding.severity], message=printable(finding.message))
    outcome.text = without_commands(as_text(finding))
    return case


def _remark_case(remark: Remark) -> Element:
    case = Element("testcase", classname="reconciler", name=remark.subject)
    if outcome := _OUTCOMES.get(remark.level):
        SubElement(case, outcome, message=remark.text).text = remark.text
    else:
        SubElement(case, "system-out").text = remark.text
    return case
