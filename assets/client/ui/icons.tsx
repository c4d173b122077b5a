// Drawn to sit beside DSH's 16 px outline icons.
const PATHS = {
  edit: 'M2.2 11.2 10.6 2.3a1.9 1.9 0 0 1 2.7 0l.3.3a1.9 1.9 0 0 1 0 2.7L5 13.7l-3.3.7zM9.5 14.3h5',
  rollback: 'M5.3 2.2 1.7 5.8l3.6 3.6M2 5.8h8.2a4.1 4.1 0 0 1 0 8.2H6',
  withdraw: 'M1.7 2v3.8h3.8M2 5.6A6.4 6.4 0 1 1 1.7 9.2',
  changes: 'M9.6 1.3H4.7a2 2 0 0 0-2 2v9.4a2 2 0 0 0 2 2h6.6a2 2 0 0 0 2-2V5zM8 4.8v4M6 6.8h4M6 11.4h4',
  undo: 'M1.7 2v3.8h3.8M2 5.6A6.4 6.4 0 1 1 1.7 9.2M8.2 5v3.3l2.2 1.4',
  previous: 'M10 3.5 5.5 8l4.5 4.5',
  next: 'M6 3.5 10.5 8 6 12.5',
  close: 'm4 4 8 8M12 4l-8 8',
  check: 'm3 8.5 3.3 3.3L13 4.8',
  warning: 'M8 1.5a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM8 4.8v3.8M8 11.1v.1',
  outline: 'M2.2 3.5h11.6M2.2 8h11.6M2.2 12.5h11.6',
  search: 'M7.2 2a5.2 5.2 0 1 0 0 10.4A5.2 5.2 0 0 0 7.2 2zM11 11l3.2 3.2',
  busy: 'M14 8a6 6 0 1 1-6-6',
}

export type IconName = keyof typeof PATHS

export function Icon({ name }: { name: IconName }) {
  return (
    <svg className="dsh-rb-icon" data-icon={name} viewBox="0 0 16 16" aria-hidden>
      <path d={PATHS[name]} />
    </svg>
  )
}
