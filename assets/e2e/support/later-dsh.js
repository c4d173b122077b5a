// Runs in the browser: a stand-in for the shell of DSH 0.1.2 and later, whose
// releases cannot be installed whole. DSH's real chat package draws the turns;
// the services have the members that each version's source gives them.
const { React, ReactDOM } = window
const h = React.createElement

const registered = new Map()
window.__ModuleLoader__ = { load: ({ id, factory }) => registered.set(id, factory) }

/** Accepts any use, for the parts of DSH that the chat package only registers with. */
const anything = new Proxy(function () {}, { get: () => anything, apply: () => anything })
const withFallback = (known, fallback) => new Proxy(known, { get: (target, name) => (name in target ? target[name] : fallback(name)) })

const jsx = (type, props, key) => h(type, { ...props, key })
const modules = {
  react: React,
  'react-dom': ReactDOM,
  'react/jsx-runtime': { jsx, jsxs: jsx, Fragment: React.Fragment },
  '@deepseek-ai/dsh-client-store': anything,
  '@deepseek-ai/dsh-client-ui-primitives': withFallback(
    {
      Button: ({ children, disabled, onClick }) => h('button', { disabled, onClick }, children),
      Tooltip: ({ children }) => children,
      projectUserText: (text) => text,
    },
    () => () => null,
  ),
}
const load = (id) => registered.get(id)((name) => modules[name])

function chatComponents() {
  const components = {}
  const slots = { inject: (_, register) => register(), register: ({ name, key }, component) => (components[key ?? name] = component) }
  load('@deepseek-ai/dsh-client-ui-chat').apply(withFallback({ slots }, () => anything))
  return components
}

function chatSnapshot(turns) {
  const nodes = new Map()
  for (const { turn, prompts, time, endSeq, answerId } of turns) {
    const location = { kind: 'turn', turn: { turn, status: 'closed', data: new Map() } }
    const add = (key, kind, data) => nodes.set(key, { key, kind, data, location, anchorSeq: endSeq })
    add(`13:input-message${prompts[0].id}`, 'user', { time, content: [{ type: 'text', text: prompts[0].text }], source: {} })
    add(`tail-${turn}`, 'turn-tail', { turn, closing: { time, blocks: [], finalNode: { seq: endSeq, messageId: answerId } } })
  }
  const marks = turns.map(({ turn }) => ({ turn, anchorKey: `tail-${turn}`, prompt: '', response: '' }))
  return {
    nodes,
    order: [...nodes.keys()],
    locations: { getTurn: (turn) => [`tail-${turn}`] },
    navigation: { items: () => marks },
    timeline: { turnOrder: turns.map(({ turn }) => turn), turns: new Map() },
  }
}
const noItems = []

class Shell {
  listed = {}
  drafts = new Map()
  files = []
  entries = new Set()
  visibleTurns = 2

  constructor(features) {
    this.features = features
    this.chat = chatComponents()
    this.root = ReactDOM.createRoot(document.querySelector('#root'))
    this.services = { slots: this.slots(), sessions: this.sessions(), conversation: this.conversation() }
    this.services.locale = { getSnapshot: () => ({ active: 'en' }), subscribe: () => () => {} }
    if (features.includes('uiWorkspace')) this.services.uiWorkspace = { openSession: (id) => void this.show(id) }
    const context = { get: (name) => this.services[name], effect: (start) => start(), inject: (_, mount) => mount(context) }
    this.context = Object.assign(context, { root: context })
  }

  async show(id) {
    if (!(id in this.listed)) throw new Error(`unknown session ${id}`)
    const body = JSON.stringify({ method: 'timeline', params: { sessionId: id } })
    const reply = await fetch('/rollback/rpc', { method: 'POST', headers: { 'Content-Type': 'application/json' }, body })
    this.turns = (await reply.json()).turns
    this.current = id
    this.draw()
  }

  slots() {
    return {
      inject: (_, register) => register(),
      register: ({ name, id }, component) => {
        this.entries.add({ name, id, component })
        this.draw()
      },
    }
  }

