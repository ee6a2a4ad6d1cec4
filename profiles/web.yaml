about: JavaScript, TypeScript, HTML and CSS
marks: [package.json, index.html]
priority: 1
skip: [dist/, build/, .next/, .nuxt/, .cache/, coverage/, "*.min.js", "*.min.css", "*.map", package-lock.json, yarn.lock, pnpm-lock.yaml]
caches: [~/.npm]
verify:
  - {run: npm test --silent, when: package.json, containing: '"test":', defines_command: true}
  - {run: npx --no-install tsc --noEmit, when: tsconfig.json}
  - {run: npm run build --silent, when: package.json, containing: '"build":', defines_command: true}
example: greet.js
