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
function useStore(store) {
  return (0, import_react.useSyncExternalStore)(store.subscribe, store.get);
}
function useSelection(store, select) {
  return (0, import_react.useSyncExternalStore)(store.subscribe, () => select(store.get()));
}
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
function useMessages(catalogue) {
  return catalogue[useStore(language)];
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
  let viewSentAt = 0;
  const sendView = () => {
    viewSentAt = Date.now();
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ view: view.get() ?? "" }));
  };
  const remind = () => {
    if (Date.now() - viewSentAt >= REMIND_AFTER_MS) sendView();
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
  addEventListener("beforeinput", remind, { capture: true });
  return () => {
    unsubscribe();
    removeEventListener("beforeinput", remind, { capture: true });
    clearTimeout(retry);
    socket.onclose = null;
    socket.close();
  };
}
var FIRST_RETRY_MS, LONGEST_RETRY_MS, REMIND_AFTER_MS, connection, listeners;
var init_events = __esm({
  "client/api/events.ts"() {
    "use strict";
    init_store();
    FIRST_RETRY_MS = 250;
    LONGEST_RETRY_MS = 3e3;
    REMIND_AFTER_MS = 2e4;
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

// client/host/dom.ts
function conversationScroller() {
  return document.querySelector(SCROLLER);
}
function chatFlow() {
  return document.querySelector(FLOW);
}
function ownRail(within) {
  if (within.matches("nav")) return within;
  if (within.matches(`${FLOW}, ${COMPOSER_SEAT}`)) return void 0;
  return [...within.children].map(ownRail).find(Boolean);
}
function composerSeat() {
  return document.querySelector(COMPOSER_SEAT);
}
function composerField() {
  return composerSeat()?.querySelector('textarea, [contenteditable="true"]');
}
function promptRow(promptId) {
  return document.querySelector(`[data-chat-anchor-key$="${CSS.escape(promptId)}"]`);
}
function promptIdOf(row) {
  const [, kindLength = "0", rest = ""] = /^(\d+):(.*)$/.exec(row.dataset.chatAnchorKey ?? "") ?? [];
  return rest.slice(Number(kindLength));
}
function markedSession() {
  return document.querySelector(CONVERSATION)?.dataset.conversationSession;
}
function isInSidePanel(row) {
  const conversation = row.closest(CONVERSATION);
  return conversation !== null && conversation !== document.querySelector(CONVERSATION);
}
var PROMPT_ROW, HUMAN_ROW, ROW, TURN_TAIL, SCROLLER, FLOW, COMPOSER_SEAT, CONVERSATION;
var init_dom = __esm({
  "client/host/dom.ts"() {
    "use strict";
    PROMPT_ROW = '[data-chat-flow-kind="user"]';
    HUMAN_ROW = `${PROMPT_ROW}, [data-chat-flow-kind="steering"]`;
    ROW = "[data-chat-anchor-key]";
    TURN_TAIL = "[data-turn-tail]";
    SCROLLER = "[data-conversation-scroll]";
    FLOW = "[data-chat-flow]";
    COMPOSER_SEAT = "[data-composer-seat]";
    CONVERSATION = "[data-conversation-session]";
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
function onAgentStop(handle) {
  const { list } = service("sessions");
  let wasRunning = false;
  const check = () => {
    const running = list.getSnapshot().byId[currentSession.get() ?? ""]?.running ?? false;
    if (wasRunning && !running) handle();
    wasRunning = running;
  };
  return list.subscribe(check);
}
async function awaitListed(id) {
  const sessions = service("sessions");
  const isListed = () => id in sessions.list.getSnapshot().byId;
  for (let attempt = 0; attempt < 2 && !isListed(); attempt++) await sessions.refresh();
  if (!await waitFor(isListed, OPEN_TIMEOUT_MS)) throw new Error(`DSH does not list session ${id}`);
}
async function fetchMissingTitle(id) {
  const sessions = service("sessions");
  if (askedForTitle.has(id) || sessions.list.getSnapshot().byId[id]?.title !== void 0) return;
  askedForTitle.add(id);
  await sessions.refresh();
}
async function openSession(id) {
  const workspace = optionalService("uiWorkspace");
  if (workspace?.openSession) await workspace.openSession(id);
  else service("sessions").open?.(id);
  if (!await waitFor(() => currentSession.get() === id, OPEN_TIMEOUT_MS)) {
    throw new Error(`DSH did not open session ${id}`);
  }
}
var import_react3, OPEN_TIMEOUT_MS, currentSession, sightings, publishSoon, askedForTitle;
var init_sessions = __esm({
  "client/host/sessions.ts"() {
    "use strict";
    import_react3 = require("react");
    init_store();
    init_wait();
    init_dom();
    init_services();
    OPEN_TIMEOUT_MS = 1e4;
    currentSession = new Store(void 0);
    sightings = /* @__PURE__ */ new Set();
    publishSoon = () => queueMicrotask(() => currentSession.set(markedSession() ?? [...sightings][0]?.sessionId));
    askedForTitle = /* @__PURE__ */ new Set();
  }
});

// client/host/composer.ts
function plainText({ draft, occurrences = [] }) {
  return occurrences.reduceRight(
    (text, { offset, length, clipboardText }) => text.startsWith(clipboardText, offset) ? text : text.slice(0, offset) + clipboardText + text.slice(offset + length),
    draft
  );
}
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
      return { text: plainText(input.state.getSnapshot()), files: attached.map(({ file }) => file) };
    },
    write({ text, files: files2 }) {
      input.setDraft(text);
      for (const id of attachedIds()) {
        input.removeAttachment?.(id);
        input.removeImage?.(id);
        conversation.releaseDraftAttachment?.(id);
        conversation.releaseDraftImage?.(id);
      }
      if (files2.length === 0) return;
      const created = conversation.createDrafts?.(sessionId, files2, false) ?? conversation.createDraftImages?.(files2) ?? [];
      const ids = created.map(({ id }) => id);
      if (!(input.addAttachments?.(ids) ?? input.addImages?.(ids))) throw new Error("the composer refused the attachments");
    }
  };
}
function focusComposer() {
  const field = composerField();
  field?.focus({ preventScroll: true });
  if (field instanceof HTMLTextAreaElement) field.setSelectionRange(field.value.length, field.value.length);
}
var init_composer = __esm({
  "client/host/composer.ts"() {
    "use strict";
    init_dom();
    init_services();
  }
});

// client/session/drafts.ts
function draftOf(text, images) {
  const files2 = images.map(({ mediaType, data, name }) => {
    const bytes = Uint8Array.from(atob(data), (character) => character.charCodeAt(0));
    return new File([bytes], name ?? "", { type: mediaType });
  });
  return { text, files: files2 };
}
function joinDrafts(first, second) {
  const texts = new Set([first.text, second.text].filter((text) => text !== ""));
  return { text: [...texts].join("\n\n"), files: [...first.files, ...second.files] };
}
function withoutDraft(joined, first) {
  const top = first.text === "" ? "" : `${first.text}

`;
  if (!`${joined.text}

`.startsWith(top)) return joined;
  return { text: joined.text.slice(top.length), files: joined.files.filter((file) => !first.files.includes(file)) };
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
  if (isEmpty(draft)) return;
  if (!composer) throw new Error("DSH has no composer to put the message in");
  composer.write(joinDrafts(draft, composer.read()));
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
  lastMove.set({ from, to });
  try {
    await openSession(to);
    addToComposer(composerOf(to), draft);
  } catch (error) {
    addToComposer(source, draft);
    throw error;
  }
}
var lastMove, moves, lastShown, isOn;
var init_succession = __esm({
  "client/session/succession.ts"() {
    "use strict";
    init_composer();
    init_fault_bar();
    init_sessions();
    init_store();
    init_drafts();
    lastMove = new Store(void 0);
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
function openingPrompt(turn) {
  return turn.prompts.find((prompt) => !prompt.steer);
}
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
    // Also when the socket is lost: the answer tells whether it is DSH or the proxy that has gone.
    connection.subscribe(refreshTimeline),
    onAgentStop(() => follower?.refresh("latest")),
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
        timeline.set(known && { ...known, blocked: problem.code });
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
      scope.onUnmount(
        onEvent("timeline", ({ sessionId }) => {
          if (sessionId !== currentSession.get()) void fetchMissingTitle(sessionId);
        })
      );
      scope.onUnmount(connectEvents(currentSession));
    };
  }
});

// client/api/problems.ts
function useProblemText() {
  const texts = useMessages({ en, zh });
  return (problem) => {
    const { code, message } = typeof problem === "string" ? { code: problem, message: "" } : problem;
    const text = texts[code];
    if (text === void 0) return message || code;
    return message && WITH_CAUSE.has(code) ? `${text} (${message.replace(RESTATEMENT, "")})` : text;
  };
}
var en, zh, WITH_CAUSE, RESTATEMENT;
var init_problems = __esm({
  "client/api/problems.ts"() {
    "use strict";
    init_locale();
    en = {
      "bad-json": "The request was malformed.",
      "invalid-args": "The request was refused.",
      "session-not-found": "DSH no longer has this session.",
      "agent-running": "The agent is running. Stop it or wait for it first.",
      "agent-busy": "A message is queued or on its way in this session, or another rewind is. Send or remove queued messages, then try again.",
      "turn-open": "The last turn has not ended. Send another message to go on.",
      "subagent-session": "A subagent's session cannot be rewound. Rewind the session that started it.",
      "turn-unavailable": "That point is not in a completed turn.",
      "nothing-to-remove": "No turn follows this one.",
      "turn-not-found": "That turn is no longer in this conversation.",
      "turn-not-completed": "DSH never closed that turn, or the one before it. Go back one turn further.",
      "undo-not-found": "This can no longer be undone.",
      "version-not-found": "That version is no longer available.",
      "already-undone": "This has already been undone.",
      "no-checkpoint": "The files cannot be restored: there is no usable checkpoint from then.",
      "needs-confirmation": "This would replace newer work. Check the list, then confirm.",
      "plan-stale": "Something changed after the preview, so nothing was done. Check the new list, then confirm again.",
      "workspace-busy": "The files cannot be restored while an agent is running in this workspace.",
      "restore-failed": "A file could not be written, so nothing was changed.",
      "settings-conflict": "The setting was changed elsewhere.",
      "settings-unavailable": "The settings file cannot be read.",
      "settings-failed": "The settings file cannot be written.",
      "checkpoint-failed": "Checkpoints are failing, so the files of new turns cannot be restored.",
      "recovered-completed": "A rewind was interrupted, and has now been completed.",
      "recovered-reverted": "A rewind was interrupted, and has been taken back.",
      unavailable: "DSH is not available.",
      offline: "dsh-rollback is not answering. Check that it is running.",
      unauthorized: "You are not signed in to DSH. Open the address that dsh-rollback printed.",
      internal: "Something went wrong."
    };
    zh = {
      "bad-json": "请求格式有误。",
      "invalid-args": "请求被拒绝。",
      "session-not-found": "DSH 中已没有这个会话。",
      "agent-running": "智能体正在运行，请先停止或等待其完成。",
      "agent-busy": "此会话有排队或发送中的消息，或正在进行另一次回退。请先发送或删除排队的消息，然后重试。",
      "turn-open": "最后一轮尚未结束，再发送一条消息即可继续。",
      "subagent-session": "子智能体的会话无法回退，请在发起它的会话中操作。",
      "turn-unavailable": "该位置不在已完成的轮次中。",
      "nothing-to-remove": "这一轮之后没有其他轮次。",
      "turn-not-found": "该轮次已不在此对话中。",
      "turn-not-completed": "DSH 没有正常结束该轮次或它的上一轮，请再往前回退一轮。",
      "undo-not-found": "此操作已无法撤销。",
      "version-not-found": "该版本已不可用。",
      "already-undone": "此操作已被撤销。",
      "no-checkpoint": "无法恢复文件：当时没有可用的检查点。",
      "needs-confirmation": "这会覆盖较新的内容，请核对列表后确认。",
      "plan-stale": "预览之后内容有变化，因此未执行任何操作。请核对新列表后再次确认。",
      "workspace-busy": "此工作区中有智能体正在运行，暂时无法恢复文件。",
      "restore-failed": "有文件无法写入，因此未做任何更改。",
      "settings-conflict": "该设置已在别处被修改。",
      "settings-unavailable": "无法读取设置文件。",
      "settings-failed": "无法写入设置文件。",
      "checkpoint-failed": "检查点保存失败，新轮次的文件将无法恢复。",
      "recovered-completed": "有一次回退曾被中断，现已完成。",
      "recovered-reverted": "有一次回退曾被中断，现已复原。",
      unavailable: "DSH 当前不可用。",
      offline: "dsh-rollback 没有响应，请确认它正在运行。",
      unauthorized: "尚未登录 DSH，请打开 dsh-rollback 输出的地址。",
      internal: "出错了。"
    };
    WITH_CAUSE = /* @__PURE__ */ new Set([
      "invalid-args",
      "restore-failed",
      "settings-unavailable",
      "settings-failed",
      "checkpoint-failed",
      "unavailable",
      "internal"
    ]);
    RESTATEMENT = /^cannot (read|write) the settings: /;
  }
});

// client/lib/plural.ts
function count(n, noun) {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}
var init_plural = __esm({
  "client/lib/plural.ts"() {
    "use strict";
  }
});

// client/host/primitives.ts
var import_dsh_client_ui_primitives;
var init_primitives = __esm({
  "client/host/primitives.ts"() {
    "use strict";
    import_dsh_client_ui_primitives = require("@deepseek-ai/dsh-client-ui-primitives");
  }
});

// client/ui/icons.tsx
function Icon({ name }) {
  return /* @__PURE__ */ (0, import_jsx_runtime2.jsx)("svg", { className: "dsh-rb-icon", "data-icon": name, viewBox: "0 0 16 16", "aria-hidden": true, children: /* @__PURE__ */ (0, import_jsx_runtime2.jsx)("path", { d: PATHS[name] }) });
}
var import_jsx_runtime2, PATHS;
var init_icons = __esm({
  "client/ui/icons.tsx"() {
    "use strict";
    import_jsx_runtime2 = require("react/jsx-runtime");
    PATHS = {
      edit: "M2.2 11.2 10.6 2.3a1.9 1.9 0 0 1 2.7 0l.3.3a1.9 1.9 0 0 1 0 2.7L5 13.7l-3.3.7zM9.5 14.3h5",
      rollback: "M5.3 2.2 1.7 5.8l3.6 3.6M2 5.8h8.2a4.1 4.1 0 0 1 0 8.2H6",
      withdraw: "M1.7 2v3.8h3.8M2 5.6A6.4 6.4 0 1 1 1.7 9.2",
      changes: "M9.6 1.3H4.7a2 2 0 0 0-2 2v9.4a2 2 0 0 0 2 2h6.6a2 2 0 0 0 2-2V5zM8 4.8v4M6 6.8h4M6 11.4h4",
      undo: "M1.7 2v3.8h3.8M2 5.6A6.4 6.4 0 1 1 1.7 9.2M8.2 5v3.3l2.2 1.4",
      previous: "M10 3.5 5.5 8l4.5 4.5",
      next: "M6 3.5 10.5 8 6 12.5",
      close: "m4 4 8 8M12 4l-8 8",
      check: "m3 8.5 3.3 3.3L13 4.8",
      warning: "M8 1.5a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM8 4.8v3.8M8 11.1v.1",
      outline: "M2.2 3.5h11.6M2.2 8h11.6M2.2 12.5h11.6",
      search: "M7.2 2a5.2 5.2 0 1 0 0 10.4A5.2 5.2 0 0 0 7.2 2zM11 11l3.2 3.2",
      busy: "M14 8a6 6 0 1 1-6-6"
    };
  }
});

// client/ui/IconButton.tsx
function IconButton({ icon, label, reason, expanded, onPress, children }) {
  return /* @__PURE__ */ (0, import_jsx_runtime3.jsx)(import_dsh_client_ui_primitives.Tooltip, { label: reason ?? label, side: "bottom", maxWidth: 320, disabled: expanded, children: /* @__PURE__ */ (0, import_jsx_runtime3.jsxs)(
    "button",
    {
      type: "button",
      className: "dsh-rb-icon-button",
      "aria-label": label,
      "aria-description": reason,
      "aria-disabled": reason !== void 0,
      "aria-expanded": expanded,
      onClick: (event) => {
        if (reason === void 0 && event.detail !== 2) onPress(event.currentTarget);
      },
      children: [
        /* @__PURE__ */ (0, import_jsx_runtime3.jsx)(Icon, { name: icon }),
        children
      ]
    }
  ) });
}
var import_jsx_runtime3;
var init_IconButton = __esm({
  "client/ui/IconButton.tsx"() {
    "use strict";
    init_primitives();
    init_icons();
    import_jsx_runtime3 = require("react/jsx-runtime");
  }
});

// client/ui/DockLine.tsx
function DockLine({ icon, text, onDismiss, children }) {
  const dismiss = useMessages({ en: "Dismiss", zh: "关闭" });
  const close = () => {
    onDismiss?.();
    focusComposer();
  };
  return /* @__PURE__ */ (0, import_jsx_runtime4.jsxs)("div", { className: "dsh-rb-dock dsh-rb-docked", role: "status", children: [
    /* @__PURE__ */ (0, import_jsx_runtime4.jsx)(Icon, { name: icon }),
    /* @__PURE__ */ (0, import_jsx_runtime4.jsx)("span", { className: "dsh-rb-dock-text", children: text }),
    /* @__PURE__ */ (0, import_jsx_runtime4.jsxs)("span", { className: "dsh-rb-dock-controls", children: [
      children,
      onDismiss && /* @__PURE__ */ (0, import_jsx_runtime4.jsx)(IconButton, { icon: "close", label: dismiss, onPress: close })
    ] })
  ] });
}
var import_jsx_runtime4;
var init_DockLine = __esm({
  "client/ui/DockLine.tsx"() {
    "use strict";
    init_composer();
    init_locale();
    init_IconButton();
    init_icons();
    import_jsx_runtime4 = require("react/jsx-runtime");
  }
});

// client/status/index.tsx
var status_exports = {};
__export(status_exports, {
  mount: () => mount2
});
function useLasting(condition) {
  const [lasting, setLasting] = (0, import_react4.useState)(false);
  (0, import_react4.useEffect)(() => {
    if (!condition) return;
    const timer = setTimeout(() => setLasting(true), NOTICEABLE_MS);
    return () => {
      clearTimeout(timer);
      setLasting(false);
    };
  }, [condition]);
  return condition && lasting;
}
function Status({ sessionId }) {
  const describe = useProblemText();
  const waitingText = useMessages(waiting);
  const progress = useStore(capture);
  const recovered = useStore(recovery);
  const warning = useSelection(timeline, (current) => current?.warning);
  const dismissed2 = useStore(dismissedWarning);
  const unanswered = useStore(timelineProblem);
  const outage = useStore(connection) === "lost" ? unanswered ?? "offline" : unanswered;
  const isWaiting = useLasting(progress?.sessionId === sessionId);
  const isOut = useLasting(outage !== void 0);
  return /* @__PURE__ */ (0, import_jsx_runtime5.jsxs)(import_jsx_runtime5.Fragment, { children: [
    isOut && outage && /* @__PURE__ */ (0, import_jsx_runtime5.jsx)(DockLine, { icon: "warning", text: describe(outage) }),
    warning && warning.message !== dismissed2 && /* @__PURE__ */ (0, import_jsx_runtime5.jsx)(DockLine, { icon: "warning", text: describe(warning), onDismiss: () => dismissedWarning.set(warning.message) }),
    recovered && /* @__PURE__ */ (0, import_jsx_runtime5.jsx)(DockLine, { icon: "warning", text: describe(recovered.completed ? "recovered-completed" : "recovered-reverted"), onDismiss: () => recovery.set(void 0) }),
    isWaiting && progress && /* @__PURE__ */ (0, import_jsx_runtime5.jsx)(DockLine, { icon: "busy", text: waitingText(progress.files) })
  ] });
}
function dropOutdatedRecovery() {
  if ((timeline.get()?.lastOperation?.time ?? 0) > (recovery.get()?.time ?? Infinity)) recovery.set(void 0);
}
var import_react4, import_jsx_runtime5, NOTICEABLE_MS, waiting, capture, recovery, dismissedWarning, mount2;
var init_status = __esm({
  "client/status/index.tsx"() {
    "use strict";
    import_react4 = require("react");
    init_events();
    init_problems();
    init_locale();
    init_plural();
    init_store();
    init_timeline();
    init_DockLine();
    import_jsx_runtime5 = require("react/jsx-runtime");
    NOTICEABLE_MS = 500;
    waiting = {
      en: (files2) => `Saving a checkpoint before your message is sent… ${count(files2, "file")} read`,
      zh: (files2) => `正在保存检查点，随后发送消息…已读取 ${files2} 个文件`
    };
    capture = new Store(void 0);
    recovery = new Store(void 0);
    dismissedWarning = new Store(void 0);
    mount2 = (scope) => {
      scope.onUnmount(onEvent("capture", (event) => capture.set(event.done ? void 0 : event)));
      scope.onUnmount(connection.subscribe(() => capture.set(void 0)));
      scope.onUnmount(onEvent("notice", ({ completed }) => recovery.set({ completed, time: Date.now() })));
      scope.onUnmount(timeline.subscribe(dropOutdatedRecovery));
      scope.fill("dock", Status, -20);
    };
  }
});

// client/host/seats.ts
function neighbourIn(row) {
  if (row.matches(PROMPT_ROW)) {
    return [...row.querySelectorAll("button")].findLast((button) => !button.closest(".dsh-rb-seat, .dsh-rb-cover"));
  }
  const icons = row.lastElementChild;
  return icons?.querySelector(':scope > [data-slot$=".assistant-actions"]') ?? icons?.querySelector(":scope > button");
}
function addSeat(row) {
  const neighbour = neighbourIn(row);
  if (!neighbour || isInSidePanel(row)) return void 0;
  const element = Object.assign(document.createElement("span"), { className: "dsh-rb-seat" });
  neighbour.after(element);
  const place3 = { key: nextKey++, row, element };
  return row.matches(PROMPT_ROW) ? { ...place3, kind: "prompt", promptId: promptIdOf(row) } : { ...place3, kind: "answer", turn: Number(row.dataset.turnTail) };
}
function watchSeats() {
  let nearness;
  function seatNearRows(entries) {
    const rows = new Set(entries.filter(({ isIntersecting }) => isIntersecting).map(({ target }) => target));
    for (const row of rows) nearness?.unobserve(row);
    if (rows.size > 0) seats.set([...seats.get(), ...[...rows].flatMap((row) => addSeat(row) ?? [])]);
  }
  function scan() {
    const kept = seats.get().filter(({ element }) => element.isConnected);
    if (kept.length < seats.get().length) seats.set(kept);
    const root = conversationScroller();
    if (nearness?.root !== root) {
      nearness?.disconnect();
      nearness = new IntersectionObserver(seatNearRows, { root, rootMargin: "100% 0px" });
    }
    const seated = new Set(kept.map(({ row }) => row));
    for (const row of document.querySelectorAll(ROWS)) if (!seated.has(row)) nearness.observe(row);
  }
  const holdsRow = (node) => node instanceof Element && (node.matches(ROWS) || node.querySelector(ROWS) !== null);
  const touchesRow = ({ target, addedNodes, removedNodes }) => target instanceof Element && target.closest(ROWS) !== null && !target.closest(".dsh-rb-seat, .dsh-rb-cover") || [...addedNodes, ...removedNodes].some(holdsRow);
  const observer = new MutationObserver((records) => {
    if (records.some(touchesRow)) scan();
  });
  observer.observe(document.body, { childList: true, subtree: true });
  scan();
  return () => {
    observer.disconnect();
    nearness?.disconnect();
    for (const { element } of seats.get()) element.remove();
    seats.set([]);
  };
}
function coverRow(row, cover) {
  cover.className = "dsh-rb-cover";
  row.append(cover);
  row.toggleAttribute("data-dsh-rb-covered", true);
  const observer = new ResizeObserver(() => {
    if (cover.contains(document.activeElement)) scrollClearOfComposer(cover);
  });
  observer.observe(cover);
  return () => {
    observer.disconnect();
    cover.remove();
    row.toggleAttribute("data-dsh-rb-covered", false);
  };
}
function scrollClearOfComposer(element) {
  element.style.scrollMarginBlock = `16px ${(composerSeat()?.offsetHeight ?? 0) + 16}px`;
  element.scrollIntoView({ block: "nearest" });
}
var ROWS, seats, nextKey;
var init_seats = __esm({
  "client/host/seats.ts"() {
    "use strict";
    init_store();
    init_dom();
    ROWS = `${PROMPT_ROW}, ${TURN_TAIL}`;
    seats = new Store([]);
    nextKey = 0;
  }
});

// client/session/turn-actions.ts
function actionsOf(turn, timeline2) {
  const offered = {
    changes: turn.changed > 0,
    edit: openingPrompt(turn) !== void 0,
    withdraw: true,
    rollback: turn.endSeq !== void 0 && turn.turn !== timeline2.turns.at(-1)?.turn
  };
  return Object.keys(offered).filter((action) => offered[action]);
}
var startTurnAction, armedAnchor;
var init_turn_actions = __esm({
  "client/session/turn-actions.ts"() {
    "use strict";
    init_store();
    init_timeline();
    startTurnAction = new Store(void 0);
    armedAnchor = new Store(void 0);
  }
});

// client/host/scroll.ts
function lastRowAtTop(rows, scroller) {
  let [low, high] = [0, rows.length];
  while (low < high) {
    const middle = low + high >> 1;
    const row = rows[middle];
    if (row && offsetOf(row, scroller) <= TOP_BAND) low = middle + 1;
    else high = middle;
  }
  return rows[low - 1];
}
function place(row, scroller, offset) {
  const distance = offsetOf(row, scroller) - offset;
  if (Math.abs(distance) < 1) return;
  const before = scroller.scrollTop;
  scroller.scrollTop += distance;
  if (scroller.scrollTop !== before) scroller.dispatchEvent(new Event("scroll"));
}
function scrollToTop(row) {
  const scroller = conversationScroller();
  if (scroller) place(row, scroller, TOP_MARGIN);
}
function holdReadingPosition() {
  const scroller = conversationScroller();
  const flow = chatFlow();
  if (!scroller || !flow) return () => void 0;
  const note = () => {
    const rows = [...flow.querySelectorAll(`${ROW}:not(:empty, [hidden], ${ROW} *)`)];
    const row = lastRowAtTop(rows, scroller) ?? rows[0];
    const following = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight <= FOLLOW_DISTANCE;
    return { first: flow.querySelector(ROW), row, offset: row ? offsetOf(row, scroller) : 0, following };
  };
  let held = note();
  const restore = () => {
    if (held.row?.isConnected && !held.following) place(held.row, scroller, held.offset);
  };
  const keep = () => {
    if (flow.querySelector(ROW) !== held.first) restore();
    held = note();
  };
  const sizes = new ResizeObserver(keep);
  sizes.observe(flow);
  scroller.addEventListener("scroll", keep, { passive: true });
  return () => {
    sizes.disconnect();
    scroller.removeEventListener("scroll", keep);
    restore();
  };
}
var TOP_MARGIN, TOP_BAND, FOLLOW_DISTANCE, offsetOf;
var init_scroll = __esm({
  "client/host/scroll.ts"() {
    "use strict";
    init_dom();
    TOP_MARGIN = 16;
    TOP_BAND = 2 * TOP_MARGIN;
    FOLLOW_DISTANCE = 25;
    offsetOf = (row, scroller) => row.getBoundingClientRect().top - scroller.getBoundingClientRect().top;
  }
});

// client/host/history.ts
function loadOlder(session, scale) {
  const { history } = session;
  if (typeof history !== "function") return session.loadOlder();
  session.history = (page2) => history.call(session, { ...page2, maxMessages: Math.round(page2.maxMessages * scale) });
  try {
    return session.loadOlder();
  } finally {
    session.history = history;
  }
}
async function loadPromptRow(promptId, signal) {
  const sessionId = currentSession.get();
  const session = sessionId === void 0 ? void 0 : service("sessions").binding(sessionId)?.session;
  const isWanted = () => !signal?.aborted && currentSession.get() === sessionId;
  let fruitless = 0;
  let scale = 1;
  const release = holdReadingPosition();
  try {
    while (isWanted() && !promptRow(promptId) && session?.getSnapshot().hasMore && fruitless < MAX_FRUITLESS_PAGES) {
      const before = rowCount();
      await loadOlder(session, scale);
      await waitFor(() => !session.getSnapshot().loadingOlder, PAGE_TIMEOUT_MS);
      fruitless = await waitFor(() => rowCount() > before, RENDER_TIMEOUT_MS) ? 0 : fruitless + 1;
      scale = fruitless > 0 ? 1 : Math.min(scale * PAGE_GROWTH, MAX_PAGE_SCALE);
    }
  } finally {
    release();
  }
  if (!isWanted()) return void 0;
  return await waitFor(() => promptRow(promptId), RENDER_TIMEOUT_MS) ?? void 0;
}
var PAGE_TIMEOUT_MS, RENDER_TIMEOUT_MS, MAX_FRUITLESS_PAGES, PAGE_GROWTH, MAX_PAGE_SCALE, rowCount;
var init_history = __esm({
  "client/host/history.ts"() {
    "use strict";
    init_wait();
    init_dom();
    init_scroll();
    init_services();
    init_sessions();
    PAGE_TIMEOUT_MS = 3e4;
    RENDER_TIMEOUT_MS = 1e3;
    MAX_FRUITLESS_PAGES = 3;
    PAGE_GROWTH = 1.5;
    MAX_PAGE_SCALE = 16;
    rowCount = () => document.querySelectorAll(ROW).length;
  }
});

// client/rewind/edits.ts
function openEditor(sessionId, turn, opener) {
  const prompt = openingPrompt(turn);
  if (!prompt) return;
  const edit = edits.get().get(prompt.id) ?? {
    sessionId,
    original: prompt.text,
    text: new Store(prompt.text),
    opener,
    saving: false,
    summoned: new Store(false)
  };
  edit.summoned.set(true);
  edits.set(new Map(edits.get()).set(prompt.id, edit));
  loadPromptRow(prompt.id).then(
    (row) => row && scrollClearOfComposer(row),
    (error) => reportFault("history", error)
  );
}
function closeEditor(promptId) {
  edits.set(new Map([...edits.get()].filter(([id]) => id !== promptId)));
}
async function saveEdit(promptId, edit, review) {
  if (edit.saving) return;
  edit.saving = true;
  if (await review.confirm(edit.text.get())) closeEditor(promptId);
  edit.saving = false;
  rescueOrphans();
}
function rescueOrphans() {
  const shown = timeline.get();
  for (const [promptId, edit] of edits.get()) {
    if (edit.saving || edit.sessionId !== shown?.sessionId) continue;
    if (shown.turns.some((turn) => openingPrompt(turn)?.id === promptId)) continue;
    const text = edit.text.get();
    const composer = composerOf(edit.sessionId);
    if (!composer) continue;
    if (text !== edit.original) addToComposer(composer, { text, files: [] });
    closeEditor(promptId);
  }
}
function followMove() {
  const move2 = lastMove.get();
  for (const edit of edits.get().values()) {
    if (edit.sessionId === move2?.from) edit.sessionId = move2.to;
  }
}
function guardEdits() {
  const warnBeforeLeaving = (event) => {
    if ([...edits.get().values()].some((edit) => edit.text.get() !== edit.original)) event.preventDefault();
  };
  addEventListener("beforeunload", warnBeforeLeaving);
  const subscriptions = [timeline.subscribe(rescueOrphans), lastMove.subscribe(followMove)];
  return () => {
    removeEventListener("beforeunload", warnBeforeLeaving);
    for (const unsubscribe of subscriptions) unsubscribe();
  };
}
var edits;
var init_edits = __esm({
  "client/rewind/edits.ts"() {
    "use strict";
    init_composer();
    init_fault_bar();
    init_history();
    init_seats();
    init_store();
    init_succession();
    init_timeline();
    edits = new Store(/* @__PURE__ */ new Map());
  }
});

// client/api/use-reply.ts
function useReply(request) {
  const [last, setLast] = (0, import_react5.useState)();
  (0, import_react5.useEffect)(() => {
    let wanted = true;
    const settle = (answer) => {
      if (wanted) setLast({ request, answer });
    };
    request().then(
      (reply) => settle({ reply }),
      (error) => settle({ problem: problemOf(error) })
    );
    return () => {
      wanted = false;
    };
  }, [request]);
  return last?.request === request ? last.answer : {};
}
var import_react5;
var init_use_reply = __esm({
  "client/api/use-reply.ts"() {
    "use strict";
    import_react5 = require("react");
    init_client();
  }
});

// client/rewind/messages.ts
var en2, zh2, messages2;
var init_messages = __esm({
  "client/rewind/messages.ts"() {
    "use strict";
    init_plural();
    en2 = {
      title: {
        withdraw: (turn) => `Withdraw turn ${turn}?`,
        rollback: (turn) => `Roll back to turn ${turn}?`,
        switch: (position) => `Switch to version ${position}?`,
        undo: "Undo the last rewind?"
      },
      confirm: { edit: "Save and resend", rollback: "Roll back", withdraw: "Withdraw", switch: "Switch", undo: "Undo" },
      confirmFiles: "Restore files",
      confirmConversation: (verb) => `${verb} conversation only`,
      cancel: "Cancel",
      retry: "Try again",
      keepSource: "Keep the original in the sidebar",
      conversation: "Conversation",
      turnsGo: (n) => `${count(n, "turn")} will go`,
      turnsReturn: "Goes back to how it was",
      turnsSwap: (n) => `${count(n, "turn")} will give way to the other version`,
      turnsStay: "Stays as it is",
      editDrops: (later) => later === 0 ? "This turn is answered anew" : `This turn is answered anew, and ${count(later, "later turn")} will go`,
      more: (n) => `and ${n} more`,
      noPrompt: "(no text)",
      files: "Files",
      comparing: "Comparing…",
      filesUnchanged: "Nothing to restore",
      filesRestored: (n) => `${count(n, "file")} will be restored`,
      someFilesRestored: (n, total) => `${n.toLocaleString("en")} of ${count(total, "file")} will be restored`,
      filesStay: (n) => `These turns changed ${count(n, "file")}. Tick to restore ${n === 1 ? "it" : "them"} too`,
      filesDiffer: (n) => `That version differs in ${count(n, "file")}. Tick to restore ${n === 1 ? "it" : "them"} too`,
      filesUntouched: "Stay as they are",
      overwrites: (n) => `This replaces other work in ${count(n, "file")}, done by hand or in another session.`,
      late: "The checkpoint was taken late, so it may already hold some of these changes.",
      headMoved: "Git's HEAD has moved since. It stays where it is, so restored files may show as uncommitted changes.",
      skipped: (n) => `${count(n, "path")} out of scope, left alone`,
      skippedBecause: {
        ignored: "ignored",
        "too-large": "too large",
        "too-many": "too many files",
        special: "special file",
        unreadable: "unreadable"
      },
      editLabel: "Edit the prompt",
      editHint: (modifier) => `${modifier}+Enter to send, Esc to cancel`,
      keepsImages: (n) => `${count(n, "image")} will be sent again`,
      previousVersion: "Previous version",
      nextVersion: "Next version",
      versionOf: (position, total) => `Version ${position} of ${total}`,
      laterVersions: "Later turns are kept in another version",
      done: {
        edit: "Prompt edited",
        rollback: "Rolled back",
        withdraw: "Withdrawn",
        switch: "Version switched",
        undo: "Undone"
      },
      redone: "Redone",
      doneFiles: (n) => `${count(n, "file")} restored`,
      sourceKept: "The original has unfinished work, so it stays in the sidebar",
      undo: "Undo",
      redo: "Redo",
      undoLast: "Undo the last rewind",
      emptied: "This conversation was withdrawn from its first turn",
      openEmptied: "Go to the new session"
    };
    zh2 = {
      title: {
        withdraw: (turn) => `撤回第 ${turn} 轮？`,
        rollback: (turn) => `回退到第 ${turn} 轮？`,
        switch: (position) => `切换到版本 ${position}？`,
        undo: "撤销上一次回退操作？"
      },
      confirm: { edit: "保存并重新发送", rollback: "回退", withdraw: "撤回", switch: "切换", undo: "撤销" },
      confirmFiles: "恢复文件",
      confirmConversation: (verb) => `仅${verb}对话`,
      cancel: "取消",
      retry: "重试",
      keepSource: "在侧边栏保留原会话",
      conversation: "对话",
      turnsGo: (n) => `将移除 ${n} 轮`,
      turnsReturn: "将回到之前的状态",
      turnsSwap: (n) => `${n} 轮将换成另一个版本`,
      turnsStay: "保持不变",
      editDrops: (later) => later === 0 ? "本轮将重新回答" : `本轮将重新回答，之后的 ${later} 轮将被移除`,
      more: (n) => `还有 ${n} 项`,
      noPrompt: "（无文字）",
      files: "文件",
      comparing: "正在比较…",
      filesUnchanged: "没有需要恢复的文件",
      filesRestored: (n) => `将恢复 ${n} 个文件`,
      someFilesRestored: (n, total) => `将恢复 ${total} 个文件中的 ${n} 个`,
      filesStay: (n) => `这些轮次改动了 ${n} 个文件，勾选可一并恢复`,
      filesDiffer: (n) => `该版本有 ${n} 个文件不同，勾选可一并恢复`,
      filesUntouched: "保持不变",
      overwrites: (n) => `这将覆盖 ${n} 个文件中手动或其他会话所做的修改。`,
      late: "检查点保存得较晚，其中可能已包含部分改动。",
      headMoved: "Git 的 HEAD 此后已移动。它将保持不变，因此恢复的文件可能显示为未提交的改动。",
      skipped: (n) => `${n} 个路径不在范围内，保持不变`,
      skippedBecause: { ignored: "已忽略", "too-large": "过大", "too-many": "文件过多", special: "特殊文件", unreadable: "无法读取" },
      editLabel: "编辑消息",
      editHint: (modifier) => `${modifier}+Enter 发送，Esc 取消`,
      keepsImages: (n) => `${n} 张图片将一并重新发送`,
      previousVersion: "上一个版本",
      nextVersion: "下一个版本",
      versionOf: (position, total) => `第 ${position} 个版本，共 ${total} 个`,
      laterVersions: "之后的轮次保留在另一个版本中",
      done: { edit: "已编辑消息", rollback: "已回退", withdraw: "已撤回", switch: "已切换版本", undo: "已撤销" },
      redone: "已重做",
      doneFiles: (n) => `已恢复 ${n} 个文件`,
      sourceKept: "原会话还有未完成的工作，因此保留在侧边栏",
      undo: "撤销",
      redo: "重做",
      undoLast: "撤销上一次回退操作",
      emptied: "此对话已从第一轮起撤回",
      openEmptied: "前往新会话"
    };
    messages2 = { en: en2, zh: zh2 };
  }
});

// client/rewind/emptied.tsx
function rememberEmptied(original, empty) {
  localStorage.setItem(keyOf(original), empty);
}
async function emptySuccessor(original) {
  const remembered = localStorage.getItem(keyOf(original));
  if (remembered === null) return void 0;
  const { sessionId, turns } = await api.timeline({ sessionId: remembered });
  if (turns.length === 0) return sessionId;
  localStorage.removeItem(keyOf(original));
  return void 0;
}
function EmptiedNotice({ sessionId = "" }) {
  const t = useMessages(messages2);
  const { reply: successor } = useReply((0, import_react6.useCallback)(() => emptySuccessor(sessionId), [sessionId]));
  const [dismissed2, setDismissed] = (0, import_react6.useState)();
  if (successor === void 0 || successor === dismissed2) return null;
  const dismiss = () => {
    localStorage.removeItem(keyOf(sessionId));
    setDismissed(successor);
  };
  return /* @__PURE__ */ (0, import_jsx_runtime6.jsx)(DockLine, { icon: "withdraw", text: t.emptied, onDismiss: dismiss, children: /* @__PURE__ */ (0, import_jsx_runtime6.jsx)(import_dsh_client_ui_primitives.Button, { variant: "outline", size: "sm", onClick: () => void openSession(successor).catch((error) => reportFault("session", error)), children: t.openEmptied }) });
}
var import_react6, import_jsx_runtime6, keyOf;
var init_emptied = __esm({
  "client/rewind/emptied.tsx"() {
    "use strict";
    import_react6 = require("react");
    init_client();
    init_use_reply();
    init_fault_bar();
    init_locale();
    init_primitives();
    init_sessions();
    init_DockLine();
    init_messages();
    import_jsx_runtime6 = require("react/jsx-runtime");
    keyOf = (sessionId) => `dsh-rollback:emptied:${sessionId}`;
  }
});

// client/ui/Note.tsx
function Note({ tone, children }) {
  return /* @__PURE__ */ (0, import_jsx_runtime7.jsxs)("p", { className: "dsh-rb-note", "data-tone": tone, role: tone === "error" ? "alert" : "status", children: [
    /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(Icon, { name: "warning" }),
    /* @__PURE__ */ (0, import_jsx_runtime7.jsx)("span", { children })
  ] });
}
var import_jsx_runtime7;
var init_Note = __esm({
  "client/ui/Note.tsx"() {
    "use strict";
    init_icons();
    import_jsx_runtime7 = require("react/jsx-runtime");
  }
});

// client/files/messages.ts
var en3, zh3, messages3;
var init_messages2 = __esm({
  "client/files/messages.ts"() {
    "use strict";
    init_plural();
    en3 = {
      /** What a turn did. */
      did: { modify: "Modified", restore: "Modified", create: "Added", delete: "Deleted" },
      /** What a rewind will do. */
      will: { modify: "Restore", restore: "Restore", create: "Re-create", delete: "Delete" },
      origin: { both: "Also changed elsewhere", outside: "Not from these turns" },
      originHint: {
        both: "May also hold work from elsewhere: by hand, in another session, or moved in. Restoring it replaces that.",
        outside: "Changed only between turns, or only moved here by them. It is left alone unless you tick it."
      },
      summary: { binary: "binary", large: "too large to compare", folder: "folder", symlink: "link", mode: "permissions" },
      tick: (path) => `Restore ${path}`,
      tickAll: "Tick all listed files",
      filter: "Filter by path",
      noMatch: "No path matches.",
      showMore: (hidden) => `Show more (${count(hidden, "file")} left)`,
      changesOf: (turn) => `What turn ${turn} changed`,
      noChanges: "This turn changed no files.",
      close: "Close",
      loading: "Loading…",
      noLines: "No lines to show.",
      truncated: "The rest of this diff is not shown."
    };
    zh3 = {
      did: { modify: "修改", restore: "修改", create: "新增", delete: "删除" },
      will: { modify: "还原", restore: "还原", create: "重建", delete: "删除" },
      origin: { both: "别处也改过", outside: "非这些轮次所改" },
      originHint: {
        both: "可能还包含别处的内容（手动修改、其他会话或从别处移入），恢复将覆盖这些内容。",
        outside: "仅在轮次之间被修改，或只是被这些轮次移到此处。除非勾选，否则保持不变。"
      },
      summary: { binary: "二进制", large: "过大，无法比较", folder: "文件夹", symlink: "链接", mode: "权限" },
      tick: (path) => `恢复 ${path}`,
      tickAll: "勾选列出的所有文件",
      filter: "按路径筛选",
      noMatch: "没有匹配的路径。",
      showMore: (hidden) => `显示更多（还有 ${hidden} 个文件）`,
      changesOf: (turn) => `第 ${turn} 轮的改动`,
      noChanges: "本轮没有改动文件。",
      close: "关闭",
      loading: "加载中…",
      noLines: "没有可显示的行。",
      truncated: "其余差异未显示。"
    };
    messages3 = { en: en3, zh: zh3 };
  }
});

// client/files/DiffView.tsx
function Hunk({ oldStart, newStart, lines }) {
  let [oldLine, newLine] = [oldStart, newStart];
  return /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("div", { className: "dsh-rb-hunk", children: lines.map((line, index) => {
    const sign = line.charAt(0);
    const number = sign === "-" ? oldLine : newLine;
    if (sign !== "+") oldLine++;
    if (sign !== "-") newLine++;
    const Line = sign === "+" ? "ins" : sign === "-" ? "del" : "span";
    return /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(Line, { "data-gutter": `${number} ${sign}`, children: line.slice(1) }, index);
  }) });
}
function DiffView({ source, path }) {
  const t = useMessages(messages3);
  const describe = useProblemText();
  const { reply, problem } = useReply((0, import_react7.useCallback)(() => api.diff({ ...source, path }), [source, path]));
  if (!reply) return /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("p", { className: "dsh-rb-diff-note", children: problem ? describe(problem) : t.loading });
  if (reply.hunks.length === 0) return /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("p", { className: "dsh-rb-diff-note", children: t.noLines });
  return /* @__PURE__ */ (0, import_jsx_runtime8.jsxs)(import_jsx_runtime8.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("div", { className: "dsh-rb-diff", children: reply.hunks.map((hunk, index) => /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(Hunk, { ...hunk }, index)) }),
    reply.truncated && /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("p", { className: "dsh-rb-diff-note", children: t.truncated })
  ] });
}
var import_react7, import_jsx_runtime8;
var init_DiffView = __esm({
  "client/files/DiffView.tsx"() {
    "use strict";
    import_react7 = require("react");
    init_client();
    init_problems();
    init_use_reply();
    init_locale();
    init_messages2();
    import_jsx_runtime8 = require("react/jsx-runtime");
  }
});

