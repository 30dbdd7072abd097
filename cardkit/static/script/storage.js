// The browser's storage. It throws where it is blocked, and then nothing is remembered.

export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(`cardkit ${key}`));
  } catch {
    return null;
  }
}

// False if it could not be stored. With no value, it is forgotten.
export function remember(key, value) {
  try {
    if (value === undefined) localStorage.removeItem(`cardkit ${key}`);
    else localStorage.setItem(`cardkit ${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

// These find the games that a browser had on the server before there were things.
export function oldTickets() {
  try {
    const memos = [...Object.entries(localStorage), ...Object.entries(sessionStorage)];
    const ours = memos.filter(([key]) => /^cardkit \/.* table \d+$/.test(key));
    return [...new Set(ours.flatMap(([, memo]) => JSON.parse(memo).tickets ?? []))];
  } catch {
    return [];
  }
}
