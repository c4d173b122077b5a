// Holds every request and reply against DSH's own generated validators. Breaches go to faults.log in the home.

import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import sessionApi from '@deepseek-ai/dsh-api-session-controller/remote'
import workspaceApi from '@deepseek-ai/dsh-api-workspace-controller/remote'
import { release } from './release.js'

const descriptors = new Map(
  [...sessionApi.descriptors, ...workspaceApi.descriptors]
    .map((descriptor) => [`${descriptor.namespace}/${descriptor.method}`, descriptor])
    .filter(([endpoint]) => !release.unvalidated.has(endpoint)),
)

export class Refusal extends Error {
  constructor(code, message, details = {}) {
    super(message)
    this.wire = { code, message, details }
  }
}

export function fault(text) {
  appendFileSync(join(process.env.DSH_HOME, 'faults.log'), `${text}\n`)
}

/** The error that DSH would send for what a handler threw. */
export function toWire(error) {
  if (error instanceof Refusal) return error.wire
  fault(error.stack)
  return { code: 'gateway/internal', message: error.message, details: {} }
}

export function expectKeys(args, keys) {
  if (!isDeepStrictEqual(Object.keys(args).sort(), keys.toSorted())) {
    throw new Refusal('gateway/arguments-invalid', `args must be exactly: ${keys.join(', ')}`)
  }
}

export function checkRequest(endpoint, payload) {
  try {
    expectKeys(payload, ['args'])
    const parameters = descriptors.get(endpoint)?.parameters
    if (!parameters) return
    expectKeys(payload.args, parameters.map((parameter) => parameter.wire))
    for (const { wire, codec } of parameters) {
      // The validators drop fields that they do not know, which would hide a misspelt one.
      if (!isDeepStrictEqual(codec.schema.parse(payload.args[wire]), payload.args[wire])) throw new Error('unknown field')
    }
  } catch (error) {
    fault(`request ${endpoint} ${JSON.stringify(payload)}: ${error.message}`)
    throw error instanceof Refusal ? error : new Refusal('gateway/input-invalid', error.message)
  }
}

export function checkReply(endpoint, value) {
  const outcome = descriptors.get(endpoint)?.result.schema.safeParse(JSON.parse(JSON.stringify(value)))
  if (outcome?.success === false) fault(`reply ${endpoint}: ${outcome.error.message}`)
  return value
}
