import pytest

from reconciler.validation.cel.fields import fields_read


@pytest.mark.parametrize(
    ("source", "fields"),
    [
        ("has(object.a) && object.a.b > object.c", [("a", "b"), ("c",)]),
        ("object.?a[?'b/c'].orValue({}).d[0] == 1", [("a", "b/c", "d", 0)]),
        ("object.a.filter(x, x.b).all(y, y.c)", [("a", ..., "b"), ("a", ..., "c")]),
        ("object.a.all(index, x, x.b > index)", [("a", ..., "b")]),
        ("object.a.exists(x, true)", [("a", ...)]),
        ("[1].all(object, object.a)", []),
        ("cel.bind(v, object.a ? object.b : object.c, v.d)", [("a",), ("b", "d"), ("c", "d")]),
        ("oldObject.a == 'object.b'", []),
        ("object.a +", []),
    ],
)
def test_fields_are_followed_through_variables_and_loops(source, fields):
    assert list(fields_read(source, "object")) == fields
