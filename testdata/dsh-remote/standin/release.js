// How the release that STANDIN_RELEASE names differs from the others.

const releases = ['0.1.2', '0.1.5', '0.1.7', '0.2']
const name = process.env.STANDIN_RELEASE ?? '0.1.5'
if (!releases.includes(name)) throw new Error(`STANDIN_RELEASE must be one of ${releases.join(', ')}`)
const since = (release) => releases.indexOf(name) >= releases.indexOf(release)

export const release = {
  logVersion: [0, 3, 4, 4][releases.indexOf(name)],
  /** The inbox is a projection, folded over the whole log: a fork inherits what was queued. */
  inboxProjection: since('0.1.5'),
  commandAttachments: since('0.1.5') ? 'submittedAttachments' : 'images',
  exactFork: since('0.1.7'),
  archivesOnlyIdle: since('0.1.7'),
  queuesInControl: !since('0.1.7'),
  savesDefaultLater: since('0.1.7'),
  followWakes: !since('0.2'),
  batchedProjections: since('0.2'),
  wholeAttachmentReference: since('0.2'),
  pastTheEnd: since('0.2')
    ? (asked, last) => `session history cut ${asked} exceeds ${last}`
    : (asked, last) => `session page through seq ${asked} is past cursor ${last}`,
  /** Calls whose shape has changed since the validators were generated. */
  unvalidated: new Set([...(since('0.1.7') ? ['session/control'] : []), ...(since('0.2') ? ['session/attachment'] : [])]),
}

/** Endpoints to leave out, as a deployment or a later release might. */
export const missing = new Set(process.env.STANDIN_MISSING?.split(','))
