// One page shows a game in progress, and a finished one as a replay.

const { start } = await import(location.pathname.endsWith("/replay") ? "./replay.js" : "./table.js");
start();
addEventListener("pageshow", (event) => event.persisted && location.reload());
