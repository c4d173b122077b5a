import tests from './playwright.config.js'

// Benchmarks borrow the tests' fixtures. They print figures, and fail only on a wrong result.
export default { ...tests, testMatch: '*.bench.js', timeout: 0, expect: { timeout: 120_000 }, reporter: 'list' }
