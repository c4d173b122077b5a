"use strict";
var __defProp = Object.defineProperty;
var __getOwnPropDesc = Object.getOwnPropertyDescriptor;
var __getOwnPropNames = Object.getOwnPropertyNames;
var __hasOwnProp = Object.prototype.hasOwnProperty;
var __esm = (fn, res, err) => function __init() {
  if (err) throw err[0];
  try {
    return fn && (res = (0, fn[__getOwnPropNames(fn)[0]])(fn = 0)), res;
  } catch (e) {
    throw err = [e], e;
  }
};
var __export = (target, all) => {
  for (var name in all)
    __defProp(target, name, { get: all[name], enumerable: true });
};
var __copyProps = (to, from, except, desc) => {
  if (from && typeof from === "object" || typeof from === "function") {
    for (let key of __getOwnPropNames(from))
      if (!__hasOwnProp.call(to, key) && key !== except)
        __defProp(to, key, { get: () => from[key], enumerable: !(desc = __getOwnPropDesc(from, key)) || desc.enumerable });
  }
  return to;
};
var __toCommonJS = (mod) => __copyProps(__defProp({}, "__esModule", { value: true }), mod);

// client/lib/store.ts
var import_react, Store;
var init_store = __esm({
  "client/lib/store.ts"() {
    "use strict";
    import_react = require("react");
    Store = class {
      #listeners = /* @__PURE__ */ new Set();
      #value;
      constructor(initial) {
        this.#value = initial;
      }
      get = () => this.#value;
      subscribe = (listener) => {
        this.#listeners.add(listener);
        return () => this.#listeners.delete(listener);
      };
      set(value) {
        if (Object.is(value, this.#value)) return;
        this.#value = value;
        for (const listener of [...this.#listeners]) listener();
      }
    };
  }
});

// client/host/locale.ts
function followLocale(context) {
  context.inject(["locale"], (scope) => {
    const locale = scope.get("locale");
    if (!locale) return;
    const adopt = () => language.set(languageOf(locale.getSnapshot().active));
    adopt();
    scope.effect(() => locale.subscribe(adopt));
  });
}
var languageOf, language;
var init_locale = __esm({
  "client/host/locale.ts"() {
    "use strict";
    init_store();
    languageOf = (tag) => tag.startsWith("zh") ? "zh" : "en";
    language = new Store(languageOf(navigator.language));
  }
});

// client/host/fault-bar.ts
function draw() {
  bar.textContent = [...faults].map(([part, cause]) => messages[language.get()](part, cause)).join("\n");
  if (faults.size > 0) document.body.append(bar);
  else bar.remove();
}
function reportFault(part, error) {
  console.error(`dsh-rollback: ${part}`, error);
  faults.set(part, error instanceof Error ? error.message : String(error));
  draw();
}
function clearFaults() {
  faults.clear();
  draw();
}
var messages, faults, bar;
var init_fault_bar = __esm({
  "client/host/fault-bar.ts"() {
    "use strict";
    init_locale();
    messages = {
      en: (part, cause) => `dsh-rollback: "${part}" has stopped working: ${cause}`,
      zh: (part, cause) => `dsh-rollback：“${part}”已停止工作：${cause}`
    };
    faults = /* @__PURE__ */ new Map();
    bar = Object.assign(document.createElement("div"), { className: "dsh-toc-bar", role: "alert" });
    language.subscribe(draw);
    bar.addEventListener("click", clearFaults);
  }
});

// client/host/services.ts
function bindServices(context) {
  mountedIn = context;
}
function optionalService(name) {
  return mountedIn?.get(name);
}
function service(name) {
  const found = optionalService(name);
  if (!found) throw new Error(`DSH has no "${name}" service`);
  return found;
}
var mountedIn;
var init_services = __esm({
  "client/host/services.ts"() {
    "use strict";
  }
});

// client/api/events.ts
function onEvent(type, handle) {
  const listener = (event) => {
    if (event.type === type) handle(event);
  };
  listeners.add(listener);
  return () => listeners.delete(listener);
}
function onConnected(handle) {
  return connection.subscribe(() => {
    if (connection.get() === "open") handle();
  });
}
function connectEvents(view) {
  let socket;
  let retry;
  let delay = FIRST_RETRY_MS;
  const sendView = () => {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ view: view.get() ?? "" }));
  };
  function connect() {
    socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/rollback/events`);
    socket.onopen = () => {
      delay = FIRST_RETRY_MS;
      sendView();
      connection.set("open");
    };
    socket.onmessage = ({ data }) => {
      const event = JSON.parse(data);
      for (const listener of [...listeners]) listener(event);
    };
    socket.onclose = () => {
      connection.set("lost");
      retry = setTimeout(connect, delay);
      delay = Math.min(delay * 2, LONGEST_RETRY_MS);
    };
  }
  connect();
  const unsubscribe = view.subscribe(sendView);
  return () => {
    unsubscribe();
    clearTimeout(retry);
    socket.onclose = null;
    socket.close();
  };
}
var FIRST_RETRY_MS, LONGEST_RETRY_MS, connection, listeners;
var init_events = __esm({
  "client/api/events.ts"() {
    "use strict";
    init_store();
    FIRST_RETRY_MS = 250;
    LONGEST_RETRY_MS = 3e3;
    connection = new Store("connecting");
    listeners = /* @__PURE__ */ new Set();
  }
});

// client/lib/wait.ts
async function waitFor(probe, timeoutMs) {
  const deadline = Date.now() + timeoutMs;
  for (; ; ) {
    const result = probe();
    if (result) return result;
    if (Date.now() > deadline) return void 0;
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}
var POLL_MS;
var init_wait = __esm({
  "client/lib/wait.ts"() {
    "use strict";
    POLL_MS = 20;
  }
});

// client/host/sessions.ts
function Witness({ sessionId }) {
  (0, import_react3.useEffect)(() => {
    const sighting = { sessionId };
    sightings.add(sighting);
    publishSoon();
    return () => {
      sightings.delete(sighting);
      publishSoon();
    };
  }, [sessionId]);
  return null;
}
function trackCurrentSession(scope) {
  scope.fill("header", Witness);
  scope.fill("dock", Witness);
}
async function awaitListed(id) {
  const sessions = service("sessions");
  const isListed = () => id in sessions.list.getSnapshot().byId;
  for (let attempt = 0; attempt < 2 && !isListed(); attempt++) await sessions.refresh();
  if (!await waitFor(isListed, OPEN_TIMEOUT_MS)) throw new Error(`DSH does not list session ${id}`);
}
async function openSession(id) {
  const workspace = optionalService("uiWorkspace");
  if (workspace?.openSession) await workspace.openSession(id);
  else service("sessions").open?.(id);
  if (!await waitFor(() => currentSession.get() === id, OPEN_TIMEOUT_MS)) {
    throw new Error(`DSH did not open session ${id}`);
  }
}
var import_react3, OPEN_TIMEOUT_MS, currentSession, sightings, publishSoon;
var init_sessions = __esm({
  "client/host/sessions.ts"() {
    "use strict";
    import_react3 = require("react");
    init_store();
    init_wait();
    init_services();
    OPEN_TIMEOUT_MS = 1e4;
    currentSession = new Store(void 0);
    sightings = /* @__PURE__ */ new Set();
    publishSoon = () => queueMicrotask(() => currentSession.set([...sightings][0]?.sessionId));
  }
});

// client/host/dom.ts
var init_dom = __esm({
  "client/host/dom.ts"() {
    "use strict";
  }
});

// client/host/composer.ts
function composerOf(sessionId) {
  const conversation = optionalService("conversation");
  const scope = service("sessions").scope(sessionId);
  if (!conversation || !scope) return void 0;
  const input = conversation.input.for(scope);
  const attachedIds = () => {
    const state = input.state.getSnapshot();
    return [...state.attachmentIds ?? state.imageIds ?? []];
  };
  return {
    read() {
      const ids = attachedIds();
      const attached = conversation.resolveDraftAttachments?.(ids) ?? conversation.draftImages?.(ids) ?? [];
      return { text: input.state.getSnapshot().draft, files: attached.map(({ file }) => file) };
    },
    write({ text, files }) {
      input.setDraft(text);
      for (const id of attachedIds()) {
        input.removeAttachment?.(id);
        input.removeImage?.(id);
        conversation.releaseDraftAttachment?.(id);
        conversation.releaseDraftImage?.(id);
      }
      if (files.length === 0) return;
      const created = conversation.createDrafts?.(sessionId, files, false) ?? conversation.createDraftImages?.(files) ?? [];
      const ids = created.map(({ id }) => id);
      if (!(input.addAttachments?.(ids) ?? input.addImages?.(ids))) throw new Error("the composer refused the attachments");
    }
  };
}
var init_composer = __esm({
  "client/host/composer.ts"() {
    "use strict";
    init_dom();
    init_services();
  }
});

// client/session/drafts.ts
function joinDrafts(first, second) {
  const texts = new Set([first.text, second.text].filter((text) => text !== ""));
  return { text: [...texts].join("\n\n"), files: [...first.files, ...second.files] };
}
var EMPTY_DRAFT, isEmpty;
var init_drafts = __esm({
  "client/session/drafts.ts"() {
    "use strict";
    EMPTY_DRAFT = { text: "", files: [] };
    isEmpty = (draft) => draft.text === "" && draft.files.length === 0;
  }
});

// client/session/succession.ts
function addToComposer(composer, draft) {
  if (!isEmpty(draft)) composer?.write(joinDrafts(draft, composer.read()));
}
function continueIn(from, to) {
  moves = moves.then(() => move(from, to)).catch((error) => reportFault("session", error));
  return moves;
}
async function move(from, to) {
  if (from === to || !isOn(from)) return;
  const source = composerOf(from);
  await awaitListed(to);
  if (!isOn(from)) return;
  const draft = source?.read() ?? EMPTY_DRAFT;
  if (!isEmpty(draft)) source?.write(EMPTY_DRAFT);
  try {
    await openSession(to);
    addToComposer(composerOf(to), draft);
  } catch (error) {
    addToComposer(source, draft);
    throw error;
  }
}
var moves, lastShown, isOn;
var init_succession = __esm({
  "client/session/succession.ts"() {
    "use strict";
    init_composer();
    init_fault_bar();
    init_sessions();
    init_drafts();
    moves = Promise.resolve();
    currentSession.subscribe(() => {
      lastShown = currentSession.get() ?? lastShown;
    });
    isOn = (sessionId) => (currentSession.get() ?? lastShown) === sessionId;
  }
});

// client/api/client.ts
function problemOf(error) {
  return error instanceof ApiError ? error : { code: "internal", message: error instanceof Error ? error.message : String(error) };
}
async function post(path, body) {
  const offline = (error) => {
    throw new ApiError("offline", String(error));
  };
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path, request).catch(offline);
  if (!response.ok) throw new ApiError(response.status === 401 ? "unauthorized" : "unavailable", `HTTP ${response.status}`);
  const reply = await response.json().catch(offline);
  if (!reply.ok) throw new ApiError(reply.code, reply.message);
  return reply;
}
var ApiError, method, operation, api;
var init_client = __esm({
  "client/api/client.ts"() {
    "use strict";
    ApiError = class extends Error {
      constructor(code, message) {
        super(message);
        this.code = code;
      }
      code;
    };
    method = (name) => (params) => post("/rollback/rpc", { method: name, params });
    operation = (name) => (params) => post("/api/conversation-rollback", { operation: name, ...params });
    api = {
      timeline: method("timeline"),
      preview: method("preview"),
      changes: method("changes"),
      diff: method("diff"),
      stats: method("stats"),
      withdraw: method("withdraw"),
      switch: method("switch"),
      undo: method("undo"),
      getConfig: method("config.get"),
      updateConfig: method("config.update"),
      rollback: operation("rollback"),
      edit: operation("edit"),
      getSettings: () => operation("settings.get")({}),
      updateSettings: operation("settings.update")
    };
  }
});

// client/session/timeline.ts
function firstUnsettled(turns) {
  return turns.find((turn, index) => turn.checkpoint === "pending" || index >= turns.length - 2)?.turn;
}
function merge(known, fetched, fromTurn = 0) {
  const byNumber = new Map(known.filter(({ turn }) => turn >= fromTurn).map((turn) => [turn.turn, turn]));
  const reused = fetched.map((turn) => {
    const previous = byNumber.get(turn.turn);
    return previous && JSON.stringify(previous) === JSON.stringify(turn) ? previous : turn;
  });
  return [...known.filter(({ turn }) => turn < fromTurn), ...reused];
}
function refreshTimeline() {
  follower?.refresh("everything");
}
function followTimeline() {
  const follow = (sessionId) => {
    follower?.stop();
    follower = sessionId === void 0 ? void 0 : new Follower(sessionId);
    timeline.set(void 0);
    timelineProblem.set(void 0);
    refreshTimeline();
  };
  const subscriptions = [
    currentSession.subscribe(() => follow(currentSession.get())),
    onConnected(refreshTimeline),
    onEvent("timeline", ({ sessionId }) => {
      if (sessionId === follower?.sessionId) follower.refresh("latest");
    })
  ];
  follow(currentSession.get());
  return () => {
    for (const unsubscribe of subscriptions) unsubscribe();
    follow(void 0);
  };
}
var RETRY_MS, timeline, timelineProblem, Follower, follower;
var init_timeline = __esm({
  "client/session/timeline.ts"() {
    "use strict";
    init_client();
    init_events();
    init_sessions();
    init_store();
    init_succession();
    RETRY_MS = 2e3;
    timeline = new Store(void 0);
    timelineProblem = new Store(void 0);
    Follower = class {
      constructor(sessionId) {
        this.sessionId = sessionId;
      }
      sessionId;
      #wanted = "nothing";
      #fetching = false;
      #stopped = false;
      #retry;
      refresh(extent) {
        if (this.#wanted !== "everything") this.#wanted = extent;
        if (!this.#fetching) void this.#drain();
      }
      stop() {
        this.#stopped = true;
        clearTimeout(this.#retry);
      }
      async #drain() {
        this.#fetching = true;
        while (this.#wanted !== "nothing" && !this.#stopped) {
          const fromTurn = this.#wanted === "latest" ? firstUnsettled(timeline.get()?.turns ?? []) : void 0;
          this.#wanted = "nothing";
          clearTimeout(this.#retry);
          await api.timeline({ sessionId: this.sessionId, fromTurn }).then(
            (reply) => this.#accept(reply, fromTurn),
            (error) => this.#fail(problemOf(error))
          );
        }
        this.#fetching = false;
      }
      #accept(reply, fromTurn) {
        if (this.#stopped) return;
        if (reply.sessionId !== this.sessionId) {
          void continueIn(this.sessionId, reply.sessionId);
          return;
        }
        const known = timeline.get();
        if (fromTurn !== void 0 && reply.lastOperation?.undoId !== known?.lastOperation?.undoId) this.#wanted = "everything";
        timeline.set({ ...reply, turns: merge(known?.turns ?? [], reply.turns, fromTurn) });
        timelineProblem.set(void 0);
      }
      #fail(problem) {
        if (this.#stopped) return;
        const known = timeline.get();
        timeline.set(known && { ...known, blocked: "unavailable" });
        timelineProblem.set(problem);
        this.#retry = setTimeout(() => this.refresh("everything"), RETRY_MS);
      }
    };
  }
});

// client/session/index.ts
var session_exports = {};
__export(session_exports, {
  mount: () => mount
});
var mount;
var init_session = __esm({
  "client/session/index.ts"() {
    "use strict";
    init_events();
    init_sessions();
    init_succession();
    init_timeline();
    mount = (scope) => {
      trackCurrentSession(scope);
      scope.onUnmount(followTimeline());
      scope.onUnmount(onEvent("replaced", ({ from, to }) => void continueIn(from, to)));
      scope.onUnmount(connectEvents(currentSession));
    };
  }
});

// client/main.ts
var main_exports = {};
__export(main_exports, {
  createPlugin: () => createPlugin
});
module.exports = __toCommonJS(main_exports);

// client/host/plugin.ts
init_fault_bar();

// client/host/feature.tsx
var import_react2 = require("react");
init_fault_bar();
init_services();
var import_jsx_runtime = require("react/jsx-runtime");
var SLOTS = {
  /** Over the whole window, always mounted. */
  overlay: "shell.overlay",
  /** At the right end of the session's header. */
  header: "conversation.session.header.utilities",
  /** Above the composer, also in a session with no turns. */
  dock: "conversation.input.dock",
  /** A row of Settings → General. */
  settings: "settings.general.item"
};
var Boundary = class extends import_react2.Component {
  state = { failed: false };
  static getDerivedStateFromError() {
    return { failed: true };
  }
  componentDidCatch(error) {
    reportFault(this.props.feature, error);
  }
  render() {
    return this.state.failed ? null : this.props.children;
  }
};
function mountFeature(name, mount2) {
  const cleanUps = [];
  const unmount = () => {
    for (const cleanUp of cleanUps.splice(0).reverse()) cleanUp();
  };
  try {
    mount2({
      fill(place, View, order = 50) {
        const slots = service("slots");
        const entry = { name: SLOTS[place], id: `dsh-rollback.${name}.${cleanUps.length}`, order };
        const Guarded = ({ sessionId }) => /* @__PURE__ */ (0, import_jsx_runtime.jsx)(Boundary, { feature: name, children: /* @__PURE__ */ (0, import_jsx_runtime.jsx)(View, { sessionId }) });
        cleanUps.push(slots.inject(entry.name, () => slots.register(entry, Guarded)));
      },
      onUnmount: (cleanUp) => cleanUps.push(cleanUp)
    });
  } catch (error) {
    unmount();
    reportFault(name, error);
  }
  return unmount;
}

// client/host/plugin.ts
init_locale();
init_services();

// client/host/styles.ts
function keepStyles(pluginId, styles) {
  const served = [...document.querySelectorAll(`style[data-plugin="${pluginId}"]`)];
  const tags = styles.map(({ id, css }) => {
    const tag = served.find((candidate) => candidate.dataset.pluginCss === id) ?? document.createElement("style");
    Object.assign(tag.dataset, { plugin: pluginId, pluginCss: id });
    if (tag.textContent !== css) tag.textContent = css;
    return tag;
  });
  const putBack = () => document.head.append(...tags.filter((tag) => !tag.isConnected));
  const observer = new MutationObserver(putBack);
  observer.observe(document.head, { childList: true });
  putBack();
  return () => {
    observer.disconnect();
    for (const tag of tags) tag.remove();
  };
}

// client/host/plugin.ts
var MOUNTED = /* @__PURE__ */ Symbol.for("dsh-rollback.mounted");
var page = globalThis;
function definePlugin(id, styles, loaders) {
  return {
    name: id,
    apply(context) {
      const { root } = context;
      const previous = page[MOUNTED];
      page[MOUNTED] = (async () => {
        await (await previous)?.();
        return mountClient(root, id, styles, loaders);
      })().catch((error) => {
        reportFault("client", error);
        return void 0;
      });
    }
  };
}
async function mountClient(root, id, styles, loaders) {
  const removeStyles = keepStyles(id, styles);
  const features = /* @__PURE__ */ new Map();
  for (const [name, load] of Object.entries(loaders)) {
    try {
      features.set(name, (await load()).mount);
    } catch (error) {
      reportFault(name, error);
    }
  }
  const fiber = root.inject(["slots", "sessions"], (scope) => {
    bindServices(scope);
    followLocale(scope);
    for (const [name, mount2] of features) scope.effect(() => mountFeature(name, mount2));
  });
  return async () => {
    await fiber.dispose();
    removeStyles();
    clearFaults();
  };
}

// client/main.ts
function createPlugin(id, styles) {
  return definePlugin(id, styles, {
    session: () => Promise.resolve().then(() => (init_session(), session_exports))
  });
}
