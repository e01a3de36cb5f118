// Records what an original answers, for package replay. With the packages of
// bench/peers/js installed:
//
//   node servers/internal/replay/record.mjs express
//
// It reads servers/STYLE/testdata/original.mjs and writes recorded.json beside it.
// The default export of original.mjs takes `require`, which finds those packages,
// and returns { appName: { app, requests } }:
//
//   app       a function, perhaps async, that returns a (req, res) listener or an
//             http.Server that is not listening yet
//   requests  each 'GET /path', or ['POST /path', { header: 'value' }, body]. The body
//             is a string or a Buffer. They are sent in order to one instance.
import { readFileSync, writeFileSync } from 'node:fs'
import http from 'node:http'
import { createRequire } from 'node:module'
import { once } from 'node:events'
import { isUtf8 } from 'node:buffer'

process.env.NODE_ENV = 'production'

const style = process.argv[2]
if (!style) {
  console.error('usage: node record.mjs express|fastify|hono|nest')
  process.exit(2)
}
const peers = new URL('../../../bench/peers/js/', import.meta.url)
const testdata = new URL(`../../${style}/testdata/`, import.meta.url)
const transportHeaders = ['connection', 'content-length', 'date', 'keep-alive', 'transfer-encoding']

const versions = { node: process.versions.node }
const requirePeer = createRequire(peers)
function require(id) {
  const name = id.match(/^(@[^/]+\/)?[^/]+/)[0]
  if (!id.startsWith('node:')) {
    versions[name] = JSON.parse(readFileSync(new URL(`node_modules/${name}/package.json`, peers))).version
  }
  return requirePeer(id)
}

const bodyFields = (bytes) =>
  bytes.length === 0 ? {} : isUtf8(bytes) ? { body: bytes.toString() } : { bodyBase64: bytes.toString('base64') }

async function exchange(port, request) {
  const [line, headers = {}, body = ''] = [request].flat()
  const [method, target] = line.split(' ')
  const bytes = Buffer.from(body)
  const framing = bytes.length > 0 && !headers['transfer-encoding'] ? { 'content-length': bytes.length } : {}
  const sent = http.request({
    host: '127.0.0.1', port, method, path: target, agent: false,
    headers: { ...headers, ...framing }, signal: AbortSignal.timeout(10_000),
  })
  sent.end(bytes)
  const [reply] = await once(sent, 'response')
  const kept = Object.entries(reply.headersDistinct).filter(([name]) => !transportHeaders.includes(name))
  return {
    request: { method, target, headers, ...bodyFields(bytes) },
    reply: { status: reply.statusCode, headers: Object.fromEntries(kept), ...bodyFields(Buffer.concat(await reply.toArray())) },
  }
}

const { default: define } = await import(new URL('original.mjs', testdata))
const apps = []
for (const [name, { app, requests }] of Object.entries(await define(require))) {
  const made = await app()
  const server = made instanceof http.Server ? made : http.createServer(made)
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const lines = []
  for (const request of requests) {
    lines.push(JSON.stringify(await exchange(server.address().port, request)))
  }
  server.close()
  apps.push(`${JSON.stringify(name)}: [\n${lines.join(',\n')}\n]`)
}
writeFileSync(new URL('recorded.json', testdata), `{"versions": ${JSON.stringify(versions)}, "apps": {\n${apps.join(',\n')}\n}}\n`)
process.exit(0)
