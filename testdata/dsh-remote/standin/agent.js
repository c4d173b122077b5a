// The agent loop: it asks the scripted model, and really runs its bash and subagent calls.

import { execFile } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { baseModel, Session, state } from './store.js'
import { fault } from './validate.js'

const appended = { surfaceOp: 'append' }

/** Queues a message, and resolves when the run that it starts, if any, is over. */
export async function send(session, content, source, mode = 'queue') {
  const target = mode === 'steer' && session.running ? 'next-step' : 'next-turn'
  session.splice(target, session.inbox[target].length, 0, [{ id: randomUUID(), role: 'user', content, source }])
  if (session.running) return
  session.running = new AbortController()
  const { signal } = session.running
  while (session.inbox['next-turn'].length > 0 && !signal.aborted) await runTurn(session, signal)
  session.running = undefined
}

async function runTurn(session, signal) {
  const turn = (session.events.findLast((event) => event.type === 'turn/start')?.data.turn ?? 0) + 1
  session.append('turn/start', { turn })
  let claimed = session.splice('next-turn', 0, 1)
  try {
    for (let step = 1, more = true; more; step++, claimed = []) {
      const inputs = [...session.splice('next-step', 0, Infinity), ...claimed]
      more = (await runStep(session, { turn, step }, inputs, signal)) || session.inbox['next-step'].length > 0
    }
  } catch (error) {
    if (!signal.aborted) fault(error.stack)
  }
  session.append('turn/end', { turn, reason: { kind: signal.aborted ? 'aborted' : 'completed' } })
}

async function runStep(session, position, inputs, signal) {
  session.append('step/start', position)
  for (const message of inputs) session.append('user/message', message, appended)
  const title = inputs[0]?.content.find((block) => block.type === 'text')?.text.split('\n')[0]
  if (title && !session.values.title) session.append('session/title', { title })
  const { lastUsed, next } = session.values.modelSelection
  const config = next ?? { ...baseModel, ...state.defaultModel }
  if (config !== lastUsed) session.append('request/header', { header: { config } })

  const { text, call } = await askModel(session, config.model, signal)
  const message = { id: randomUUID(), role: 'assistant', content: [{ type: 'text', text }], source: { kind: 'model' } }
  session.append('assistant/message', { ...position, message }, appended)
  if (call) {
    session.append('tool/call', { ...position, callId: call.id, ...call.function })
    const output = await tools[call.function.name](session, JSON.parse(call.function.arguments), signal)
    session.append('tool/result', { ...position, message: { id: randomUUID(), content: [{ type: 'text', text: output }] } }, appended)
  }
  session.append('step/end', position)
  return Boolean(call)
}

const tools = {
  bash: (session, { command }, signal) =>
    new Promise((resolve) => {
      execFile('bash', ['-c', command], { cwd: session.header.cwd, signal }, (_, stdout, stderr) => resolve(stdout + stderr))
    }),
  async subagent(session, { prompt, description }) {
    const child = Session.create({ cwd: session.header.cwd, parentSession: session.id, origin: 'subagent' })
    child.append('subagent/descriptor', { mode: 'continuable', label: description })
    await send(child, [{ type: 'text', text: prompt }], { kind: 'user' })
    return 'done'
  },
}

async function askModel(session, model, signal) {
  const messages = session.events.flatMap(({ type, data }) => {
    if (type === 'tool/result') return { role: 'tool' }
    if (type !== 'user/message') return []
    return { role: 'user', content: data.content.map((block) => (block.type === 'image' ? { type: 'image_url' } : block)) }
  })
  const response = await fetch(`${process.env.DEEPSEEK_BASE_URL}/chat/completions`, {
    method: 'POST',
    headers: { 'x-deepseek-harness-session-id': session.id },
    body: JSON.stringify({ model, messages, tools: Object.keys(tools) }),
    signal,
  })
  const deltas = [...(await response.text()).matchAll(/^data: (\{.*)$/gm)].map(([, chunk]) => JSON.parse(chunk).choices[0].delta)
  return { text: deltas.map((delta) => delta.content ?? '').join(''), call: deltas.at(-1).tool_calls?.[0] }
}