// client/files/FileRow.tsx
var import_react8, import_jsx_runtime9, FileRow;
var init_FileRow = __esm({
  "client/files/FileRow.tsx"() {
    "use strict";
    import_react8 = require("react");
    init_locale();
    init_icons();
    init_DiffView();
    init_messages2();
    import_jsx_runtime9 = require("react/jsx-runtime");
    FileRow = (0, import_react8.memo)(function FileRow2({ file, counts, source, startsOpen, ticked, onTick }) {
      const t = useMessages(messages3);
      const [open, setOpen] = (0, import_react8.useState)(startsOpen);
      const { path, action } = file;
      const origin = "origin" in file ? file.origin : void 0;
      const nameAt = path.lastIndexOf("/") + 1;
      return /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)("li", { className: "dsh-rb-file", "data-origin": origin, "data-ticked": ticked, children: [
        /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)("div", { className: "dsh-rb-file-line", children: [
          onTick && /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("input", { type: "checkbox", "aria-label": t.tick(path), checked: ticked, onChange: () => onTick([path], !ticked) }),
          /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)("button", { type: "button", "aria-expanded": open, disabled: counts.summary !== void 0, onClick: () => setOpen(!open), children: [
            /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(Icon, { name: "next" }),
            /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)("span", { className: "dsh-rb-path", title: path, children: [
              /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("span", { children: path.slice(0, nameAt) }),
              /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("span", { children: path.slice(nameAt) })
            ] }),
            origin && origin !== "turn" && /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("span", { className: "dsh-rb-origin", title: t.originHint[origin], children: t.origin[origin] }),
            /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)("span", { className: "dsh-rb-counts", children: [
              counts.summary && t.summary[counts.summary],
              Boolean(counts.added) && /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)("ins", { children: [
                "+",
                counts.added
              ] }),
              Boolean(counts.removed) && /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)("del", { children: [
                "−",
                counts.removed
              ] })
            ] }),
            /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("span", { className: "dsh-rb-verb", "data-action": action, children: (origin ? t.will : t.did)[action] })
          ] })
        ] }),
        open && !counts.summary && /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(DiffView, { source, path })
      ] });
    });
  }
});

