// The bench app on node:http, with no framework.
import { host, identity, port } from './lib/settings.js'
import { createServer } from 'node:http'
import { orderFault } from './lib/order.js'
import { queryWaitMillis, user, users } from './lib/samples.js'

const maxBodyBytes = 1 << 20

function send(res, status, value) {
  const body = JSON.stringify(value)
  res.writeHead(status, { 'content-type': 'application/json; charset=utf-8', 'content-length': Buffer.byteLength(body) })
  res.end(body)
}

function readJSON(req, res, then) {
  const chunks = []
  let size = 0
  req.on('data', (chunk) => {
    size += chunk.length
    if (size <= maxBodyBytes) chunks.push(chunk)
  })
  req.on('end', () => {
    if (size > maxBodyBytes) return send(res, 413, { error: 'the body is too large' })
    let value
    try {
      value = JSON.parse((chunks.length === 1 ? chunks[0] : Buffer.concat(chunks)).toString())
    } catch (error) {
      return send(res, 400, { error: error.message })
    }
    then(value)
  })
}

function readOrder(req, res, then) {
  readJSON(req, res, (order) => {
    const error = orderFault(order)
    if (error) send(res, 400, { error })
    else then(order)
  })
}

function get(res, path, query) {
  if (path === '/json') return send(res, 200, { hello: 'world' })
  if (path === '/list') return send(res, 200, users)
  if (path === '/__whoami') return send(res, 200, identity('node-http'))

  const [, resource, rawId, rest] = path.split('/')
  if (!rawId || rest !== undefined) return notFound(res)
  let id
  try {
    id = decodeURIComponent(rawId)
  } catch (error) {
    return send(res, 400, { error: error.message })
  }
  if (resource === 'users') return send(res, 200, { id })
  if (resource === 'search') return send(res, 200, { id, q: new URLSearchParams(query).get('q') ?? '' })
  if (resource === 'static') return send(res, 200, user)
  notFound(res)
}

function post(req, res, path) {
  if (path === '/echo') return readJSON(req, res, (value) => send(res, 200, value))
  if (path === '/validate') return readOrder(req, res, (order) => send(res, 200, order))
  if (path === '/query') return readOrder(req, res, (order) => setTimeout(send, queryWaitMillis, res, 200, order))
  notFound(res)
}

function notFound(res) {
  send(res, 404, { error: 'not found' })
}

createServer((req, res) => {
  const mark = req.url.indexOf('?')
  const path = mark < 0 ? req.url : req.url.slice(0, mark)
  if (req.method === 'GET') get(res, path, mark < 0 ? '' : req.url.slice(mark))
  else if (req.method === 'POST') post(req, res, path)
  else notFound(res)
}).listen(port, host)