  sessions() {
    const isLive = (id) => !this.features.includes('retention') || id === this.current
    const session = {
      getSnapshot: () => ({ hasMore: this.visibleTurns < this.turns.length, loadingOlder: false }),
      loadOlder: async () => {
        this.visibleTurns++
        this.draw()
      },
    }
    return {
      list: { getSnapshot: () => ({ byId: this.listed }), subscribe: () => () => {} },
      refresh: async () => (this.listed = await window.listSessions()),
      scope: (id) => (isLive(id) ? { id } : undefined),
      binding: (id) => (isLive(id) ? { session } : undefined),
      ...(this.features.includes('retention') ? {} : { open: (id) => void this.show(id) }),
    }
  }

  draft(id) {
    if (!this.drafts.has(id)) this.drafts.set(id, { text: '', ids: [] })
    return this.drafts.get(id)
  }

  conversation() {
    const attachments = this.features.includes('attachments')
    const create = (files) => files.map((file) => ({ id: this.files.push(file) - 1, file }))
    const resolve = (ids) => ids.map((id) => ({ id, file: this.files[id] }))
    const inputOf = (draft) => ({
      state: { getSnapshot: () => ({ draft: draft.text, [attachments ? 'attachmentIds' : 'imageIds']: draft.ids }) },
      setDraft: (text) => (draft.text = text),
      [attachments ? 'addAttachments' : 'addImages']: (ids) => draft.ids.push(...ids) > 0,
      [attachments ? 'removeAttachment' : 'removeImage']: (id) => (draft.ids = draft.ids.filter((other) => other !== id)),
    })
    return {
      input: { for: ({ id }) => inputOf(this.draft(id)) },
      ...(attachments
        ? { createDrafts: (_, files) => create(files), resolveDraftAttachments: resolve }
        : { createDraftImages: create, draftImages: resolve }),
    }
  }

  slot(name, props) {
    const filled = [...this.entries].filter((entry) => entry.name === name)
    return h('div', { 'data-slot': name, style: { display: 'contents' } }, filled.map(({ id, component }) => h(component, { key: id, ...props })))
  }

  chatView() {
    const select = (state) => (selector) => selector(state)
    const hasMore = this.visibleTurns < this.turns.length
    const props = {
      t: (key) => key,
      useChat: select(chatSnapshot(this.turns.slice(-this.visibleTurns))),
      useSession: select({ queue: noItems, pendingSubmissions: noItems, openState: 'open', hasMore }),
      useSessions: select({ byId: {} }),
      useStore: select({ turnProcesses: noItems }),
      useTranscriptView: select('normal'),
      chatScroll: { read: () => null, save() {} },
      renderSlotChain: () => null,
      renderSlot: (name, owner, options) =>
        options?.entryKey ? h('div', { style: { display: 'contents' } }, h(this.chat[options.entryKey], { ...props, ...owner })) : this.slot(name),
    }
    return h(this.chat['conversation.view'], props)
  }

  draw() {
    const sessionId = this.current
    const field = h('div', { contentEditable: true })
    const composer = h('div', { 'data-composer-seat': '' }, this.slot('conversation.input.dock', { sessionId }), field)
    const session = h('div', { key: sessionId, 'data-conversation-scroll': '' }, this.chatView(), composer)
    const marked = (id, ...content) => h('div', { 'data-conversation-session': id }, ...content)
    const sidePanel = () => h('aside', null, marked('side', this.chatView(), this.slot('conversation.input.dock', { sessionId: 'side' })))
    const conversations = this.features.includes('sidePanel') ? [marked(sessionId, session), sidePanel()] : [session]
    this.root.render(h('main', null, ...conversations, this.slot('shell.overlay')))
  }
}

window.boot = async (features, sessionId) => {
  const shell = (window.shell = new Shell(features))
  await shell.services.sessions.refresh()
  await shell.show(sessionId)
  load('conversation-rollback').apply(shell.context)
}
