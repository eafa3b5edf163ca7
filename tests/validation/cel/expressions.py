"""Expressions over every function and its edges. A real API server says what each should give."""

# ruff: noqa: E501, SIM905

import json


def each(template, *values):
    return [template.replace("$", value) for value in values]


def each_text(template, *texts):
    return each(template, *(json.dumps(text, ensure_ascii=False) for text in texts))


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


QUANTITIES = (
    "",
    *"0 1 -1 +1 + . 1. .5 1.0 007 1000m 1500m 1n 0.1n 1u 1k 1K 1.5k 1.0001k 1Ki 1ki 1.5Gi 1Ti 99Ti"
    " 100Ti 1Pi 8Ei 1E 9E 10E 1e3 1E3 1e+3 1e-3 1e 1e1.5 Ki Ei m 1mi 1_0 0x1 --1 1KiB 1e30"
    " 999999999999999999 9223372036854775807 0.0 0m ٣".split(),
    "1 k",
    "1\n",
)
VERSIONS = (
    "",
    *"1.2.3 v1.2.3 V1.2.3 1.2 v1 01.02.03 1.2.3.4 1.2.3-a.1 1.2.3-01 1.2.3-0a 1.2.3- 1.2.3+"
    " 1.2.3+01 1.2.3-a+b.c 1.2.3-a..b 1.2-a 1.2+a 1.2.00-a 1.2.-a 1..3 1.2.3-é 1.2.3--"
    " 18446744073709551616.0.0 0.0.0 00".split(),
    " 1.2.3",
)
URLS = (
    "",
    *"https://a.example:8443/x/y?k=1&k=2&j#top HTTP://A.example http://u:p@h/ http://[::1]:80/"
    " http://[::1] http://[fe80::1%25en0]/ http://h: http://h:x /p //h/p ///p p ../p * mailto:a@b"
    " file:///etc http:// http:/p http://h#f http://h/p#f http://h/%zz http://h/a%2Fb http://h/é"
    " http://h/?a=%zz&b=c+d&e;f=1&=g http://h/?a#%zz http://h/a[1]!* ://h 1a://h h:80"
    " http://é.example/ http://h?a=%C3%A9 http://h/a%2fb^ http://[nope]/ http://%41/".split(),
    "http://a b/",
    "http://h/a b!",
)
NAMES = (
    "",
    *"a 1a a- - a_- A a.b a..b a.- a_b a/b a/b/c /b A/b a.b/C_d".split(),
    "a" * 63,
    "a" * 64,
    "a" * 63 + "-",
    "a" * 254,
    "a\n",
)
ADDRESSES = "1.2.3.4 01.2.3.4 ::1 ::ffff:1.2.3.4 ::1.2.3.4 1:0:0:2:0:0:0:3 FE80::1 ff02::1".split()
LISTS = lines("""
    [3, 1, 2]
    [1, 1, 2]
    [2u, 3u]
    [0.5, 0.25]
    ['b', 'a', 'é']
    [false, true]
    [b'b', b'a']
    [duration('1s'), duration('-90m')]
    [timestamp('2030-01-01T00:00:00Z'), timestamp('2020-01-01T00:00:00Z')]
    [1].filter(x, x > 1)
    [[1], [2]]
    [dyn(1), dyn(2.5)]
    dyn([2, 1])
    dyn([0.5, 1.5])
    dyn('ab')
    [9223372036854775807, 1]
""")
NAME_FORMATS = (
    "dns1123Label dns1123Subdomain dns1035Label dns1123LabelPrefix dns1123SubdomainPrefix"
    " dns1035LabelPrefix qualifiedName labelValue"
).split()

