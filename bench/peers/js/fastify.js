// The bench app on Fastify. With --no-schema, replies go through JSON.stringify; requests are still validated.
import { host, identity, port } from './lib/settings.js'
import { setTimeout as wait } from 'node:timers/promises'
import Fastify from 'fastify'
import { openUsers } from './lib/database.js'
import { orderSchema, queryWaitMillis, user, users } from './lib/samples.js'

const noSchema = process.argv.includes('--no-schema')

const string = { type: 'string' }
const object = (properties) => ({ type: 'object', properties })
const userSchema = object({
  id: { type: 'integer' },
  name: string,
  email: string,
  active: { type: 'boolean' },
  score: { type: 'number' },
  city: string,
  roles: { type: 'array', items: string },
  bio: string,
  createdAt: { type: 'string', format: 'date-time' },
})
const usersSchema = { type: 'array', items: userSchema }

const replying = (reply, request = {}) => ({ schema: noSchema ? request : { ...request, response: { 200: reply } } })

// By default Ajv would strip unknown fields and coerce types, where the order's rules refuse both.
const app = Fastify({ ajv: { customOptions: { removeAdditional: false, coerceTypes: false } } })

app.get('/json', replying(object({ hello: string })), (request, reply) => {
  reply.send({ hello: 'world' })
})
app.get('/users/:id', replying(object({ id: string })), (request, reply) => {
  reply.send({ id: request.params.id })
})
app.post('/echo', (request, reply) => {
  reply.send(request.body)
})
app.get('/search/:id', replying(object({ id: string, q: string })), (request, reply) => {
  reply.send({ id: request.params.id, q: request.query.q ?? '' })
})
app.post('/validate', replying(orderSchema, { body: orderSchema }), (request, reply) => {
  reply.send(request.body)
})
app.post('/query', replying(orderSchema, { body: orderSchema }), async (request) => {
  await wait(queryWaitMillis)
  return request.body
})
app.get('/static/:id', replying(userSchema), (request, reply) => {
  reply.send(user)
})
app.get('/list', replying(usersSchema), (request, reply) => {
  reply.send(users)
})

const table = await openUsers()
if (table) {
  app.get('/db/users/:id', replying(userSchema), async (request, reply) => {
    const id = Number(request.params.id)
    if (!Number.isSafeInteger(id)) return reply.code(400).send({ error: 'id must be an integer' })
    return (await table.byId(id)) ?? reply.code(404).send({ error: 'no such user' })
  })
  app.get('/db/list', replying(usersSchema), () => table.list())
}

app.get('/__whoami', async () => identity(noSchema ? 'node-fastify-noschema' : 'node-fastify', 'fastify'))

await app.listen({ host, port })