// client/files/use-line-counts.ts
function useLineCounts(source, shown) {
  const cache = (0, import_react9.useMemo)(() => ({ source, asked: /* @__PURE__ */ new Set(), counts: /* @__PURE__ */ new Map() }), [source]);
  const [, setAnswers] = (0, import_react9.useState)(0);
  (0, import_react9.useEffect)(() => {
    const paths = shown.filter(({ path, added, summary }) => added === void 0 && !summary && !cache.asked.has(path)).slice(0, MAX_PATHS_PER_REQUEST).map(({ path }) => path);
    if (paths.length === 0) return;
    for (const path of paths) cache.asked.add(path);
    api.stats({ ...cache.source, paths }).then(
      ({ files: files2 }) => {
        for (const file of files2) cache.counts.set(file.path, file);
        setAnswers((answers) => answers + 1);
      },
      // The rows do without counts. Opening one shows the reason.
      () => void 0
    );
  }, [cache, shown]);
  return (file) => cache.counts.get(file.path) ?? file;
}
var import_react9, MAX_PATHS_PER_REQUEST;
var init_use_line_counts = __esm({
  "client/files/use-line-counts.ts"() {
    "use strict";
    import_react9 = require("react");
    init_client();
    MAX_PATHS_PER_REQUEST = 500;
  }
});

