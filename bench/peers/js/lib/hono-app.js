// The bench app on Hono, for either runtime.
import { setTimeout as wait } from 'node:timers/promises'
import { Hono } from 'hono'
import { validator } from 'hono/validator'
import { orderFault } from './order.js'
import { queryWaitMillis, user, users } from './samples.js'

const checkOrder = validator('json', (order, c) => {
  const error = orderFault(order)
  return error ? c.json({ error }, 400) : order
})

export function createApp(whoami) {
  const app = new Hono()
  app.get('/json', (c) => c.json({ hello: 'world' }))
  app.get('/users/:id', (c) => c.json({ id: c.req.param('id') }))
  app.post('/echo', async (c) => {
    let value
    try {
      value = await c.req.json()
    } catch (error) {
      return c.json({ error: error.message }, 400)
    }
    return c.json(value)
  })
  app.get('/search/:id', (c) => c.json({ id: c.req.param('id'), q: c.req.query('q') ?? '' }))
  app.post('/validate', checkOrder, (c) => c.json(c.req.valid('json')))
  app.post('/query', checkOrder, async (c) => {
    await wait(queryWaitMillis)
    return c.json(c.req.valid('json'))
  })
  app.get('/static/:id', (c) => c.json(user))
  app.get('/list', (c) => c.json(users))
  app.get('/__whoami', (c) => c.json(whoami()))
  return app
}
