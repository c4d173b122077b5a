import js from '@eslint/js'
import hooks from 'eslint-plugin-react-hooks'
import { defineConfig } from 'eslint/config'
import globals from 'globals'
import typescript from 'typescript-eslint'

// `npm run lint` applies this to the whole repository, and an editor to this folder, so patterns fit both.
export default defineConfig(
  { ignores: ['**/bundle', '**/test-results', '.tools'] },
  js.configs.recommended,
  {
    files: ['**/client/**/*.{ts,tsx}'],
    extends: [typescript.configs.strictTypeChecked],
    plugins: { 'react-hooks': hooks },
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      'react-hooks/rules-of-hooks': 'error',
      'react-hooks/exhaustive-deps': 'error',
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
    },
  },
  { files: ['**/*.{js,mjs}'], languageOptions: { globals: globals.node } },
  {
    // These hand functions to the page.
    files: ['**/e2e/**/*.js', 'cmd/bench/*.mjs'],
    languageOptions: { globals: globals.browser },
    // Playwright reads a fixture's needs from its first parameter, even when there are none.
    rules: { 'no-empty-pattern': ['error', { allowObjectPatternsAsParameters: true }] },
  },
)
