// The bench app on Express, with its defaults: ETag and X-Powered-By are on.
import { host, identity, port } from './lib/settings.js'
import { setTimeout as wait } from 'node:timers/promises'
import express from 'express'
import { openUsers } from './lib/database.js'
import { orderFault } from './lib/order.js'
import { queryWaitMillis, user, users } from './lib/samples.js'

function checkOrder(req, res, next) {
  const error = orderFault(req.body)
  if (error) res.status(400).json({ error })
  else next()
}

const app = express()
const json = express.json() // only on the routes that read a body

app.get('/json', (req, res) => res.json({ hello: 'world' }))
app.get('/users/:id', (req, res) => res.json({ id: req.params.id }))
app.post('/echo', json, (req, res) => res.json(req.body))
app.get('/search/:id', (req, res) => res.json({ id: req.params.id, q: req.query.q ?? '' }))
app.post('/validate', json, checkOrder, (req, res) => res.json(req.body))
app.post('/query', json, checkOrder, async (req, res) => {
  await wait(queryWaitMillis)
  res.json(req.body)
})
app.get('/static/:id', (req, res) => res.json(user))
app.get('/list', (req, res) => res.json(users))

const table = await openUsers()
if (table) {
  app.get('/db/users/:id', async (req, res) => {
    const id = Number(req.params.id)
    if (!Number.isSafeInteger(id)) return res.status(400).json({ error: 'id must be an integer' })
    const found = await table.byId(id)
    if (found) res.json(found)
    else res.status(404).json({ error: 'no such user' })
  })
  app.get('/db/list', async (req, res) => res.json(await table.list()))
}

app.get('/__whoami', (req, res) => res.json(identity('node-express', 'express')))

app.listen(port, host, (error) => {
  if (error) throw error
})