// client/files/FileList.tsx
function FileList({ files: files2, source, ticks }) {
  const t = useMessages(messages3);
  const [filter, setFilter] = (0, import_react10.useState)("");
  const [limit, setLimit] = (0, import_react10.useState)(PAGE_SIZE);
  const matches = (0, import_react10.useMemo)(() => {
    const needle = filter.trim().toLowerCase();
    return files2.filter(({ path }) => path.toLowerCase().includes(needle));
  }, [files2, filter]);
  const shown = (0, import_react10.useMemo)(() => matches.slice(0, limit), [matches, limit]);
  const countsOf = useLineCounts(source, shown);
  const tickedCount = ticks ? matches.filter(ticks.has).length : 0;
  return /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)("div", { className: "dsh-rb-files", children: [
    files2.length > SHORT_LIST && /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)("div", { className: "dsh-rb-file-line dsh-rb-file-tools", children: [
      ticks && /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(
        "input",
        {
          type: "checkbox",
          "aria-label": t.tickAll,
          checked: tickedCount > 0,
          ref: (box) => {
            if (box) box.indeterminate = tickedCount > 0 && tickedCount < matches.length;
          },
          onChange: ({ target }) => ticks.set(matches.map(({ path }) => path), target.checked)
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(
        "input",
        {
          type: "text",
          "aria-label": t.filter,
          placeholder: t.filter,
          value: filter,
          onChange: ({ target }) => {
            setFilter(target.value);
            setLimit(PAGE_SIZE);
          }
        }
      )
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("ul", { children: shown.map((file) => /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(
      FileRow,
      {
        file,
        counts: countsOf(file),
        source,
        startsOpen: !ticks && files2.length <= SHORT_LIST,
        ticked: ticks?.has(file),
        onTick: ticks?.set
      },
      file.path
    )) }),
    matches.length === 0 && /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("p", { className: "dsh-rb-diff-note", children: t.noMatch }),
    matches.length > limit && /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("button", { type: "button", className: "dsh-rb-link", onClick: () => setLimit(limit + PAGE_SIZE), children: t.showMore(matches.length - limit) })
  ] });
}
var import_react10, import_jsx_runtime10, PAGE_SIZE, SHORT_LIST;
var init_FileList = __esm({
  "client/files/FileList.tsx"() {
    "use strict";
    import_react10 = require("react");
    init_locale();
    init_FileRow();
    init_messages2();
    init_use_line_counts();
    import_jsx_runtime10 = require("react/jsx-runtime");
    PAGE_SIZE = 100;
    SHORT_LIST = 8;
  }
});

// client/files/Changes.tsx
function Changes({ source, opener, onClose }) {
  const t = useMessages(messages3);
  const describe = useProblemText();
  const { reply, problem } = useReply((0, import_react11.useCallback)(() => api.changes(source), [source]));
  const body = (0, import_react11.useRef)(null);
  (0, import_react11.useEffect)(() => {
    body.current?.focus();
    return () => opener.focus({ preventScroll: true });
  }, [opener]);
  function content() {
    if (problem) return /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(Note, { tone: "error", children: describe(problem) });
    if (!reply) return t.loading;
    return reply.files.length > 0 ? /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(FileList, { files: reply.files, source }) : t.noChanges;
  }
  return /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(import_dsh_client_ui_primitives.Modal, { open: true, title: t.changesOf(source.turn), closeLabel: t.close, className: "dsh-rb-changes", onClose, children: /* @__PURE__ */ (0, import_jsx_runtime11.jsx)("div", { ref: body, className: "dsh-rb-changes-body", tabIndex: -1, children: content() }) });
}
var import_react11, import_jsx_runtime11;
var init_Changes = __esm({
  "client/files/Changes.tsx"() {
    "use strict";
    import_react11 = require("react");
    init_client();
    init_problems();
    init_use_reply();
    init_locale();
    init_primitives();
    init_Note();
    init_FileList();
    init_messages2();
    import_jsx_runtime11 = require("react/jsx-runtime");
  }
});

// client/lib/keys.ts
function isComposing(event) {
  return event.isComposing || event.keyCode === 229;
}
var MODIFIER;
var init_keys = __esm({
  "client/lib/keys.ts"() {
    "use strict";
    MODIFIER = navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl";
  }
});

// client/ui/popover-place.ts
function aboveOrBelow(anchor, width) {
  const below = innerHeight - anchor.bottom - GAP - MARGIN;
  const above = anchor.top - GAP - MARGIN;
  const downwards = below >= Math.min(above, AMPLE_HEIGHT);
  const left = anchor.left + width > innerWidth - MARGIN ? anchor.right + GAP - width : anchor.left - GAP;
  return {
    left: `${Math.max(MARGIN, left)}px`,
    top: downwards ? `${Math.max(MARGIN, anchor.bottom + GAP)}px` : "",
    bottom: downwards ? "" : `${Math.max(MARGIN, innerHeight - anchor.top + GAP)}px`,
    maxHeight: `${Math.min(downwards ? below : above, innerHeight - 2 * MARGIN)}px`
  };
}
function beside(anchor, width) {
  const left = [anchor.right + GAP, anchor.left - GAP - width].find((x) => x >= MARGIN && x + width <= innerWidth - MARGIN);
  if (left === void 0) return void 0;
  return {
    left: `${left}px`,
    top: "0",
    maxHeight: `${innerHeight - 2 * MARGIN}px`,
    // Here a percentage is of the popover's own height, so it stays in the window as it grows.
    translate: `0 clamp(${MARGIN}px, ${anchor.top}px - 50%, ${innerHeight - MARGIN}px - 100%)`
  };
}
function place2(popover, anchor, tall) {
  const width = popover.offsetWidth;
  const position = (tall ? beside(anchor, width) : void 0) ?? aboveOrBelow(anchor, width);
  Object.assign(popover.style, { bottom: "", translate: "" }, position);
}
var GAP, MARGIN, AMPLE_HEIGHT;
var init_popover_place = __esm({
  "client/ui/popover-place.ts"() {
    "use strict";
    GAP = 6;
    MARGIN = 12;
    AMPLE_HEIGHT = 460;
  }
});

// client/ui/Popover.tsx
function wrapFocus(event) {
  const stops = [...event.currentTarget.querySelectorAll("button:enabled, input:enabled, summary")];
  if (event.shiftKey) stops.reverse();
  if (event.target !== stops.at(-1) && event.target !== event.currentTarget) return;
  event.preventDefault();
  stops[0]?.focus();
}
function Popover({ anchor, title, tall, onConfirm, onDismiss, children }) {
  const ref = (0, import_react12.useRef)(null);
  (0, import_react12.useLayoutEffect)(() => {
    const popover = ref.current;
    if (!popover) return;
    let rect = anchor.getBoundingClientRect();
    const follow = () => {
      if (anchor.isConnected) rect = anchor.getBoundingClientRect();
      place2(popover, rect, tall);
    };
    follow();
    const listening = new AbortController();
    addEventListener("scroll", follow, { capture: true, passive: true, signal: listening.signal });
    addEventListener("resize", follow, { signal: listening.signal });
    return () => listening.abort();
  }, [anchor, tall]);
  (0, import_react12.useLayoutEffect)(() => {
    const popover = ref.current;
    popover?.focus({ preventScroll: true });
    return () => {
      if (popover?.contains(document.activeElement)) anchor.focus({ preventScroll: true });
    };
  }, [anchor]);
  (0, import_react12.useEffect)(() => {
    const onPointerDown = (event) => {
      if (!event.composedPath().some((target) => target === anchor || target === ref.current)) onDismiss();
    };
    const onKeyDown = (event) => {
      if (event.key !== "Escape" || isComposing(event)) return;
      event.stopPropagation();
      onDismiss();
    };
    const listening = new AbortController();
    addEventListener("pointerdown", onPointerDown, { capture: true, signal: listening.signal });
    addEventListener("keydown", onKeyDown, { capture: true, signal: listening.signal });
    return () => listening.abort();
  }, [anchor, onDismiss]);
  const onKeyInside = (event) => {
    if (event.key === "Tab") wrapFocus(event);
    else if (event.key === "Enter" && event.target === event.currentTarget && !event.repeat) onConfirm();
  };
  return (0, import_react_dom.createPortal)(
    /* @__PURE__ */ (0, import_jsx_runtime12.jsxs)("div", { ref, className: "dsh-rb-panel", role: "dialog", "aria-label": title, tabIndex: -1, onKeyDown: onKeyInside, children: [
      /* @__PURE__ */ (0, import_jsx_runtime12.jsx)("h2", { children: title }),
      children
    ] }),
    document.body
  );
}
var import_react12, import_react_dom, import_jsx_runtime12;
var init_Popover = __esm({
  "client/ui/Popover.tsx"() {
    "use strict";
    import_react12 = require("react");
    import_react_dom = require("react-dom");
    init_keys();
    init_popover_place();
    import_jsx_runtime12 = require("react/jsx-runtime");
  }
});

// client/rewind/returned.ts
function keepReturned(sessionId, draft) {
  files = draft.files;
  sessionStorage.setItem(keyOf2(sessionId), draft.text);
}
function takeReturned(sessionId) {
  const text = sessionStorage.getItem(keyOf2(sessionId));
  sessionStorage.removeItem(keyOf2(sessionId));
  return text === null ? void 0 : { text, files };
}
var keyOf2, files;
var init_returned = __esm({
  "client/rewind/returned.ts"() {
    "use strict";
    keyOf2 = (sessionId) => `dsh-rollback:returned:${sessionId}`;
    files = [];
  }
});

// client/rewind/outcome.ts
async function applyOutcome(rewind, scope, outcome) {
  lastOutcome.set({ undoId: outcome.undoId, restored: outcome.restored, scope, sourceKept: outcome.sourceKept === true });
  if (outcome.sessionId === rewind.sessionId) {
    refreshTimeline();
    return;
  }
  await continueIn(rewind.sessionId, outcome.sessionId);
  try {
    updateComposer(rewind, outcome);
    if (rewind.kind === "withdraw" && rewind.turn === 1) rememberEmptied(rewind.sessionId, outcome.sessionId);
  } catch (error) {
    reportFault("composer", error);
  }
  if (rewind.kind === "switch") revealVersion(rewind.version).catch((error) => reportFault("history", error));
}
async function revealVersion(version) {
  const findTurn = () => timeline.get()?.turns.find(({ versions }) => versions?.ids[versions.current] === version);
  const turn = await waitFor(findTurn, TIMELINE_TIMEOUT_MS);
  const prompt = turn && openingPrompt(turn);
  const row = prompt && await loadPromptRow(prompt.id);
  if (row) scrollToTop(row);
}
function updateComposer(rewind, { sessionId, draft = "", images }) {
  if (rewind.kind === "edit" || rewind.kind === "rollback") return;
  const composer = composerOf(sessionId);
  const earlier = takeReturned(rewind.sessionId);
  if (earlier) composer?.write(withoutDraft(composer.read(), earlier));
  if (draft === "" && !images?.length) return;
  const returned = draftOf(draft, images ?? []);
  addToComposer(composer, returned);
  keepReturned(sessionId, returned);
  if (currentSession.get() === sessionId) requestAnimationFrame(focusComposer);
}
var TIMELINE_TIMEOUT_MS, lastOutcome;
var init_outcome = __esm({
  "client/rewind/outcome.ts"() {
    "use strict";
    init_composer();
    init_fault_bar();
    init_history();
    init_scroll();
    init_sessions();
    init_store();
    init_wait();
    init_drafts();
    init_succession();
    init_timeline();
    init_emptied();
    init_returned();
    TIMELINE_TIMEOUT_MS = 5e3;
    lastOutcome = new Store(void 0);
  }
});

// client/rewind/rewind.ts
function previewTarget(rewind) {
  if (rewind.kind === "undo") return { undoId: rewind.undoId };
  const { sessionId } = rewind;
  return rewind.kind === "switch" ? { sessionId, version: rewind.version } : { sessionId, turn: rewind.turn };
}
function send(rewind, { scope, keepSource, planId, paths, text = "" }) {
  const { sessionId } = rewind;
  const legacy = scope === "conversation" ? { files: false, keepSource } : { files: true, keepSource, planId, paths };
  switch (rewind.kind) {
    case "switch":
      return api.switch({ sessionId, version: rewind.version, scope, planId, paths });
    case "undo":
      return api.undo({ undoId: rewind.undoId, scope, planId, paths });
    case "edit":
      return api.edit({ sessionId, turn: rewind.turn, text, ...legacy });
    default:
      return rewind.kind === "rollback" && scope !== "files" ? api.rollback({ sessionId, atSeq: rewind.atSeq, ...legacy }) : api.withdraw({ sessionId, turn: rewind.turn, scope, keepSource, planId, paths });
  }
}
var init_rewind = __esm({
  "client/rewind/rewind.ts"() {
    "use strict";
    init_client();
  }
});

// client/rewind/review.ts
function tickedPaths({ plan, ticks }) {
  return (plan?.files ?? []).filter((file) => isTicked(file, ticks)).map(({ path }) => path);
}
function scopeOf(state) {
  const files2 = restoresFiles(state) && (!state.plan || tickedPaths(state).length > 0);
  if (!state.conversation) return files2 ? "files" : void 0;
  return files2 ? "both" : "conversation";
}
function canConfirm(state) {
  return !state.sending && !(state.loading && state.plan) && scopeOf(state) !== void 0;
}
var PLAN_PROBLEMS, OUTAGES, isTicked, restoresFiles, Review;
var init_review = __esm({
  "client/rewind/review.ts"() {
    "use strict";
    init_client();
    init_store();
    init_outcome();
    init_rewind();
    PLAN_PROBLEMS = /* @__PURE__ */ new Set(["no-checkpoint", "workspace-busy", "plan-stale", "needs-confirmation"]);
    OUTAGES = /* @__PURE__ */ new Set(["offline", "unavailable"]);
    isTicked = (file, ticks) => ticks.get(file.path) ?? file.selected;
    restoresFiles = (state) => state.files && !state.filesProblem;
    Review = class {
      constructor(rewind) {
        this.rewind = rewind;
        this.state = new Store({
          loading: true,
          sending: false,
          conversation: true,
          files: rewind.kind === "withdraw" || rewind.kind === "undo",
          keepSource: rewind.kind === "withdraw",
          ticks: /* @__PURE__ */ new Map()
        });
      }
      rewind;
      state;
      #loads = 0;
      update(patch) {
        this.state.set({ ...this.state.get(), ...patch });
      }
      tick(paths, ticked) {
        this.update({ ticks: new Map([...this.state.get().ticks, ...paths.map((path) => [path, ticked])]) });
      }
      async load() {
        const load = ++this.#loads;
        this.update({ loading: true });
        const found = await this.#fetchPlan().catch((error) => ({ planProblem: problemOf(error) }));
        if (load !== this.#loads) return;
        if ("plan" in found && OUTAGES.has(this.state.get().refusal?.code ?? "")) this.update({ refusal: void 0 });
        this.update({ loading: false, filesProblem: void 0, planProblem: void 0, ...found });
      }
      async #fetchPlan() {
        const target = previewTarget(this.rewind);
        try {
          return { plan: await api.preview(target) };
        } catch (error) {
          const filesProblem = problemOf(error);
          return { plan: await api.preview({ ...target, scope: "conversation" }), filesProblem };
        }
      }
      /** Carries the rewind out. False if it was not, with the reason in `state`. */
      async confirm(text) {
        const state = this.state.get();
        const scope = scopeOf(state);
        if (!scope || !canConfirm(state)) return false;
        const paths = scope !== "conversation" && state.ticks.size > 0 ? tickedPaths(state) : void 0;
        this.update({ sending: true, refusal: void 0 });
        try {
          const outcome = await send(this.rewind, { scope, keepSource: state.keepSource, planId: state.plan?.planId, paths, text });
          await applyOutcome(this.rewind, scope, outcome);
          return true;
        } catch (error) {
          const refusal = problemOf(error);
          this.update({ refusal });
          if (PLAN_PROBLEMS.has(refusal.code)) void this.load();
          return false;
        } finally {
          this.update({ sending: false });
        }
      }
    };
  }
});

// client/rewind/panels.ts
function armedReview() {
  const open = panel.get();
  return open && "review" in open ? open.review : void 0;
}
function dismissPanel() {
  if (!armedReview()?.state.get().sending) panel.set(void 0);
}
async function confirmPanel(review) {
  if (await review.confirm() && armedReview() === review) panel.set(void 0);
}
function press(rewind, anchor) {
  const armed = armedReview();
  if (armed && panel.get()?.anchor === anchor) void confirmPanel(armed);
  else if (!armed?.state.get().sending) panel.set({ anchor, review: new Review(rewind) });
}
async function pressOnce(rewind, anchor, attempt) {
  if (hurrying.get() && hurrying.get()?.sessionId !== rewind.sessionId) await waitFor(() => !hurrying.get(), REPLY_TIMEOUT_MS);
  if (hurrying.get()) return;
  if (panel.get()?.anchor === anchor) {
    press(rewind, anchor);
    return;
  }
  const review = new Review(rewind);
  hurrying.set(rewind);
  const done = await attempt(review);
  hurrying.set(void 0);
  if (!done && currentSession.get() === rewind.sessionId) panel.set({ anchor, review });
}
function undoNow(rewind, anchor) {
  void pressOnce(rewind, anchor, (review) => review.confirm());
}
function switchVersion(rewind, anchor) {
  void pressOnce(rewind, anchor, async (review) => {
    await review.load();
    const { plan, filesProblem } = review.state.get();
    return plan?.files.length === 0 && !filesProblem && review.confirm();
  });
}
function startAction(action, subject, anchor) {
  const shown = timeline.get();
  if (!shown) return;
  const { sessionId } = shown;
  const { turn, endSeq } = subject;
  const next = shown.turns.find((later) => later.turn > turn);
  if (action === "changes") panel.set({ anchor, changesOf: { sessionId, turn } });
  else if (action === "withdraw") press({ kind: "withdraw", sessionId, turn }, anchor);
  else if (action === "edit") openEditor(sessionId, subject, anchor);
  else if (next && endSeq !== void 0) press({ kind: "rollback", sessionId, turn: next.turn, keptTurn: turn, atSeq: endSeq }, anchor);
}
var REPLY_TIMEOUT_MS, panel, hurrying;
var init_panels = __esm({
  "client/rewind/panels.ts"() {
    "use strict";
    init_sessions();
    init_store();
    init_wait();
    init_timeline();
    init_turn_actions();
    init_edits();
    init_review();
    REPLY_TIMEOUT_MS = 5e3;
    panel = new Store(void 0);
    panel.subscribe(() => armedAnchor.set(panel.get()?.anchor));
    hurrying = new Store(void 0);
  }
});

// client/rewind/ConversationSection.tsx
function ConversationSection({ review }) {
  const t = useMessages(messages2);
  const { rewind } = review;
  const { plan, conversation, sending } = useStore(review.state);
  const turns = useStore(timeline)?.turns ?? [];
  const going = "turn" in rewind ? turns.filter(({ turn }) => turn >= rewind.turn).map(summarise) : plan?.turns;
  const listed = (rewind.kind === "edit" ? going?.slice(1) : going) ?? [];
  function summary() {
    if (!conversation) return t.turnsStay;
    if (!going) return t.comparing;
    if (rewind.kind === "edit") return t.editDrops(listed.length);
    if (going.length === 0) return t.turnsReturn;
    return "turn" in rewind ? t.turnsGo(going.length) : t.turnsSwap(going.length);
  }
  return /* @__PURE__ */ (0, import_jsx_runtime13.jsxs)("section", { children: [
    /* @__PURE__ */ (0, import_jsx_runtime13.jsxs)("label", { className: "dsh-rb-choice", children: [
      /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(
        "input",
        {
          type: "checkbox",
          "aria-label": t.conversation,
          checked: conversation,
          disabled: rewind.kind === "edit" || sending,
          onChange: ({ target }) => review.update({ conversation: target.checked })
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime13.jsx)("b", { children: t.conversation }),
      /* @__PURE__ */ (0, import_jsx_runtime13.jsx)("span", { children: summary() })
    ] }),
    conversation && listed.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime13.jsxs)("ul", { className: "dsh-rb-turns", children: [
      listed.slice(0, LISTED_TURNS).map(({ turn, text }) => /* @__PURE__ */ (0, import_jsx_runtime13.jsx)("li", { "data-turn": turn, children: text || t.noPrompt }, turn)),
      listed.length > LISTED_TURNS && /* @__PURE__ */ (0, import_jsx_runtime13.jsx)("li", { children: t.more(listed.length - LISTED_TURNS) })
    ] })
  ] });
}
var import_jsx_runtime13, LISTED_TURNS, summarise;
var init_ConversationSection = __esm({
  "client/rewind/ConversationSection.tsx"() {
    "use strict";
    init_locale();
    init_store();
    init_timeline();
    init_messages();
    import_jsx_runtime13 = require("react/jsx-runtime");
    LISTED_TURNS = 3;
    summarise = (turn) => ({ turn: turn.turn, text: openingPrompt(turn)?.text ?? "" });
  }
});

// client/rewind/PlanDetails.tsx
function PlanDetails({ review, plan }) {
  const t = useMessages(messages2);
  const { ticks } = useStore(review.state);
  const source = (0, import_react13.useMemo)(() => ({ planId: plan.planId }), [plan]);
  const files2 = (0, import_react13.useMemo)(() => [...plan.files].sort((a, b) => PROMINENCE[a.origin] - PROMINENCE[b.origin]), [plan]);
  const tick = (0, import_react13.useCallback)((paths, ticked) => review.tick(paths, ticked), [review]);
  const overwritten = files2.filter((file) => file.origin !== "turn" && isTicked(file, ticks)).length;
  return /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)(import_jsx_runtime14.Fragment, { children: [
    overwritten > 0 && /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Note, { tone: "warning", children: t.overwrites(overwritten) }),
    plan.checkpoint === "late" && /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Note, { tone: "warning", children: t.late }),
    plan.headMoved && /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Note, { tone: "warning", children: t.headMoved }),
    files2.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(FileList, { files: files2, source, ticks: { has: (file) => isTicked(file, ticks), set: tick } }),
    plan.skippedCount > 0 && /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)("details", { className: "dsh-rb-skipped", children: [
      /* @__PURE__ */ (0, import_jsx_runtime14.jsx)("summary", { children: t.skipped(plan.skippedCount) }),
      /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)("ul", { children: [
        plan.skipped.map(({ path, reason }) => /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)("li", { children: [
          /* @__PURE__ */ (0, import_jsx_runtime14.jsx)("span", { children: path }),
          " ",
          t.skippedBecause[reason]
        ] }, path)),
        plan.skippedCount > plan.skipped.length && /* @__PURE__ */ (0, import_jsx_runtime14.jsx)("li", { children: t.more(plan.skippedCount - plan.skipped.length) })
      ] })
    ] })
  ] });
}
var import_react13, import_jsx_runtime14, PROMINENCE;
var init_PlanDetails = __esm({
  "client/rewind/PlanDetails.tsx"() {
    "use strict";
    import_react13 = require("react");
    init_FileList();
    init_locale();
    init_store();
    init_Note();
    init_messages();
    init_review();
    import_jsx_runtime14 = require("react/jsx-runtime");
    PROMINENCE = { both: 0, outside: 1, turn: 2 };
  }
});

