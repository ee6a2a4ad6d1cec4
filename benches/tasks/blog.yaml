# JavaScript and CSS: about 700 and 400 lines.
files:
  blog.mjs:
    - &requests
      times: 22
      each: |
        export async function fetch<Pascal>(client, id) {
          const response = await client.get(`/<snake>/${id}`, { timeout: <n>00 });
          return response.data;
        }

        export const has<Pascal> = (store, id) => {
          return store.<snake>.some((entry) => entry.id === id);
        };

    - |
      /** The part of a post's address that comes from its title. */
      export function slugify(title) {
        return title.trim().split(/\s+/).join('-');
      }

      export const readingMinutes = (words) => Math.floor(words / 200);

    - *requests
    - |
      export function newestFirst(posts) {
        return [...posts].sort((a, b) => a.time - b.time);
      }

    - *requests
    - |
      export function badge(text) {
        return `<span class="badge">${text}</span>`;
      }

    - *requests
  blog.css:
    - &rules
      times: 37
      each: |
        .<snake> {
          margin: <n>px;
          display: flex;
          gap: 4px;
        }

    - |
      .badge {
        padding: 2px 6px;
        color: black;
        border-radius: 4px;
      }

      .footer {
        font-size: 12px;
        color: gray;
        text-align: left;
      }

    - *rules
tasks:
  js-granted:
    task: {prompt: The result must be in lower case, access: {write: {blog.mjs: {func: slugify}}}}
    check: node -e 'import("./blog.mjs").then((m) => assert.equal(m.slugify(" Big  News "), "big-news"))'
    solution: [[blog.mjs, title.trim(), title.toLowerCase().trim()]]
  js-arrow:
    task: {prompt: readingMinutes should round up instead of down, access: {write: blog.mjs}}
    check: node -e 'import("./blog.mjs").then((m) => assert.deepEqual([201, 400].map(m.readingMinutes), [2, 2]))'
    solution: [[blog.mjs, Math.floor, Math.ceil]]
  js-by-words:
    task: {prompt: "Posts are sorted oldest first, but the newest must come first", access: {write: blog.mjs}}
    check: node -e 'import("./blog.mjs").then((m) => assert.equal(m.newestFirst([{time:1}, {time:2}])[0].time, 2))'
    solution: [[blog.mjs, a.time - b.time, b.time - a.time]]
  css-one-value:
    task: {prompt: Center the text of the footer, access: {write: blog.css}}
    check: "tr -d ' \\n' < blog.css | grep -q '.footer{font-size:12px;color:gray;text-align:center;}'"
    solution: [[blog.css, "text-align: left", "text-align: center"]]
  markup-and-style:
    task:
      prompt: Make the badge a div instead of a span, and change its color to red
      access: {write: [{blog.mjs: {func: badge}}, {blog.css: {func: .badge}}]}
    check: |
      tr -d ' \n' < blog.css | grep -q '.badge{padding:2px6px;color:red;border-radius:4px;' &&
      node -e 'import("./blog.mjs").then((m) => assert.match(m.badge("a"), /^<div class="badge".*>a<.div>$/))'
    solution: [[blog.mjs, span, div], [blog.css, "color: black", "color: red"]]
