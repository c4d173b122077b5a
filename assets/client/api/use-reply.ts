import { useEffect, useState } from 'react'
import { problemOf } from './client'
import type { Problem } from './types'

interface Answer<Reply> {
  reply?: Reply
  problem?: Problem
}

/** The answer to `request`, which must be memoised. Empty until it arrives. */
export function useReply<Reply>(request: () => Promise<Reply>): Answer<Reply> {
  const [last, setLast] = useState<{ request: unknown; answer: Answer<Reply> }>()
  useEffect(() => {
    let wanted = true
    const settle = (answer: Answer<Reply>) => {
      if (wanted) setLast({ request, answer })
    }
    request().then(
      (reply) => settle({ reply }),
      (error: unknown) => settle({ problem: problemOf(error) }),
    )
    return () => {
      wanted = false
    }
  }, [request])
  return last?.request === request ? last.answer : {}
}