// client/rewind/FilesSection.tsx
function FilesSection({ review }) {
  const t = useMessages(messages2);
  const describe = useProblemText();
  const state = useStore(review.state);
  const { plan, filesProblem, planProblem, sending } = state;
  const restoring = restoresFiles(state);
  function summary() {
    if (filesProblem || planProblem && !plan) return t.filesUntouched;
    if (!plan) return t.comparing;
    const total = plan.files.length;
    if (total === 0) return t.filesUnchanged;
    if (restoring) {
      const ticked = tickedPaths(state).length;
      return ticked === total ? t.filesRestored(total) : t.someFilesRestored(ticked, total);
    }
    const changed = plan.files.filter(({ selected }) => selected).length;
    if (changed === 0) return t.filesUntouched;
    return "turn" in review.rewind ? t.filesStay(changed) : t.filesDiffer(changed);
  }
  return /* @__PURE__ */ (0, import_jsx_runtime15.jsxs)("section", { children: [
    /* @__PURE__ */ (0, import_jsx_runtime15.jsxs)("label", { className: "dsh-rb-choice", children: [
      /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(
        "input",
        {
          type: "checkbox",
          "aria-label": t.files,
          checked: restoring,
          disabled: filesProblem !== void 0 || sending,
          onChange: ({ target }) => review.update({ files: target.checked })
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime15.jsx)("b", { children: t.files }),
      /* @__PURE__ */ (0, import_jsx_runtime15.jsx)("span", { children: summary() })
    ] }),
    filesProblem && /* @__PURE__ */ (0, import_jsx_runtime15.jsxs)(Note, { tone: "warning", children: [
      describe(filesProblem),
      " ",
      filesProblem.code !== "no-checkpoint" && /* @__PURE__ */ (0, import_jsx_runtime15.jsx)("button", { type: "button", className: "dsh-rb-link", onClick: () => void review.load(), children: t.retry })
    ] }),
    restoring && plan && /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(PlanDetails, { review, plan })
  ] });
}
var import_jsx_runtime15;
var init_FilesSection = __esm({
  "client/rewind/FilesSection.tsx"() {
    "use strict";
    init_problems();
    init_locale();
    init_store();
    init_Note();
    init_messages();
    init_PlanDetails();
    init_review();
    import_jsx_runtime15 = require("react/jsx-runtime");
  }
});

// client/rewind/ReviewForm.tsx
function ReviewForm({ review, ready = true, onConfirm, onCancel }) {
  const t = useMessages(messages2);
  const describe = useProblemText();
  const state = useStore(review.state);
  const blocked = useSelection(timeline, (current) => current?.blocked);
  const lastEnd = useSelection(timeline, (current) => current?.turns.at(-1)?.endSeq);
  const openedWithPlan = (0, import_react14.useRef)(review.rewind.kind === "switch" && state.plan !== void 0);
  (0, import_react14.useEffect)(() => {
    if (!openedWithPlan.current && !blocked && !review.state.get().sending) void review.load();
    openedWithPlan.current = false;
  }, [review, blocked, lastEnd]);
  const { rewind } = review;
  const problem = state.sending ? void 0 : blocked ?? state.refusal ?? state.planProblem;
  const isExplainedAbove = typeof problem === "object" && problem.code === state.filesProblem?.code;
  function confirmLabel() {
    const verb = t.confirm[rewind.kind];
    if (!state.conversation) return t.confirmFiles;
    return state.files && state.filesProblem && rewind.kind !== "edit" ? t.confirmConversation(verb) : verb;
  }
  function confirm({ currentTarget }) {
    currentTarget.closest('[tabindex="-1"]')?.focus({ preventScroll: true });
    onConfirm();
  }
  return /* @__PURE__ */ (0, import_jsx_runtime16.jsxs)(import_jsx_runtime16.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime16.jsxs)("div", { className: "dsh-rb-body", children: [
      /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(ConversationSection, { review }),
      /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(FilesSection, { review })
    ] }),
    problem && !isExplainedAbove && /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(Note, { tone: "error", children: describe(problem) }),
    /* @__PURE__ */ (0, import_jsx_runtime16.jsxs)("footer", { className: "dsh-rb-footer", children: [
      "turn" in rewind && state.conversation && /* @__PURE__ */ (0, import_jsx_runtime16.jsxs)("label", { className: "dsh-rb-choice", children: [
        /* @__PURE__ */ (0, import_jsx_runtime16.jsx)("input", { type: "checkbox", checked: state.keepSource, onChange: ({ target }) => review.update({ keepSource: target.checked }) }),
        /* @__PURE__ */ (0, import_jsx_runtime16.jsx)("span", { children: t.keepSource })
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(import_dsh_client_ui_primitives.Button, { variant: "outline", size: "sm", disabled: state.sending, onClick: onCancel, children: t.cancel }),
      /* @__PURE__ */ (0, import_jsx_runtime16.jsxs)(import_dsh_client_ui_primitives.Button, { variant: "primary", size: "sm", disabled: !ready || blocked !== void 0 || !canConfirm(state), onClick: confirm, children: [
        state.sending && /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(Icon, { name: "busy" }),
        confirmLabel()
      ] })
    ] })
  ] });
}
var import_react14, import_jsx_runtime16;
var init_ReviewForm = __esm({
  "client/rewind/ReviewForm.tsx"() {
    "use strict";
    import_react14 = require("react");
    init_problems();
    init_locale();
    init_primitives();
    init_store();
    init_timeline();
    init_icons();
    init_Note();
    init_ConversationSection();
    init_FilesSection();
    init_messages();
    init_review();
    import_jsx_runtime16 = require("react/jsx-runtime");
  }
});

// client/rewind/Panel.tsx
function titleOf(rewind, { title }) {
  switch (rewind.kind) {
    case "undo":
      return title.undo;
    case "switch":
      return title.switch(rewind.position);
    case "rollback":
      return title.rollback(rewind.keptTurn);
    default:
      return title.withdraw(rewind.turn);
  }
}
function ReviewPanel({ review, anchor }) {
  const t = useMessages(messages2);
  const tall = useSelection(review.state, ({ plan }) => (plan?.files.length ?? 0) > SHORT_LIST);
  const confirm = () => void confirmPanel(review);
  return /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(Popover, { anchor, title: titleOf(review.rewind, t), tall, onConfirm: confirm, onDismiss: dismissPanel, children: /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(ReviewForm, { review, onConfirm: confirm, onCancel: dismissPanel }) });
}
function Panel() {
  const open = useStore(panel);
  if (!open) return null;
  if ("changesOf" in open) return /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(Changes, { source: open.changesOf, opener: open.anchor, onClose: dismissPanel });
  return /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(ReviewPanel, { ...open });
}
var import_jsx_runtime17;
var init_Panel = __esm({
  "client/rewind/Panel.tsx"() {
    "use strict";
    init_Changes();
    init_FileList();
    init_locale();
    init_store();
    init_Popover();
    init_messages();
    init_panels();
    init_ReviewForm();
    import_jsx_runtime17 = require("react/jsx-runtime");
  }
});

// client/ui/ArmingButton.tsx
function ArmingButton({ harmless, reason, onPress, ...rest }) {
  const describe = useProblemText();
  const blocked = useSelection(timeline, (current) => harmless ? void 0 : current?.blocked);
  const [button, setButton] = (0, import_react15.useState)();
  const armed = useSelection(armedAnchor, (anchor) => anchor !== void 0 && anchor === button);
  return /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(
    IconButton,
    {
      ...rest,
      reason: reason ?? (blocked && describe(blocked)),
      expanded: armed,
      onPress: (pressed) => {
        setButton(pressed);
        onPress(pressed);
      }
    }
  );
}
var import_react15, import_jsx_runtime18;
var init_ArmingButton = __esm({
  "client/ui/ArmingButton.tsx"() {
    "use strict";
    import_react15 = require("react");
    init_problems();
    init_store();
    init_timeline();
    init_turn_actions();
    init_IconButton();
    import_jsx_runtime18 = require("react/jsx-runtime");
  }
});

// client/ui/TurnActionButton.tsx
function TurnActionButton({ action, turn }) {
  const labels = useMessages({ en: en4, zh: zh4 });
  const start = useStore(startTurnAction);
  if (!start) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(ArmingButton, { icon: action, label: labels[action], harmless: action === "changes", onPress: (button) => start(action, turn, button), children: action === "changes" && /* @__PURE__ */ (0, import_jsx_runtime19.jsx)("span", { children: turn.changed }) });
}
var import_jsx_runtime19, en4, zh4;
var init_TurnActionButton = __esm({
  "client/ui/TurnActionButton.tsx"() {
    "use strict";
    init_locale();
    init_store();
    init_turn_actions();
    init_ArmingButton();
    import_jsx_runtime19 = require("react/jsx-runtime");
    en4 = {
      edit: "Edit",
      rollback: "Roll back to here",
      withdraw: "Withdraw",
      changes: "What did this turn change?"
    };
    zh4 = {
      edit: "编辑",
      rollback: "回退到此处",
      withdraw: "撤回",
      changes: "查看本轮改动"
    };
  }
});

// client/rewind/Editor.tsx
function Editor({ row, sessionId, turn, prompt, edit }) {
  const t = useMessages(messages2);
  const review = (0, import_react16.useMemo)(() => new Review({ kind: "edit", sessionId, turn }), [sessionId, turn]);
  const { sending } = useStore(review.state);
  const text = useStore(edit.text);
  const summoned2 = useStore(edit.summoned);
  const field = (0, import_react16.useRef)(null);
  const [cover] = (0, import_react16.useState)(() => document.createElement("div"));
  (0, import_react16.useLayoutEffect)(() => coverRow(row, cover), [row, cover]);
  (0, import_react16.useEffect)(() => {
    if (!summoned2 || !field.current) return;
    edit.summoned.set(false);
    field.current.focus({ preventScroll: true });
    field.current.selectionStart = field.current.value.length;
    field.current.parentElement?.scrollTo({ top: field.current.offsetHeight });
    scrollClearOfComposer(cover);
  }, [edit, summoned2, cover]);
  const ready = text.trim() !== "" || prompt.images > 0;
  const save = () => {
    if (ready) void saveEdit(prompt.id, edit, review);
  };
  const cancel = () => {
    if (sending) return;
    closeEditor(prompt.id);
    requestAnimationFrame(() => edit.opener.focus({ preventScroll: true }));
  };
  const onKeyDown = (event) => {
    if (isComposing(event.nativeEvent)) return;
    if (event.key === "Escape") cancel();
    else if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) save();
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  return (0, import_react_dom2.createPortal)(
    /* @__PURE__ */ (0, import_jsx_runtime20.jsxs)("div", { className: "dsh-rb-editor", tabIndex: -1, onKeyDown, children: [
      /* @__PURE__ */ (0, import_jsx_runtime20.jsx)("div", { className: "dsh-rb-field", "data-text": text, children: /* @__PURE__ */ (0, import_jsx_runtime20.jsx)("textarea", { ref: field, rows: 1, "aria-label": t.editLabel, value: text, readOnly: sending, onChange: ({ target }) => edit.text.set(target.value) }) }),
      /* @__PURE__ */ (0, import_jsx_runtime20.jsxs)("p", { className: "dsh-rb-hint", children: [
        prompt.images > 0 && /* @__PURE__ */ (0, import_jsx_runtime20.jsx)("span", { children: t.keepsImages(prompt.images) }),
        /* @__PURE__ */ (0, import_jsx_runtime20.jsx)("span", { children: t.editHint(MODIFIER) })
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(ReviewForm, { review, ready, onConfirm: save, onCancel: cancel })
    ] }),
    cover
  );
}
var import_react16, import_react_dom2, import_jsx_runtime20;
var init_Editor = __esm({
  "client/rewind/Editor.tsx"() {
    "use strict";
    import_react16 = require("react");
    import_react_dom2 = require("react-dom");
    init_locale();
    init_seats();
    init_keys();
    init_store();
    init_edits();
    init_messages();
    init_review();
    init_ReviewForm();
    import_jsx_runtime20 = require("react/jsx-runtime");
  }
});

// client/rewind/Pager.tsx
function Pager({ sessionId, versions: { current, ids } }) {
  const t = useMessages(messages2);
  const position = t.versionOf(current + 1, ids.length);
  const group = (0, import_react17.useRef)(null);
  const shown = ids[current];
  (0, import_react17.useEffect)(() => {
    if (!keyed || keyed.version !== shown) return;
    group.current?.querySelector(`button:has([data-icon="${keyed.icon}"])`)?.focus({ preventScroll: true });
    keyed = void 0;
  }, [shown]);
  function arrow(icon, label, index) {
    const version = ids[index] ?? "";
    const rewind = { kind: "switch", sessionId, version, position: index + 1 };
    const press2 = (button) => {
      keyed = button.matches(":focus-visible") ? { version, icon } : void 0;
      switchVersion(rewind, button);
    };
    return /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(ArmingButton, { icon, label, reason: version ? void 0 : position, onPress: press2 });
  }
  return /* @__PURE__ */ (0, import_jsx_runtime21.jsxs)("span", { ref: group, className: "dsh-rb-pager", role: "group", "aria-label": position, children: [
    arrow("previous", t.previousVersion, current - 1),
    /* @__PURE__ */ (0, import_jsx_runtime21.jsx)("span", { children: `${current + 1}/${ids.length}` }),
    arrow("next", t.nextVersion, current + 1)
  ] });
}
var import_react17, import_jsx_runtime21, keyed;
var init_Pager = __esm({
  "client/rewind/Pager.tsx"() {
    "use strict";
    import_react17 = require("react");
    init_locale();
    init_ArmingButton();
    init_messages();
    init_panels();
    import_jsx_runtime21 = require("react/jsx-runtime");
  }
});

// client/rewind/RowActions.tsx
function RowActions() {
  const places = useStore(seats);
  const shown = useStore(timeline);
  const turnAt = (0, import_react18.useMemo)(() => {
    const turns = shown?.turns ?? [];
    const byPrompt = new Map(turns.map((turn) => [openingPrompt(turn)?.id, turn]));
    const byNumber = new Map(turns.map((turn) => [turn.turn, turn]));
    return (seat) => seat.kind === "prompt" ? byPrompt.get(seat.promptId) : byNumber.get(seat.turn);
  }, [shown]);
  if (!shown) return null;
  return places.map((seat) => {
    const turn = turnAt(seat);
    if (!turn) return null;
    const props = { sessionId: shown.sessionId, turn };
    const actions = seat.kind === "prompt" ? /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(PromptActions, { ...props, row: seat.row }) : /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(AnswerActions, { ...props, canRollBack: actionsOf(turn, shown).includes("rollback") });
    return (0, import_react_dom3.createPortal)(actions, seat.element, String(seat.key));
  });
}
var import_react18, import_react_dom3, import_jsx_runtime22, PromptActions, AnswerActions;
var init_RowActions = __esm({
  "client/rewind/RowActions.tsx"() {
    "use strict";
    import_react18 = require("react");
    import_react_dom3 = require("react-dom");
    init_seats();
    init_store();
    init_timeline();
    init_turn_actions();
    init_TurnActionButton();
    init_Editor();
    init_edits();
    init_Pager();
    import_jsx_runtime22 = require("react/jsx-runtime");
    PromptActions = (0, import_react18.memo)(function PromptActions2({ sessionId, turn, row }) {
      const prompt = openingPrompt(turn);
      const edit = useSelection(edits, (open) => prompt && open.get(prompt.id));
      return /* @__PURE__ */ (0, import_jsx_runtime22.jsxs)(import_jsx_runtime22.Fragment, { children: [
        /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(TurnActionButton, { action: "edit", turn }),
        /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(TurnActionButton, { action: "withdraw", turn }),
        turn.versions && /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(Pager, { sessionId, versions: turn.versions }),
        prompt && edit && /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(Editor, { row, sessionId, turn: turn.turn, prompt, edit })
      ] });
    });
    AnswerActions = (0, import_react18.memo)(function AnswerActions2({ sessionId, turn, canRollBack }) {
      const versions = openingPrompt(turn) ? void 0 : turn.versions;
      return /* @__PURE__ */ (0, import_jsx_runtime22.jsxs)(import_jsx_runtime22.Fragment, { children: [
        turn.changed > 0 && /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(TurnActionButton, { action: "changes", turn }),
        /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(TurnActionButton, { action: "withdraw", turn }),
        canRollBack && /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(TurnActionButton, { action: "rollback", turn }),
        versions && /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(Pager, { sessionId, versions })
      ] });
    });
  }
});

// client/rewind/Undo.tsx
function isNews({ time, kind }, { turns }) {
  const turnsSince = turns.filter((turn) => turn.time >= time).length;
  return Date.now() - time < NEWS_MS && turnsSince <= (kind === "edit" ? 1 : 0);
}
function RewindNotice({ sessionId: dockedOn }) {
  const t = useMessages(messages2);
  const describe = useProblemText();
  const shown = useStore(timeline);
  const outcome = useStore(lastOutcome);
  const busy = useStore(hurrying);
  const dismissedId = useStore(dismissed);
  if (!shown || shown.sessionId !== dockedOn) return null;
  const { sessionId, lastOperation: operation2, nextVersions, blocked } = shown;
  const pager = nextVersions && /* @__PURE__ */ (0, import_jsx_runtime23.jsx)(Pager, { sessionId, versions: nextVersions });
  if (!operation2 || operation2.undoId === dismissedId || !isNews(operation2, shown)) {
    return pager && /* @__PURE__ */ (0, import_jsx_runtime23.jsx)(DockLine, { icon: "undo", text: t.laterVersions, children: pager });
  }
  const { undoId, kind, redo } = operation2;
  const ours = outcome?.undoId === undoId ? outcome : void 0;
  const done = redo ? t.redone : t.done[kind];
  const parts = [ours?.scope !== "files" && done, ours && ours.restored > 0 && t.doneFiles(ours.restored), ours?.sourceKept && t.sourceKept];
  return /* @__PURE__ */ (0, import_jsx_runtime23.jsxs)(DockLine, { icon: busy ? "busy" : "check", text: parts.filter(Boolean).join(" · "), onDismiss: () => dismissed.set(undoId), children: [
    pager,
    /* @__PURE__ */ (0, import_jsx_runtime23.jsx)(import_dsh_client_ui_primitives.Tooltip, { label: blocked ? describe(blocked) : "", side: "top", disabled: !blocked, children: /* @__PURE__ */ (0, import_jsx_runtime23.jsx)("span", { children: /* @__PURE__ */ (0, import_jsx_runtime23.jsx)(
      import_dsh_client_ui_primitives.Button,
      {
        variant: "outline",
        size: "sm",
        disabled: blocked !== void 0,
        onClick: ({ currentTarget, detail }) => {
          if (detail !== 2) undoNow(undoOf(operation2, sessionId), currentTarget);
        },
        children: kind === "undo" && !redo ? t.redo : t.undo
      }
    ) }) })
  ] });
}
function UndoButton() {
  const t = useMessages(messages2);
  const shown = useStore(timeline);
  if (!shown?.lastOperation) return null;
  const rewind = undoOf(shown.lastOperation, shown.sessionId);
  return /* @__PURE__ */ (0, import_jsx_runtime23.jsx)(ArmingButton, { icon: "undo", label: t.undoLast, onPress: (button) => press(rewind, button) });
}
var import_jsx_runtime23, NEWS_MS, dismissed, undoOf;
var init_Undo = __esm({
  "client/rewind/Undo.tsx"() {
    "use strict";
    init_problems();
    init_locale();
    init_primitives();
    init_store();
    init_timeline();
    init_ArmingButton();
    init_DockLine();
    init_messages();
    init_outcome();
    init_Pager();
    init_panels();
    import_jsx_runtime23 = require("react/jsx-runtime");
    NEWS_MS = 10 * 6e4;
    dismissed = new Store(void 0);
    undoOf = ({ undoId }, sessionId) => ({ kind: "undo", sessionId, undoId });
  }
});

// client/rewind/index.ts
var rewind_exports = {};
__export(rewind_exports, {
  mount: () => mount3
});
var mount3;
var init_rewind2 = __esm({
  "client/rewind/index.ts"() {
    "use strict";
    init_seats();
    init_sessions();
    init_turn_actions();
    init_edits();
    init_emptied();
    init_Panel();
    init_panels();
    init_RowActions();
    init_Undo();
    mount3 = (scope) => {
      scope.onUnmount(watchSeats());
      scope.onUnmount(guardEdits());
      scope.onUnmount(currentSession.subscribe(() => panel.set(void 0)));
      scope.fill("overlay", RowActions);
      scope.fill("overlay", Panel);
      scope.fill("dock", RewindNotice, -10);
      scope.fill("dock", EmptiedNotice, -11);
      scope.fill("header", UndoButton, -10);
      startTurnAction.set(startAction);
      scope.onUnmount(() => startTurnAction.set(void 0));
    };
  }
});

// client/host/column.ts
function setIfChanged(store, value) {
  if (JSON.stringify(value) !== JSON.stringify(store.get())) store.set(value);
}
function measure(scroller, composer) {
  const { left, top, bottom } = scroller.getBoundingClientRect();
  const rail = ownRail(scroller)?.getBoundingClientRect();
  return {
    left,
    right: left + scroller.clientWidth,
    top,
    bottom,
    composerTop: bottom - (composer?.offsetHeight ?? 0),
    ownRailLeft: rail?.width ? rail.left : void 0
  };
}
function watchColumn() {
  let scroller = null;
  let flow = null;
  let composer = null;
  let promptRows;
  function read() {
    promptRows ??= [...flow?.querySelectorAll(HUMAN_ROW) ?? []];
    const atTop = scroller && lastRowAtTop(promptRows, scroller);
    const row = atTop ?? promptRows[0];
    setIfChanged(reading, row && { promptId: promptIdOf(row), before: !atTop });
  }
  function update() {
    setIfChanged(column, scroller && flow ? measure(scroller, composer) : void 0);
    read();
  }
  const sizes = new ResizeObserver(update);
  function attach() {
    const next = chatFlow();
    if (next === flow) return;
    detach();
    flow = next;
    scroller = conversationScroller();
    composer = composerSeat();
    promptRows = void 0;
    scroller?.addEventListener("scroll", read, { passive: true });
    for (const element of [scroller, flow, composer]) if (element) sizes.observe(element);
    if (!flow) update();
  }
  function detach() {
    sizes.disconnect();
    scroller?.removeEventListener("scroll", read);
  }
  const changesRows = ({ target }) => target instanceof Element && flow?.contains(target) && !target.closest(ROW);
  const mutations = new MutationObserver((records) => {
    if (!flow?.isConnected) attach();
    else if (records.some(changesRows)) promptRows = void 0;
  });
  mutations.observe(document.body, { childList: true, subtree: true });
  attach();
  return () => {
    mutations.disconnect();
    detach();
    column.set(void 0);
  };
}
function reserveRightEdge(width) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`${SCROLLER} { padding-right: ${width}px }`);
  const adopt = (sheets) => {
    const release = holdReadingPosition();
    document.adoptedStyleSheets = sheets;
    release();
  };
  adopt([...document.adoptedStyleSheets, sheet]);
  return () => adopt(document.adoptedStyleSheets.filter((other) => other !== sheet));
}
var column, reading;
var init_column = __esm({
  "client/host/column.ts"() {
    "use strict";
    init_store();
    init_dom();
    init_scroll();
    column = new Store(void 0);
    reading = new Store(void 0);
  }
});

// client/outline/messages.ts
function dateFormat(locale, options) {
  let formatter;
  return (date) => (formatter ??= new Intl.DateTimeFormat(locale, options)).format(date);
}
function clock(locale) {
  const hours = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
  const today = dateFormat(locale, hours);
  const thisYear = dateFormat(locale, { month: "short", day: "numeric", ...hours });
  const earlier = dateFormat(locale, { dateStyle: "medium" });
  return (time) => {
    const [then, now] = [new Date(time), /* @__PURE__ */ new Date()];
    if (then.toDateString() === now.toDateString()) return today(then);
    return (then.getFullYear() === now.getFullYear() ? thisYear : earlier)(then);
  };
}
var SHORTCUT, en5, zh5, messages4;
var init_messages3 = __esm({
  "client/outline/messages.ts"() {
    "use strict";
    init_keys();
    init_plural();
    SHORTCUT = `${MODIFIER}+Shift+O`;
    en5 = {
      title: "Session outline",
      pin: `Pin the outline (${SHORTCUT})`,
      unpin: `Unpin the outline (${SHORTCUT})`,
      search: "Search prompts",
      prompts: "Prompts",
      total: (total) => count(total, "prompt"),
      matches: (found, total) => `${found.toLocaleString("en")} of ${total.toLocaleString("en")}`,
      noMatch: "No prompt matches.",
      empty: "No prompts yet.",
      turn: (turn) => `Turn ${turn}`,
      time: clock("en"),
      steer: "steer",
      files: (files2) => count(files2, "file"),
      loading: "Loading earlier history…",
      notFound: (turn) => `DSH could not show turn ${turn}.`,
      outlineHint: `List and search your prompts beside the conversation (${SHORTCUT})`,
      gitTitle: "Publish turns to git",
      gitHint: "In this workspace, save each turn as a commit under refs/dsh-rollback/. Branches and the index never change.",
      gitNeedsSession: "Open a session to change this for its workspace."
    };
    zh5 = {
      title: "会话大纲",
      pin: `固定大纲（${SHORTCUT}）`,
      unpin: `取消固定大纲（${SHORTCUT}）`,
      search: "搜索提问",
      prompts: "提问",
      total: (total) => `${total} 条提问`,
      matches: (found, total) => `${found} / ${total} 条`,
      noMatch: "没有匹配的提问。",
      empty: "还没有提问。",
      turn: (turn) => `第 ${turn} 轮`,
      time: clock("zh"),
      steer: "插话",
      files: (files2) => `${files2} 个文件`,
      loading: "正在加载更早的记录…",
      notFound: (turn) => `DSH 未能显示第 ${turn} 轮。`,
      outlineHint: `在对话旁列出并搜索你的提问（${SHORTCUT}）`,
      gitTitle: "将每轮发布到 git",
      gitHint: "在此工作区中，把每一轮保存为 refs/dsh-rollback/ 下的提交。分支和暂存区不会改变。",
      gitNeedsSession: "打开一个会话后，即可为其工作区更改此项。"
    };
    messages4 = { en: en5, zh: zh5 };
  }
});

// client/outline/pin.ts
function setPinned(value) {
  pinned.set(value);
  localStorage.setItem(STORAGE_KEY, value ? "1" : "0");
}
function togglePin(byKeyboard) {
  setPinned(!pinned.get());
  summoner = byKeyboard && !isFocusInCard() ? document.activeElement : null;
  summoned.set(byKeyboard && pinned.get());
}
function leaveOutline() {
  setPinned(false);
  if (summoner instanceof HTMLElement && summoner.isConnected && summoner !== document.body) summoner.focus({ preventScroll: true });
  else focusComposer();
  summoner = null;
}
function isPinShortcut(event) {
  const isO = /^[a-z]$/i.test(event.key) ? event.key.toLowerCase() === "o" : event.code === "KeyO";
  return isO && (event.ctrlKey || event.metaKey) && event.shiftKey && !event.altKey;
}
function listenForShortcut() {
  const onKeyDown = (event) => {
    if (!isPinShortcut(event) || document.querySelector('[aria-modal="true"]')) return;
    event.preventDefault();
    if (event.repeat) return;
    if (pinned.get() && isFocusInCard()) leaveOutline();
    else togglePin(true);
  };
  addEventListener("keydown", onKeyDown, { capture: true });
  return () => removeEventListener("keydown", onKeyDown, { capture: true });
}
var STORAGE_KEY, pinned, summoned, summoner, isFocusInCard;
var init_pin = __esm({
  "client/outline/pin.ts"() {
    "use strict";
    init_composer();
    init_store();
    STORAGE_KEY = "dsh-session-toc:pinned";
    pinned = new Store(["1", "true"].includes(localStorage.getItem(STORAGE_KEY) ?? ""));
    summoned = new Store(false);
    summoner = null;
    isFocusInCard = () => Boolean(document.activeElement?.closest(".dsh-toc-card"));
  }
});

// client/outline/PinButton.tsx
function PinButton({ place: place3 }) {
  const t = useMessages(messages4);
  const isPinned = useStore(pinned);
  return /* @__PURE__ */ (0, import_jsx_runtime24.jsx)(import_dsh_client_ui_primitives.Tooltip, { label: isPinned ? t.unpin : t.pin, side: "bottom", children: /* @__PURE__ */ (0, import_jsx_runtime24.jsx)(
    "button",
    {
      type: "button",
      className: "dsh-rb-icon-button dsh-toc-pin",
      "data-place": place3,
      "aria-label": t.title,
      "aria-pressed": isPinned,
      "aria-keyshortcuts": "Control+Shift+O Meta+Shift+O",
      onClick: ({ detail: clicks }) => togglePin(clicks === 0),
      children: /* @__PURE__ */ (0, import_jsx_runtime24.jsx)(Icon, { name: "outline" })
    }
  ) });
}
var import_jsx_runtime24;
var init_PinButton = __esm({
  "client/outline/PinButton.tsx"() {
    "use strict";
    init_locale();
    init_primitives();
    init_store();
    init_icons();
    init_messages3();
    init_pin();
    import_jsx_runtime24 = require("react/jsx-runtime");
  }
});

// client/outline/jump.ts
function flash(row) {
  const tint = "color-mix(in srgb, var(--dsw-alias-state-business-primary) 10%, transparent)";
  const look = (color) => ({ backgroundColor: color, boxShadow: `0 0 0 8px ${color}`, borderRadius: "8px" });
  row.animate([look(tint), look(tint), look("transparent")], { id: "dsh-toc-flash", duration: FLASH_MS });
}
function cancelJump() {
  underWay?.abort();
  jump.set(void 0);
}
function jumpTo(entry) {
  cancelJump();
  const { signal } = underWay = new AbortController();
  jump.set({ entry, failed: false });
  loadPromptRow(entry.id, signal).then((row) => {
    if (signal.aborted) return;
    jump.set(row ? void 0 : { entry, failed: true });
    if (!row) return;
    scrollToTop(row);
    flash(row);
  }).catch((error) => {
    cancelJump();
    reportFault("outline", error);
  });
}
var FLASH_MS, jump, underWay;
var init_jump = __esm({
  "client/outline/jump.ts"() {
    "use strict";
    init_fault_bar();
    init_history();
    init_scroll();
    init_store();
    FLASH_MS = 1400;
    jump = new Store(void 0);
  }
});

// client/outline/search.ts
function fold(text) {
  return text.replace(/[İ！-～]/g, (character) => character.normalize("NFKD").charAt(0)).toLowerCase().replaceAll("ς", "σ");
}
function oneLine(text) {
  return text.normalize().replace(/\s{2,}|[^\S ]/g, " ").trim();
}
function termsOf(query) {
  return fold(oneLine(query)).split(" ").filter(Boolean);
}
function search(items, terms) {
  return terms.length === 0 ? items : items.filter(({ folded }) => terms.every((term) => folded.includes(term)));
}
function stepBack(text, end, columns) {
  let index = end;
  for (let left = columns; index > 0 && left > 0; index--) left -= text.charCodeAt(index - 1) >= 11904 ? 2 : 1;
  return (text.codePointAt(index - 1) ?? 0) > 65535 ? index - 1 : index;
}
function excerptStart({ text, folded }, terms) {
  const [first] = terms.map((term) => ({ at: folded.indexOf(term), term })).sort((a, b) => a.at - b.at);
  if (!first || stepBack(text, first.at + first.term.length, VISIBLE_COLUMNS) === 0) return 0;
  const start = stepBack(text, first.at, LEAD_COLUMNS);
  return start === 0 ? 0 : start + text.slice(start, first.at).indexOf(" ") + 1;
}
function excerpt(item, terms) {
  const start = excerptStart(item, terms);
  const text = item.text.slice(start, start + EXCERPT_LENGTH);
  const matched = new Uint8Array(text.length);
  for (const term of terms) {
    const folded = item.folded.slice(start, start + text.length + term.length);
    for (let at = folded.indexOf(term); at >= 0; at = folded.indexOf(term, at + 1)) matched.fill(1, at, at + term.length);
  }
  const edges = [...matched.keys()].filter((index) => matched[index] !== (matched[index - 1] ?? 0));
  return [0, ...edges].map((from, piece) => (piece === 0 && start > 0 ? "…" : "") + text.slice(from, edges[piece]));
}
var EXCERPT_LENGTH, VISIBLE_COLUMNS, LEAD_COLUMNS;
var init_search = __esm({
  "client/outline/search.ts"() {
    "use strict";
    EXCERPT_LENGTH = 80;
    VISIBLE_COLUMNS = 28;
    LEAD_COLUMNS = 12;
  }
});

// client/outline/Row.tsx
function Actions({ entry: { turn, steer } }) {
  const t = useMessages(messages4);
  const shown = useStore(timeline);
  const actions = shown ? actionsOf(turn, shown).filter((action) => !steer || action !== "edit") : [];
  return /* @__PURE__ */ (0, import_jsx_runtime25.jsx)("div", { className: "dsh-toc-actions", role: "group", "aria-label": t.turn(turn.turn), children: actions.map((action) => /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(TurnActionButton, { action, turn }, action)) });
}
var import_react19, import_jsx_runtime25, ROW_HEIGHT, TOOLTIP_LENGTH, Row;
var init_Row = __esm({
  "client/outline/Row.tsx"() {
    "use strict";
    import_react19 = require("react");
    init_locale();
    init_store();
    init_timeline();
    init_turn_actions();
    init_icons();
    init_TurnActionButton();
    init_jump();
    init_messages3();
    init_search();
    import_jsx_runtime25 = require("react/jsx-runtime");
    ROW_HEIGHT = 52;
    TOOLTIP_LENGTH = 600;
    Row = (0, import_react19.memo)(function Row2({ entry, terms, index, total, current, pointed, selected, onSelect }) {
      const t = useMessages(messages4);
      const [hovered, setHovered] = (0, import_react19.useState)(false);
      const loading = useSelection(jump, (pending) => pending?.entry.id === entry.id && !pending.failed);
      const { turn, time, changed } = entry.turn;
      const pieces = excerpt(entry, terms);
      const when = t.time(time);
      const select = () => onSelect({ terms, index });
      const facts = [when, entry.steer && t.steer, changed > 0 && t.files(changed)].filter(Boolean);
      return /* @__PURE__ */ (0, import_jsx_runtime25.jsxs)(
        "li",
        {
          className: "dsh-toc-row",
          style: { top: index * ROW_HEIGHT, height: ROW_HEIGHT },
          "aria-posinset": index + 1,
          "aria-setsize": total,
          "data-pointed": pointed,
          "data-selected": selected,
          onPointerEnter: () => setHovered(true),
          onPointerLeave: () => setHovered(false),
          onPointerDown: select,
          onFocus: select,
          children: [
            /* @__PURE__ */ (0, import_jsx_runtime25.jsxs)(
              "button",
              {
                type: "button",
                className: "dsh-toc-link",
                tabIndex: selected ? 0 : -1,
                "aria-label": [t.turn(turn), pieces.join(""), ...facts].join(", "),
                "aria-current": current ? "location" : void 0,
                onClick: () => jumpTo(entry),
                children: [
                  /* @__PURE__ */ (0, import_jsx_runtime25.jsx)("span", { className: "dsh-toc-text", title: entry.text.slice(0, TOOLTIP_LENGTH), children: pieces.map((piece, position) => position % 2 ? /* @__PURE__ */ (0, import_jsx_runtime25.jsx)("mark", { children: piece }, position) : piece) }),
                  /* @__PURE__ */ (0, import_jsx_runtime25.jsxs)("span", { className: "dsh-toc-facts", children: [
                    loading && /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(Icon, { name: "busy" }),
                    /* @__PURE__ */ (0, import_jsx_runtime25.jsxs)("span", { className: "dsh-toc-turn", children: [
                      "#",
                      turn
                    ] }),
                    /* @__PURE__ */ (0, import_jsx_runtime25.jsx)("time", { children: when }),
                    entry.steer && /* @__PURE__ */ (0, import_jsx_runtime25.jsx)("span", { className: "dsh-toc-badge", children: t.steer }),
                    changed > 0 && /* @__PURE__ */ (0, import_jsx_runtime25.jsx)("span", { className: "dsh-toc-files", children: t.files(changed) })
                  ] })
                ]
              }
            ),
            (hovered || selected) && /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(Actions, { entry })
          ]
        }
      );
    });
  }
});

// client/outline/use-windowed.ts
function useWindowed({ count: count2, itemHeight, maxHeight, follow }) {
  const ref = (0, import_react20.useRef)(null);
  const [firstInView, setFirstInView] = (0, import_react20.useState)(0);
  const onScroll = (0, import_react20.useCallback)(() => setFirstInView(Math.floor((ref.current?.scrollTop ?? 0) / itemHeight)), [itemHeight]);
  const reveal = (0, import_react20.useCallback)(
    (index, margin = 0) => {
      const list = ref.current;
      if (!list) return;
      const top = index * itemHeight;
      const slack = (list.clientHeight - itemHeight) * margin;
      list.scrollTop = Math.min(Math.max(list.scrollTop, top + itemHeight + slack - list.clientHeight), top - slack);
      onScroll();
    },
    [itemHeight, onScroll]
  );
  (0, import_react20.useLayoutEffect)(() => {
    if (follow >= 0 && !ref.current?.matches(':hover, :has(:focus-visible, [aria-expanded="true"])')) reveal(follow, 1 / 4);
  }, [follow, maxHeight, reveal]);
  const inView = Math.ceil(maxHeight / itemHeight) + 1;
  const start = Math.max(0, Math.min(firstInView, count2 - inView) - OVERSCAN);
  const end = Math.min(count2, firstInView + inView + OVERSCAN);
  return { ref, onScroll, reveal, start, end };
}
var import_react20, OVERSCAN;
var init_use_windowed = __esm({
  "client/outline/use-windowed.ts"() {
    "use strict";
    import_react20 = require("react");
    OVERSCAN = 2;
  }
});

// client/outline/Rows.tsx
function focusSelectedRow(within) {
  within?.querySelector('.dsh-toc-link[tabindex="0"]')?.focus();
}
function Rows({ entries, terms, currentId, pointedId, maxHeight, onLeave }) {
  const t = useMessages(messages4);
  const [selection, setSelection] = (0, import_react21.useState)();
  const indexOf = (id) => id === void 0 ? -1 : entries.findIndex((entry) => entry.id === id);
  const follow = terms.length === 0 ? indexOf(currentId) : -1;
  const selected = selection?.terms === terms ? selection.index : Math.max(0, follow);
  const pointed = indexOf(pointedId);
  const { ref, onScroll, reveal, start, end } = useWindowed({ count: entries.length, itemHeight: ROW_HEIGHT, maxHeight, follow });
  (0, import_react21.useLayoutEffect)(() => {
    if (terms.length > 0) reveal(0);
  }, [terms, reveal]);
  (0, import_react21.useLayoutEffect)(() => {
    if (pointed >= 0) reveal(pointed);
  }, [pointed, reveal]);
  function onKeyDown(event) {
    const page2 = Math.max(1, Math.floor(event.currentTarget.clientHeight / ROW_HEIGHT) - 1);
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: page2, PageUp: -page2, End: Infinity, Home: -Infinity };
    const step = steps[event.key];
    if (step === void 0) return;
    event.preventDefault();
    if (step === -1 && selected === 0) {
      onLeave();
      return;
    }
    const next = Math.max(0, Math.min(entries.length - 1, selected + step));
    (0, import_react_dom4.flushSync)(() => {
      setSelection({ terms, index: next });
      reveal(next);
    });
    focusSelectedRow(ref.current);
  }
  const inView = Array.from({ length: end - start }, (_, offset) => start + offset);
  const rendered = [.../* @__PURE__ */ new Set([...inView, selected])].sort((a, b) => a - b);
  return /* @__PURE__ */ (0, import_jsx_runtime26.jsx)("div", { ref, className: "dsh-toc-rows", onScroll, onKeyDown, children: /* @__PURE__ */ (0, import_jsx_runtime26.jsx)("ol", { "aria-label": t.prompts, style: { height: entries.length * ROW_HEIGHT }, children: rendered.map((index) => {
    const entry = entries[index];
    return entry && /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(
      Row,
      {
        entry,
        terms,
        index,
        total: entries.length,
        current: entry.id === currentId,
        pointed: index === pointed,
        selected: index === selected,
        onSelect: setSelection
      },
      index
    );
  }) }) });
}
var import_react21, import_react_dom4, import_jsx_runtime26;
var init_Rows = __esm({
  "client/outline/Rows.tsx"() {
    "use strict";
    import_react21 = require("react");
    import_react_dom4 = require("react-dom");
    init_locale();
    init_messages3();
    init_Row();
    init_use_windowed();
    import_jsx_runtime26 = require("react/jsx-runtime");
  }
});

// client/outline/Card.tsx
function News() {
  const t = useMessages(messages4);
  const describe = useProblemText();
  const problem = useStore(timelineProblem);
  const pending = useStore(jump);
  if (problem) return /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(Note, { tone: "warning", children: describe(problem) });
  if (pending?.failed) return /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(Note, { tone: "error", children: t.notFound(pending.entry.turn.turn) });
  return /* @__PURE__ */ (0, import_jsx_runtime27.jsx)("span", { className: "dsh-toc-spoken", role: "status", children: pending && t.loading });
}
function Card({ entries, query, width, onClose, ...rows }) {
  const t = useMessages(messages4);
  const card = (0, import_react22.useRef)(null);
  const field = (0, import_react22.useRef)(null);
  const sought = useStore(query);
  const [typed, setTyped] = (0, import_react22.useState)(sought);
  const loaded = useSelection(timeline, (shown) => shown !== void 0);
  const terms = (0, import_react22.useMemo)(() => termsOf(sought), [sought]);
  const matches = (0, import_react22.useMemo)(() => search(entries, terms), [entries, terms]);
  const tally = terms.length > 0 ? t.matches(matches.length, entries.length) : t.total(entries.length);
  const focusField = () => field.current?.focus();
  const isSummoned = useStore(summoned);
  (0, import_react22.useEffect)(() => {
    if (!isSummoned) return;
    summoned.set(false);
    field.current?.focus();
    field.current?.select();
  }, [isSummoned]);
  function escape() {
    if (jump.get()) cancelJump();
    else if (typed === "") onClose();
    else {
      setTyped("");
      query.set("");
      focusField();
    }
  }
  function onKeyDown(event) {
    if (isComposing(event.nativeEvent)) return;
    const inField = event.target === field.current;
    if (event.key === "Escape") escape();
    else if (inField && event.key === "ArrowDown") focusSelectedRow(card.current);
    else if (inField && event.key === "Enter" && terms.length > 0 && matches[0]) jumpTo(matches[0]);
    else {
      if (/^(\S|Backspace)$/u.test(event.key) && !event.ctrlKey && !event.metaKey) focusField();
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }
  return /* @__PURE__ */ (0, import_jsx_runtime27.jsxs)("div", { ref: card, className: "dsh-toc-card", style: { width }, onKeyDown, children: [
    /* @__PURE__ */ (0, import_jsx_runtime27.jsxs)("label", { className: "dsh-toc-search", children: [
      /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(Icon, { name: "search" }),
      /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(
        "input",
        {
          ref: field,
          type: "search",
          value: typed,
          placeholder: t.search,
          "aria-label": t.search,
          autoComplete: "off",
          spellCheck: false,
          onChange: ({ target, nativeEvent }) => {
            setTyped(target.value);
            if (!(nativeEvent instanceof InputEvent && nativeEvent.isComposing)) query.set(target.value);
          },
          onCompositionEnd: ({ currentTarget }) => query.set(currentTarget.value)
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime27.jsx)("span", { role: "status", children: loaded && tally })
    ] }),
    matches.length > 0 ? /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(Rows, { entries: matches, terms, onLeave: focusField, ...rows }) : loaded && /* @__PURE__ */ (0, import_jsx_runtime27.jsx)("p", { className: "dsh-toc-empty", children: entries.length > 0 ? t.noMatch : t.empty }),
    /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(News, {})
  ] });
}
var import_react22, import_jsx_runtime27;
var init_Card = __esm({
  "client/outline/Card.tsx"() {
    "use strict";
    import_react22 = require("react");
    init_problems();
    init_locale();
    init_keys();
    init_store();
    init_timeline();
    init_icons();
    init_Note();
    init_jump();
    init_messages3();
    init_pin();
    init_Rows();
    init_search();
    import_jsx_runtime27 = require("react/jsx-runtime");
  }
});

// client/outline/entries.ts
function entriesOfTurn(turn) {
  const entries = prepared.get(turn) ?? turn.prompts.flatMap(({ id, steer, text: raw }) => {
    const text = oneLine(raw);
    return text ? [{ id, steer, turn, text, folded: fold(text) }] : [];
  });
  prepared.set(turn, entries);
  return entries;
}
var prepared, Outline;
var init_entries = __esm({
  "client/outline/entries.ts"() {
    "use strict";
    init_search();
    prepared = /* @__PURE__ */ new WeakMap();
    Outline = class {
      entries = [];
      /** For every prompt, listed or not, how many entries come before it. */
      #positions = /* @__PURE__ */ new Map();
      constructor(turns) {
        for (const turn of turns) {
          const listed = entriesOfTurn(turn);
          for (const { id } of turn.prompts) {
            this.#positions.set(id, this.entries.length);
            const entry = listed.find((candidate) => candidate.id === id);
            if (entry) this.entries.push(entry);
          }
        }
      }
      /** The entry being read. A prompt that is not listed counts towards the one before it. */
      entryAt(reading2) {
        const position = reading2 && this.#positions.get(reading2.promptId);
        if (!reading2 || position === void 0) return this.entries.at(-1);
        const entry = this.entries[position];
        return entry?.id === reading2.promptId && !reading2.before ? entry : this.entries[Math.max(0, position - 1)];
      }
    };
  }
});

// client/outline/placement.ts
function dockWidth({ left, right }) {
  const dock = DOCKS.find(({ card, conversation }) => STRIP_WIDTH + card + conversation <= right - left);
  return dock ? STRIP_WIDTH + dock.card : 0;
}
function placeRail(column2, dock) {
  const right = dock ? column2.right : column2.ownRailLeft ?? column2.right;
  const top = column2.top + GAP2;
  return {
    top,
    left: right - STRIP_WIDTH,
    width: STRIP_WIDTH,
    height: Math.max(0, (dock ? column2.bottom : column2.composerTop) - GAP2 - top),
    cardWidth: dock ? dock - STRIP_WIDTH : Math.min(CARD_WIDTH, right - STRIP_WIDTH - GAP2 - column2.left)
  };
}
var STRIP_WIDTH, CARD_WIDTH, GAP2, DOCKS;
var init_placement = __esm({
  "client/outline/placement.ts"() {
    "use strict";
    STRIP_WIDTH = 26;
    CARD_WIDTH = 296;
    GAP2 = 8;
    DOCKS = [
      { card: CARD_WIDTH, conversation: 480 },
      { card: 224, conversation: 380 }
    ];
  }
});

// client/outline/Ticks.tsx
function Ticks({ entries, current, maxHeight, onPoint }) {
  const follow = current ? entries.indexOf(current) : -1;
  const { ref, onScroll, start, end } = useWindowed({ count: entries.length, itemHeight: TICK_HEIGHT, maxHeight, follow });
  const pending = useStore(jump);
  return (
    // The keyboard and screen readers have the rows instead.
    /* @__PURE__ */ (0, import_jsx_runtime28.jsx)("div", { ref, className: "dsh-toc-ticks", "aria-hidden": true, tabIndex: -1, onScroll, onPointerLeave: () => onPoint(void 0), children: /* @__PURE__ */ (0, import_jsx_runtime28.jsx)("div", { style: { height: entries.length * TICK_HEIGHT }, children: entries.slice(start, end).map((entry, offset) => /* @__PURE__ */ (0, import_jsx_runtime28.jsx)(
      "div",
      {
        className: "dsh-toc-tick",
        style: { top: (start + offset) * TICK_HEIGHT, height: TICK_HEIGHT },
        "data-turn": entry.turn.turn,
        "data-steer": entry.steer,
        "data-current": entry === current,
        "data-loading": pending?.entry.id === entry.id && !pending.failed,
        onPointerEnter: () => onPoint(entry.id),
        onClick: () => jumpTo(entry)
      },
      entry.id
    )) }) })
  );
}
var import_jsx_runtime28, TICK_HEIGHT;
var init_Ticks = __esm({
  "client/outline/Ticks.tsx"() {
    "use strict";
    init_store();
    init_jump();
    init_use_windowed();
    import_jsx_runtime28 = require("react/jsx-runtime");
    TICK_HEIGHT = 10;
  }
});

// client/outline/use-attention.ts
function useAttention() {
  const ref = (0, import_react23.useRef)(null);
  const [pointerInside, setPointerInside] = (0, import_react23.useState)(false);
  const [attended, setAttended] = (0, import_react23.useState)(false);
  const [focused, setFocused] = (0, import_react23.useState)(false);
  const armed = useSelection(armedAnchor, (anchor) => Boolean(anchor && ref.current?.contains(anchor)));
  const busy = pointerInside || focused || armed;
  (0, import_react23.useEffect)(() => {
    const timer = setTimeout(() => setAttended(busy), busy ? OPEN_DELAY_MS : CLOSE_DELAY_MS);
    return () => clearTimeout(timer);
  }, [busy]);
  return {
    attended,
    dismiss: () => {
      setAttended(false);
      setPointerInside(false);
      setFocused(false);
    },
    rootProps: {
      ref,
      onPointerEnter: () => setPointerInside(true),
      onPointerLeave: () => setPointerInside(false),
      // A row that was clicked keeps the focus too, but must not hold the rail open.
      onFocus: ({ target }) => setFocused(target.matches(".dsh-toc-card :focus-visible")),
      onBlur: () => setFocused(false)
    }
  };
}
var import_react23, OPEN_DELAY_MS, CLOSE_DELAY_MS;
var init_use_attention = __esm({
  "client/outline/use-attention.ts"() {
    "use strict";
    import_react23 = require("react");
    init_store();
    init_turn_actions();
    OPEN_DELAY_MS = 120;
    CLOSE_DELAY_MS = 250;
  }
});

// client/outline/Rail.tsx
function SessionRail({ box, dock }) {
  const t = useMessages(messages4);
  const turns = useSelection(timeline, (shown) => shown?.turns);
  const outline = (0, import_react24.useMemo)(() => new Outline(turns ?? []), [turns]);
  const current = useSelection(reading, (place3) => outline.entryAt(place3));
  const [pointedId, setPointedId] = (0, import_react24.useState)();
  const [query] = (0, import_react24.useState)(() => new Store(""));
  const { attended, dismiss, rootProps } = useAttention();
  const expanded = useStore(pinned) || attended;
  const { cardWidth, ...style } = placeRail(box, dock);
  (0, import_react24.useEffect)(() => cancelJump, []);
  function close() {
    leaveOutline();
    dismiss();
  }
  return /* @__PURE__ */ (0, import_jsx_runtime29.jsxs)("nav", { className: "dsh-toc-root", style, "aria-label": t.title, "data-docked": dock > 0, ...rootProps, children: [
    /* @__PURE__ */ (0, import_jsx_runtime29.jsxs)("div", { className: "dsh-toc-strip", children: [
      /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(PinButton, { place: "rail" }),
      /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(Ticks, { entries: outline.entries, current, maxHeight: style.height, onPoint: setPointedId })
    ] }),
    expanded && /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(
      Card,
      {
        entries: outline.entries,
        currentId: current?.id,
        pointedId,
        query,
        width: cardWidth,
        maxHeight: style.height,
        onClose: close
      }
    )
  ] });
}
function Rail() {
  const box = useStore(column);
  const sessionId = useStore(currentSession);
  const inChat = box !== void 0;
  const dock = useStore(pinned) && inChat ? dockWidth(box) : 0;
  (0, import_react24.useLayoutEffect)(() => dock ? reserveRightEdge(dock) : void 0, [dock]);
  (0, import_react24.useEffect)(() => inChat ? listenForShortcut() : void 0, [inChat]);
  return box && /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(SessionRail, { box, dock }, sessionId);
}
var import_react24, import_jsx_runtime29;
var init_Rail = __esm({
  "client/outline/Rail.tsx"() {
    "use strict";
    import_react24 = require("react");
    init_column();
    init_locale();
    init_sessions();
    init_store();
    init_timeline();
    init_Card();
    init_entries();
    init_jump();
    init_messages3();
    init_pin();
    init_PinButton();
    init_placement();
    init_Ticks();
    init_use_attention();
    import_jsx_runtime29 = require("react/jsx-runtime");
  }
});

// client/outline/setting.ts
function gitSettingOf(sessionId) {
  return new Setting({
    read: async () => (await api.getConfig({ sessionId })).gitAutoCommit,
    write: (gitAutoCommit) => api.updateConfig({ sessionId, patch: { gitAutoCommit } }),
    fallback: false
  });
}
var Setting, outlineSetting;
var init_setting = __esm({
  "client/outline/setting.ts"() {
    "use strict";
    init_client();
    init_events();
    init_store();
    Setting = class {
      constructor(source) {
        this.source = source;
      }
      source;
      state = new Store({});
      #latestRead = 0;
      async refresh() {
        const read = ++this.#latestRead;
        const found = await this.source.read().then(
          (on) => ({ on, readProblem: void 0 }),
          (error) => {
            const readProblem = problemOf(error);
            const known = readProblem.code === "settings-unavailable" ? void 0 : this.state.get().on;
            return { on: known ?? this.source.fallback, readProblem };
          }
        );
        if (read === this.#latestRead) this.state.set({ ...this.state.get(), ...found });
      }
      async change(on) {
        const writeProblem = await this.source.write(on).then(() => void 0, problemOf);
        this.state.set({ ...this.state.get(), writeProblem });
        await this.refresh();
      }
      /** Keeps it current until the returned function is called. */
      follow() {
        const refresh = () => void this.refresh();
        const subscriptions = [onEvent("settings", refresh), onConnected(refresh)];
        addEventListener("focus", refresh);
        refresh();
        return () => {
          removeEventListener("focus", refresh);
          for (const unsubscribe of subscriptions) unsubscribe();
        };
      }
    };
    outlineSetting = new Setting({
      read: async () => (await api.getSettings()).outline,
      write: (outline) => api.updateSettings({ patch: { outline } }),
      fallback: true
    });
  }
});

// client/outline/SettingRows.tsx
function Switch({ setting, id }) {
  const describe = useProblemText();
  const { on, readProblem, writeProblem } = useStore(setting.state);
  const problem = readProblem ?? writeProblem;
  return /* @__PURE__ */ (0, import_jsx_runtime30.jsxs)(import_jsx_runtime30.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime30.jsx)(
      "button",
      {
        type: "button",
        role: "switch",
        "aria-checked": on ?? false,
        "aria-labelledby": `${id}title`,
        "aria-describedby": `${id}hint`,
        disabled: on === void 0 || readProblem !== void 0,
        onClick: () => void setting.change(!on)
      }
    ),
    problem && /* @__PURE__ */ (0, import_jsx_runtime30.jsx)("p", { role: "alert", children: describe(problem) })
  ] });
}
function SettingRow({ title, hint, setting }) {
  const id = (0, import_react25.useId)();
  return /* @__PURE__ */ (0, import_jsx_runtime30.jsxs)("div", { className: "dsh-toc-setting", children: [
    /* @__PURE__ */ (0, import_jsx_runtime30.jsx)("div", { id: `${id}title`, children: title }),
    /* @__PURE__ */ (0, import_jsx_runtime30.jsx)("p", { id: `${id}hint`, children: hint }),
    setting && /* @__PURE__ */ (0, import_jsx_runtime30.jsx)(Switch, { setting, id })
  ] });
}
function OutlineSettingRow() {
  const t = useMessages(messages4);
  (0, import_react25.useEffect)(() => void outlineSetting.refresh(), []);
  return /* @__PURE__ */ (0, import_jsx_runtime30.jsx)(SettingRow, { title: t.title, hint: t.outlineHint, setting: outlineSetting });
}
function GitSettingRow() {
  const t = useMessages(messages4);
  const sessionId = useStore(currentSession);
  const setting = (0, import_react25.useMemo)(() => sessionId === void 0 ? void 0 : gitSettingOf(sessionId), [sessionId]);
  (0, import_react25.useEffect)(() => setting?.follow(), [setting]);
  return /* @__PURE__ */ (0, import_jsx_runtime30.jsx)(SettingRow, { title: t.gitTitle, hint: setting ? t.gitHint : t.gitNeedsSession, setting });
}
var import_react25, import_jsx_runtime30;
var init_SettingRows = __esm({
  "client/outline/SettingRows.tsx"() {
    "use strict";
    import_react25 = require("react");
    init_problems();
    init_locale();
    init_sessions();
    init_store();
    init_messages3();
    init_setting();
    import_jsx_runtime30 = require("react/jsx-runtime");
  }
});

// client/outline/index.tsx
var outline_exports = {};
__export(outline_exports, {
  mount: () => mount4
});
function RailIfOn() {
  const isOn2 = useIsOn();
  (0, import_react26.useEffect)(() => isOn2 ? watchColumn() : void 0, [isOn2]);
  return isOn2 && /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(Rail, {});
}
function HeaderButton() {
  const inChat = useSelection(column, (box) => box !== void 0);
  return useIsOn() && inChat && /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(PinButton, { place: "header" });
}
var import_react26, import_jsx_runtime31, useIsOn, mount4;
var init_outline = __esm({
  "client/outline/index.tsx"() {
    "use strict";
    import_react26 = require("react");
    init_column();
    init_store();
    init_PinButton();
    init_Rail();
    init_setting();
    init_SettingRows();
    import_jsx_runtime31 = require("react/jsx-runtime");
    useIsOn = () => useSelection(outlineSetting.state, ({ on }) => on === true);
    mount4 = (scope) => {
      scope.onUnmount(outlineSetting.follow());
      scope.fill("overlay", RailIfOn);
      scope.fill("header", HeaderButton);
      scope.fill("settings", OutlineSettingRow, 30);
      scope.fill("settings", GitSettingRow, 31);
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
function mountFeature(name, mount5) {
  const cleanUps = [];
  const unmount = () => {
    for (const cleanUp of cleanUps.splice(0).reverse()) cleanUp();
  };
  try {
    mount5({
      fill(place3, View, order = 50) {
        const slots = service("slots");
        const entry = { name: SLOTS[place3], id: `dsh-rollback.${name}.${cleanUps.length}`, order };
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
var SERVICES_TIMEOUT_MS = 6e4;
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
  const overdue = setTimeout(() => reportFault("client", 'DSH has no "slots" or no "sessions" service'), SERVICES_TIMEOUT_MS);
  const fiber = root.inject(["slots", "sessions"], (scope) => {
    clearTimeout(overdue);
    bindServices(scope);
    followLocale(scope);
    for (const [name, mount5] of features) scope.effect(() => mountFeature(name, mount5));
  });
  return async () => {
    clearTimeout(overdue);
    await fiber.dispose();
    removeStyles();
    clearFaults();
  };
}

// client/main.ts
function createPlugin(id, styles) {
  return definePlugin(id, styles, {
    session: () => Promise.resolve().then(() => (init_session(), session_exports)),
    status: () => Promise.resolve().then(() => (init_status(), status_exports)),
    rewind: () => Promise.resolve().then(() => (init_rewind2(), rewind_exports)),
    outline: () => Promise.resolve().then(() => (init_outline(), outline_exports))
  });
}
