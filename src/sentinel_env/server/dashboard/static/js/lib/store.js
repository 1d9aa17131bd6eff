// The page's state. Change it with `update`, and the page is drawn again on the next frame.

export const state = {
  server: null, // what the server says of this environment; null until it has answered
  problem: null, // {title, help, action}: the banner
  session: null, // see session/session.js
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
