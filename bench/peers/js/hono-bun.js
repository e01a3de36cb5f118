// Hono on Bun.
import { host, identity, port } from './lib/settings.js'
import { createApp } from './lib/hono-app.js'

const app = createApp(() => identity('bun-hono', 'hono'))
Bun.serve({ fetch: app.fetch, hostname: host, port, development: false })
