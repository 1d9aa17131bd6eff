// The page's state. Change it with `update`, and the page is drawn again on the next frame.

export const state = {
  server: null, // what the server says of this environment; null until it has answered
  problem: null, // {title, help, remedy}: the banner
  retrying: 0, // how many requests are waiting for the server to answer again
  session: null, // the episode on show, which the address names; see session/frames.js
  watched: null, // the other episodes of a watched session; see session/episodes.js
  draft: null, // options chosen in the toolbar, and not yet started
  auto: false,
  speed: 2, // steps a second
};

let draw = () => {};
let pending = false;

export function drawWith(render) {
  draw = render;
  update();
}

export function update(changes) {
  Object.assign(state, changes);
  if (pending) return;
  pending = true;
  requestAnimationFrame(() => {
    pending = false;
    draw();
  });
}

export const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));
