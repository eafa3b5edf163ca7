"""The X-Filter header."""

import operator

_COMPARISONS = {
    "+gt": operator.gt,
    "+gte": operator.ge,
    "+lt": operator.lt,
    "+lte": operator.le,
    "+neq": operator.ne,
    "+contains": operator.contains,
}


def filtered(rows, conditions):
    rows = [row for row in rows if _meets(row, conditions)]
    if field := conditions.get("+order_by"):
        rows.sort(key=operator.itemgetter(field), reverse=conditions.get("+order") == "desc")
    return rows


def _meets(row, conditions):
    return all(_holds(row, name, wanted) for name, wanted in conditions.items())


def _holds(row, name, wanted):
    if name in ("+order_by", "+order"):
        return True
    if name in ("+and", "+or"):
        return (all if name == "+and" else any)(_meets(row, each) for each in wanted)
    found = row.get(name)
    if isinstance(wanted, dict):
        return all(_COMPARISONS[how](found, value) for how, value in wanted.items())
    return wanted in found if isinstance(found, list) else wanted == found
