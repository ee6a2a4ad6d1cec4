# Changes that span places, in bytes 3.1.2 and ms 2.1.3 (their authors', MIT): 170 and 160 lines of CommonJS.
setup: |
  for package in bytes-3.1.2 ms-2.1.3; do
    npm pack --silent "${package%-*}@${package#*-}" && tar xzOf $package.tgz package/index.js > "${package%-*}.js" || exit 1
  done
files: {}
tasks:
  span-add-and-export:
    task:
      prompt: >-
        Add a function isUnit(name) that tells whether the lower-case name is a key of map.
        Export it like format and parse.
      access: {write: [bytes.js]}
    check: node -e "const b = require('./bytes.js'); require('assert')(b.isUnit('kb') && !b.isUnit('xb') && b.parse('1kb') === 1024 && b(1024) === '1KB')"
    solution: [[bytes.js, "module.exports.parse = parse;", "module.exports.parse = parse;\nmodule.exports.isUnit = (name) => name in map;"]]
  span-extract-spanish:
    task:
      prompt: >-
        En fmtShort se repite Math.round(ms / x) + sufijo. Extrae una función auxiliar rounded(ms, unit, suffix) y úsala allí.
        No toques fmtLong.
      access: {write: [ms.js]}
    check: |
      grep -q 'rounded(ms, h' ms.js && node -e "const ms = require('./ms.js'), same = require('assert').equal;
      same([864e5, 72e5, 6e4, 2e3, 5].map((n) => ms(n)).join(), '1d,2h,1m,2s,5ms'); same(ms(72e5, {long: true}), '2 hours')"
    solution:
      - [ms.js, "Math.round(ms / h) + 'h'", "rounded(ms, h, 'h')"]
      - [ms.js, "function fmtShort", "function rounded(ms, unit, suffix) {\n  return Math.round(ms / unit) + suffix;\n}\n\nfunction fmtShort"]
