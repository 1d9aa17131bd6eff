// Browser storage, which a sandboxed frame may refuse. Values then last until the page closes.

const fallback = new Map();

function stored(area, key) {
  return {
    get() {
      try {
        return window[area].getItem(key);
      } catch {
        return fallback.get(key) ?? null;
      }
    },
    set(value) {
      try {
        window[area].setItem(key, value);
      } catch {
        fallback.set(key, value);
      }
    },
  };
}

export const apiKey = stored("sessionStorage", "sentinel-api-key");
export const theme = stored("localStorage", "sentinel-theme");
export const lastAddress = (place) => stored("sessionStorage", `sentinel-address ${place}`);