VALUES = [
    *each_text("isQuantity($)", *QUANTITIES),
    *each_text("quantity($).asInteger()", *QUANTITIES),
    *each_text("quantity($).asApproximateFloat()", "1.5Gi", "-250m", "1e30", "16Ei"),
    *each_text("isSemver($)", *VERSIONS),
    *each_text("[semver($, true)].map(v, [v.major(), v.minor(), v.patch()])", *VERSIONS),
    *each_text("isURL($)", *URLS),
    *each_text(
        "[url($)].map(u, [u.getScheme(), u.getHost(), u.getHostname(), u.getPort(),"
        " u.getEscapedPath()])",
        *URLS,
    ),
    *each_text("url($).getQuery()", *(url for url in URLS if "?" in url)),
    *each_text(
        f"[{', '.join(f'format.{name}()' for name in NAME_FORMATS)}]"
        ".map(f, f.validate($).hasValue())",
        *NAMES,
    ),
    *each_text(
        "['uri', 'uuid', 'byte', 'date', 'datetime']"
        ".map(n, format.named(n).value().validate($).hasValue())",
        *("", "/a", "aGk=", "aGk", "2030-02-28", "2030-02-30", "2030-02-28T01:02:03Z"),
        *("2030-02-28T25:00:00Z", "0b9e6a527c1d4f3a9d205e8b1c7a4f60"),
    ),
    *each_text("string(ip($))", *ADDRESSES),
    *each_text("[ip.isCanonical($), ip($).isGlobalUnicast(), ip($).isLoopback()]", *ADDRESSES),
    *(case for call in ("sum", "min", "max", "isSorted") for case in each(f"$.{call}()", *LISTS)),
    *each_text("'ab1é22'.findAll($)", "", "[0-9]*", r"\d+", r"\pL", "(a)(b)", "^.", "x", r"\b"),
    *each("'a1b22'.findAll('[0-9]', $)", "0", "-1", "2", "9"),
    *each("string($)", "1.0", "0.1", "1e6", "123456.0", "1234567.8", "1e21", "1e-5", "1.0/3.0"),
    *each("string($)", "1.0/0.0", "0.0/0.0", "duration('1h1ms')", "b'\\xff'", "true", "2u"),
    *each("string(timestamp($))", "1", "'2030-01-01T00:00:00.120Z'", "'2030-01-01'", "' '"),
    *each_text("duration($)", "1h30m", "1.5h", "-1s", "0", "1", "1d", "1us", "1µs", "", "inf"),
    *each("int($)", "'+1'", "' 1'", "'0x1'", "'1.0'", "1.9", "-1.9", "1e19", "duration('2s')"),
    *each("double($)", "'1e3'", "' 1'", "'inf'", "'.5'", "'x'", "1"),
    *each("bool($)", "'t'", "'True'", "'yes'", "'0'"),
    *each("uint($)", "-1", "'1'", "1.5", "-0.5"),
    *each(
        "[timestamp('2030-06-30T23:30:15.250Z')].map(t, [t.getFullYear($), t.getMonth($),"
        " t.getDate($), t.getDayOfMonth($), t.getDayOfWeek($), t.getDayOfYear($), t.getHours($),"
        " t.getMinutes($), t.getSeconds($), t.getMilliseconds($)])",
        *("", "'UTC'", "'Europe/Paris'", "'+05:30'", "'-02:30'", "'02:00'", "'Mars/Base'"),
    ),
    *each("duration('1h2m3.5s').get$()", "Hours", "Minutes", "Seconds", "Milliseconds"),
    *each("'%s'.format([$])", "null", "1.5", "1e7", "b'a'", "int", "type([])", "{'b': 1, 'a': 2}"),
    *each("'$'.format([1234.5678])", "%f", "%.1f", "%.0f", "%e", "%.2e", "%d", "%x", "%s%%"),
    *each("'$'.format([-1255])", "%d", "%b", "%o", "%x", "%X", "%f", "%s %s", "", "%q", "%"),
    *each_text("strings.quote($)", "a\nb", 'a"b', "é\\", "\t"),
    *lines(r"""
        sign(quantity('-1m'))
        quantity('1').sign()
        quantity('1k') == quantity('1000') && quantity('1') == quantity('1000m')
        quantity('1Ki') in [quantity('1024')]
        quantity('500m').add(quantity('500m')) == quantity('1')
        quantity('500m').add(quantity('500m')).isInteger()
        quantity('1k').add(5).sub(quantity('1Ki')).sub(1).asInteger()
        quantity('9E').add(quantity('9E')).isInteger()
        quantity('0.1n') == quantity('1n') && quantity('-0.1n') == quantity('-1n')
        quantity('1') < quantity('2')
        quantity('1') == 1
        string(quantity('1'))
        string(dyn(quantity('1')))
        size(quantity('1'))
        quantity('1').compareTo(semver('1.0.0'))
        dyn(quantity('1')).compareTo(dyn(semver('1.0.0')))
        quantity('2').isGreaterThan(quantity('1')) && semver('1.0.0').isLessThan(semver('2.0.0'))
        semver('1.0.0+a') == semver('1.0.0+b')
        semver('v1', true) == semver('1.0.0')
        semver('v1.0.0', false).major()
        ['a', 'a.1', 'a.b', '2', '10', 'B'].map(p, semver('1.0.0-' + p).compareTo(semver('1.0.0-a.1')))
        semver('1.0.0-rc').isLessThan(semver('1.0.0'))
        url('HTTP://h/a b') == url('http://h/a%20b')
        url('http://h') == url('http://h/')
        ip('1.2.3.4') == cidr('1.2.3.4/32')
        ip('1.2.3.4') in [ip('1.2.3.4')]
        string(cidr('FD00::1/8').masked())
        cidr('10.0.0.0/8').containsCIDR('10.0.0.1/8')
        cidr('10.0.0.0/8').containsIP('::ffff:10.0.0.1')
        format.named('uuid').value() == format.uuid()
        format.uuid().validate('x').value().size()
        format.uuid().validate('x').orValue([]).size() > 0
        format.named('no').optMap(f, 1).orValue(2)
        format.labelValue().validate('a') == optional.none()
        [1, 2, 1].indexOf(1) + 10 * [1, 2, 1].lastIndexOf(1)
        [[1], [2]].indexOf([2])
        [{'a': 1}].lastIndexOf({'a': 2})
        dyn([1, 2]).indexOf(2.0)
        [quantity('1k')].indexOf(quantity('1000'))
        [optional.of(1)].indexOf(optional.of(1))
        [duration('1ns'), duration('2ns')].sum() == duration('3ns')
        [duration('2ns'), duration('1ns')].min() == duration('1ns')
        [1u, 2u].sum() + 1u
        -[1, 2].sum() * 2 - [[1, 2].max(), 5].min()
        1 in [[1].sum()] && ![2, 1].isSorted()
        [[1, 2], [3]].map(l, l.sum()).max()
        ['éa'.indexOf('a'), 'aba'.lastIndexOf('a'), 'aba'.indexOf('a', 1), 'a'.indexOf('')]
        ['aba'.lastIndexOf('a', 1), 'aba'.lastIndexOf(''), ''.indexOf('a'), 'a'.lastIndexOf('ab')]
        ['a'.indexOf('a', 5), 'a'.indexOf('', 5), 'a'.indexOf('', 1), 'éaa'.indexOf('a', 2)]
        ['ab'.lastIndexOf('b', 2), 'ab'.lastIndexOf('', 9), 'abab'.lastIndexOf('ab', 2)]
        ['éa'.lastIndexOf('a'), 'aé'.indexOf('é'), ''.indexOf(''), ''.lastIndexOf('')]
        ['aé'.charAt(1), 'aé'.charAt(2)]
        duration('-1.5s').getMilliseconds()
        'a'.indexOf('a', -1)
        'a'.lastIndexOf('a', 5)
        'a.sum()' + r'\.min(' + string([1].sum())
        'abc'.find('x') + 'abc'.find('b.')
        'a'.find('(')
        'a'.find('(?=a)')
        'a'.matches('(')
        ['a\n'.matches('^a$'), 'é'.matches('^.$'), matches('ab', 'b'), 'a'.matches('[[:alpha:]]')]
        ['éa'.charAt(0), 'a'.charAt(1), 'éÀa'.upperAscii(), ' \t\u00a0a\n'.trim(), 'éab'.substring(1)]
        'a'.charAt(2)
        'ab'.substring(2, 1)
        'ab'.substring(3)
        ['ab'.substring(2), 'ab'.substring(2, 2), 'é'.substring(1), 'aé'.substring(0, 2)]
        ['aé'.split(''), ''.split(','), 'a,b'.split(',', 0), 'a,b'.split(',', -1), 'abc'.split('', 2)]
        ['aa'.replace('a', 'b', 1), 'aé'.replace('', '-'), 'aa'.replace('a', 'b', 0)]
        ['a', 'b'].join()
        dyn([1]).join()
        'ab'.reverse()
        '%x %X %b %s'.format(['é', b'z', true, [1.5]])
        {'a': 1, 'b': 2}.transformMap(k, v, v + 1)
        {'a': 1, 'b': 2}.transformMap(k, v, v > 1, [k])
        [5, 6].transformMap(i, v, duration('1s'))
        {'a': 'x'}.transformMapEntry(k, v, {v: k})
        [1, 2].transformMapEntry(i, v, v > 1, {v: null})
        [1, 1].transformMapEntry(i, v, {v: i})
        {'a': 1}.all(k, v, v == 1) && [1].exists(i, v, i == 0) && [1, 1].existsOne(i, v, i == 1)
        [1, 2].exists_one(i, v, v == 1)
        [1, 2].transformList(i, v, i > 0, v)
        [1, 2].first().value() + [1, 2].last().value()
        [1].filter(x, false).first().hasValue()
        [optional.of(1), optional.none()].unwrapOpt()
        optional.unwrap([optional.of(1), optional.none()])
        [?[1][?1], ?optional.of(1)]
        {?'a': [1][?1], 'b': 1}
        [optional.ofNonZeroValue('').hasValue(), optional.ofNonZeroValue([1]).hasValue()]
        optional.none().or(optional.of(1)).optFlatMap(x, optional.of(x + 1)).value()
        optional.none().value()
        [1][?3].orValue(7)
        [sets.equivalent([1, 1], [1]), sets.intersects([1], [2]), sets.contains([1], [])]
        [1 < 1.5, 1u <= 1, 2.0 > 1u, -1 >= 1u, dyn(1) == 1.0]
        1 == 1.0
        1 + 1.0
        1 / 0
        9223372036854775807 + 1
        [1, 'a'].size()
        [1, 2.0].size()
        {'a': 1, 'b': 'c'}.size()
        {'a': 1, 2: 1}.size()
        [1, null].size()
        {'a': 1, 'a': 2}.size()
        [1][-1]
        math.abs(1)
        base64.encode(b'a')
        size('é') + size(b'é')
        timestamp('2030-01-01T00:00:00Z') - timestamp('2029-01-01T00:00:00+01:00')
        type(1) == int && type(null) == null_type && type(duration('1s')) == google.protobuf.Duration
    """),
]

KNOWN_DIFFERENCES = {
    "string(1.0/0.0)",
    "string(0.0/0.0)",
    "string(timestamp('2030-01-01T00:00:00.120Z'))",
    'duration("1µs")',
    "int(' 1')",
    "double(' 1')",
    "int(duration('2s'))",
    "{'a': 1, 'a': 2}.size()",
}
"""Each is listed in docs/cel.md."""
