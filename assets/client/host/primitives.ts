// The components of DSH's own that every version has. Its icons are not among
// them: later versions renamed them all.
export { Button, Modal, Tooltip } from '@deepseek-ai/dsh-client-ui-primitives'
