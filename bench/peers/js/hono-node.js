// Hono on Node.
import { host, identity, port } from './lib/settings.js'
import { serve } from '@hono/node-server'
import { createApp } from './lib/hono-app.js'

const app = createApp(() => identity('node-hono', 'hono', '@hono/node-server'))
serve({ fetch: app.fetch, hostname: host, port })
