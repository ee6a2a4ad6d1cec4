# Changes of one or two lines in real functions of 53 to 63 lines, and in two config files. The code is that of
# content-type, fresh, ms, range-parser, statuses and humanize: their authors', under the MIT licence.
setup: |
  for package in content-type-1.0.5 fresh-0.5.2 ms-2.1.3 range-parser-1.2.1 statuses-2.0.1; do
    name=${package%-*}
    npm pack --silent "$name@${package##*-}" && mkdir $name && tar xzf $package.tgz --strip-components 1 -C $name || exit 1
  done
  python3 -m pip install --quiet --no-deps --no-compile --target . humanize==4.9.0
files: {}
tasks:
  narrow-case:
    task:
      prompt: Parameter names must keep their case. Do not lower-case the key.
      access: {write: [{content-type/index.js: {func: [parse]}}]}
    check: |
      node -e 'const { parse } = require("./content-type"), assert = require("assert");
      const { type, parameters } = parse("Text/HTML; CharSet=\"U\\\"8\"; b=C");
      assert.deepEqual([type, { ...parameters }], ["text/html", { CharSet: "U\"8", b: "C" }]);
      assert.throws(() => parse("a/b; c"), /invalid parameter format/)'
    solution: [[content-type/index.js, "match[1].toLowerCase()", "match[1]"]]
  narrow-condition:
    task:
      prompt: Compare ETags strictly. Only `match === etag` counts, not the forms with W/.
      access: {write: [{fresh/index.js: {func: [fresh]}}]}
    check: |
      node -e 'const fresh = require("./fresh"), assert = require("assert");
      const of = (asked, etag) => fresh({ "if-none-match": asked }, { etag });
      assert.deepEqual([of("a", "a"), of("b, a", "a"), of("W/a", "a"), of("a", "W/a"), of("*")], [true, true, false, false, true]);
      assert(fresh({ "if-modified-since": "2001-01-01" }, { "last-modified": "2000-01-01" }) && !fresh({}, {}))'
    solution: [[fresh/index.js, " || match === 'W/' + etag || 'W/' + match === etag", ""]]
  narrow-default:
    task:
      prompt: A number without a unit means seconds, not milliseconds. Change the default type to 's'.
      access: {write: [{ms/index.js: {func: [parse]}}]}
    check: |
      node -e 'require("assert").deepEqual(["5", "5ms", "2s", "1h", "1w", "x"].map((it) => require("./ms")(it)),
        [5000, 5, 2000, 3600000, 604800000, undefined])'
    solution: [[ms/index.js, "|| 'ms'", "|| 's'"]]
  narrow-result:
    task:
      prompt: When no range is satisfiable, return the empty ranges array instead of -1.
      access: {write: [{range-parser/index.js: {func: [rangeParser]}}]}
    check: |
      node -e 'const parse = require("./range-parser"), assert = require("assert");
      assert.equal(JSON.stringify([parse(9, "bytes=20-30"), parse(9, "x"), parse(9, "bytes=-2,1-")]),
        "[[],-2,[{\"start\":7,\"end\":8},{\"start\":1,\"end\":8}]]")'
    solution: [[range-parser/index.js, "return -1", "return ranges"]]
  narrow-string:
    task:
      prompt: Write " * 10" between the number and the exponent, instead of " x 10".
      access: {write: [{humanize/number.py: {func: [scientific]}}]}
    check: |
      python3 -c 'from humanize import scientific as f
      assert [f(500), f(0.003, 1), f("foo"), f(1e19)] == ["5.00 * 10²", "3.0 * 10⁻³", "foo", "1.00 * 10¹⁹"]
      assert "Returns:" in f.__doc__'
    solution: [[humanize/number.py, '" x 10" +', '" * 10" +']]
  narrow-number:
    task:
      prompt: Limit the denominator to 100, not 1000.
      access: {write: [{humanize/number.py: {func: [fractional]}}]}
    check: |
      python3 -c 'from humanize import fractional as f
      assert [f(0.333), f(1.5), f(2), f("ten")] == ["1/3", "1 1/2", "2", "ten"] and "Returns:" in f.__doc__'
    solution: [[humanize/number.py, limit_denominator(1000), limit_denominator(100)]]
  narrow-member:
    task:
      prompt: The unit "%" takes no space before it either, like "°".
      access: {write: [{humanize/number.py: {func: [metric]}}]}
    check: |
      python3 -c 'from humanize import metric as f
      assert [f(5, "%"), f(5, "′"), f(1500, "V"), f(220e-6, "F")] == ["5.00%", "5.00′", "1.50 kV", "220 μF"]
      assert "Returns:" in f.__doc__'
    solution: [[humanize/number.py, 'in ("°", ', 'in ("%", "°", ']]
  narrow-guard:
    task:
      prompt: Before looking up the separators, return an empty string if value is None.
      access: {write: [{humanize/number.py: {func: [intcomma]}}]}
    check: |
      python3 -c 'from humanize import intcomma as f
      assert [f(None), f(1234567), f(1234.5, 2), f("x")] == ["", "1,234,567", "1,234.50", "x"] and "Returns:" in f.__doc__'
    solution:
      - [humanize/number.py, "    thousands_sep = thousands_separator()\n", "    if value is None:\n        return \"\"\n    thousands_sep = thousands_separator()\n"]
  narrow-json-value:
    task:
      prompt: 413 is now called "Content Too Large".
      access: {write: [statuses/codes.json]}
    check: |
      node -e 'const codes = require("./statuses/codes.json");
      require("assert").deepEqual([codes[413], codes[414], codes[511], Object.keys(codes).length],
        ["Content Too Large", "URI Too Long", "Network Authentication Required", 63])'
    solution: [[statuses/codes.json, Payload Too, Content Too]]
  narrow-json-path:
    task:
      prompt: The node engine must be ">= 18".
      access: {write: [statuses/package.json]}
    check: |
      node -e 'const { engines, ...rest } = require("./statuses/package.json");
      const digest = require("crypto").createHash("md5").update(JSON.stringify(rest)).digest("hex");
      require("assert").deepEqual([engines, digest], [{ node: ">= 18" }, "8cee6fcdc339606f9864167cc37d263c"])'
    solution: [[statuses/package.json, ">= 0.8", ">= 18"]]
