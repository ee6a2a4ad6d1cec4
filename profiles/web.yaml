about: JavaScript, TypeScript, HTML and CSS
marks: [package.json, index.html]
priority: 1
skip: [dist/, build/, .next/, .nuxt/, .cache/, coverage/, "*.min.js", "*.min.css", "*.map", package-lock.json, yarn.lock, pnpm-lock.yaml]
extensions: [js, jsx, mjs, cjs, ts, tsx, mts, cts, vue, svelte, css, scss, html]
nearest: true
caches: [~/.npm, $npm_config_cache, $CACHE/yarn, $CACHE/node, $ABOVE/node_modules]
verify:
  - run: npm test --silent
    when: package.json
    matching: '"scripts"\s*:\s*\{(?:[^}"]|"(?:[^"\\]|\\.)*")*?"test"\s*:'
    # What `npm init` writes, and its like: a script that only prints and exits.
    unless: '"test"\s*:\s*"(?:\s|&&|;|echo\b(?:[^"&;|\\]|\\.)*|exit \d+|true\b)*"'
    defines_command: true
  - {run: npx --no-install vue-tsc -b, when: tsconfig.json, beside: "**/*.vue", extensions: [ts, tsx, mts, cts, vue]}
  # Without -b, tsc follows no references, and a Vite project has nothing else.
  - {run: npx --no-install tsc -b, when: tsconfig.json, matching: '"references"\s*:\s*\[\s*[{/]', extensions: &typed [ts, tsx, mts, cts]}
  - {run: npx --no-install tsc --noEmit, when: tsconfig.json, extensions: *typed}
  - {run: npm run build --silent, when: package.json, matching: '"scripts"\s*:\s*\{(?:[^}"]|"(?:[^"\\]|\\.)*")*?"build"\s*:', defines_command: true}
example: greet.js
