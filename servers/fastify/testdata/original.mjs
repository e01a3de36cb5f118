// The apps of original_test.go, written for Fastify. See servers/internal/replay.
import { readFileSync } from 'node:fs'
import { Readable } from 'node:stream'
import { gzipSync } from 'node:zlib'

const schema = (name) => JSON.parse(readFileSync(new URL(`schemas/${name}.json`, import.meta.url)))
const json = { 'content-type': 'application/json' }
const typed = (type) => ({ 'content-type': type })
const post = (target, body, headers = json) => [`POST ${target}`, headers, typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body)]
const refusal = (statusCode, message, code) => Object.assign(new Error(message), { statusCode, code })
const object = (properties, required = []) => ({ type: 'object', properties, required })
const [string, integer, boolean] = [{ type: 'string' }, { type: 'integer' }, { type: 'boolean' }]
const echo = async (req) => req.body
const say = (text) => async () => text
const mark = (name) => async (req, reply) => { reply.header('x-marks', (reply.getHeader('x-marks') ?? '') + name + ';') }
const stages = ['onRequest', 'preParsing', 'preValidation', 'preHandler', 'preSerialization', 'onSend', 'onResponse']

export default (require) => {
  const Fastify = require('fastify')
  const app = (setUp, options) => async () => {
    const instance = Fastify(options)
    await setUp(instance)
    await instance.ready()
    return instance.server
  }
  return {
    // Each step writes its name to a log, and fails or replies if a header names it.
    lifecycle: {
      app: app((root) => {
        const log = []
        const step = (name) => async (req, reply) => {
          log.push(name)
          if (req.headers['x-fail'] === name) throw refusal(409, name + ' failed')
          if (req.headers['x-reply'] === name) return reply.code(202).send({ from: name })
        }
        root.get('/log', async () => log.splice(0).join(' '))
        root.register(async (outer) => {
          for (const stage of stages) outer.addHook(stage, step('outer.' + stage))
          outer.addHook('onError', async (req, reply, err) => { log.push(`outer.onError(${err.statusCode})`) })
          outer.register(async (inner) => {
            for (const stage of stages) inner.addHook(stage, step('inner.' + stage))
            inner.post('/run', {
              schema: { body: object({ n: integer }, ['n']) },
              ...Object.fromEntries(stages.map((stage) => [stage, step('route.' + stage)])),
              onError: async () => { log.push('route.onError') },
            }, async (req, reply) => { await step('handler')(req, reply); return req.body })
            inner.get('/text', say('plain'))
          })
          outer.addHook('onRequest', step('late.onRequest'))
        })
      }),
      requests: [
        post('/run', { n: 1 }), post('/run', {}), post('/run', '{"n":'), post('/run', 'n', typed('text/csv')), 'GET /text', 'GET /missing',
        ...[...stages.map((stage) => 'inner.' + stage), 'handler'].map((name) => post('/run?fail=' + name, { n: 1 }, { ...json, 'x-fail': name })),
        ...stages.slice(0, 4).map((stage) => post('/run?reply=' + stage, { n: 1 }, { ...json, 'x-reply': 'inner.' + stage })),
      ].flatMap((request, i) => [request, 'GET /log?' + i]),
    },

    changes: {
      app: app((root) => {
        const body = object({ name: { type: 'string', minLength: 1 } }, ['name'])
        root.post('/unwrap', {
          schema: { body },
          preParsing: async (req, reply, payload) => {
            const sent = Buffer.concat(await payload.toArray())
            return Object.assign(Readable.from([Buffer.from(sent.toString(), 'base64')]), { receivedEncodedLength: sent.length })
          },
        }, echo)
        root.post('/repair', { schema: { body }, preValidation: async (req) => { if (req.body.title !== undefined) req.body = { name: req.body.title } } }, echo)
        root.post('/shout', { schema: { body }, preHandler: async (req) => { req.body.name = req.body.name.toUpperCase() } }, echo)
        const wrap = async (req, reply, payload) => ({ data: payload, secret: 1 })
        root.get('/wrap', { preSerialization: wrap, schema: { response: { 200: object({ data: object({ a: integer }) }) } } }, async () => ({ a: 1, b: 2 }))
        root.get('/wrap-text', { preSerialization: wrap }, say('text'))
        const onSend = async (req, reply, payload) => { reply.header('x-marks', 'sent'); return payload.replace('cat', 'tiger') }
        root.get('/rewrite', { onSend }, async () => ({ pet: 'cat' }))
        root.get('/rewrite-error', { onSend }, async () => { throw refusal(404, 'no cat') })
      }),
      requests: [
        post('/unwrap', btoa('{"name":"a"}')), post('/unwrap', btoa('{}')),
        post('/repair', { title: 'a' }), post('/repair', { title: '' }), post('/repair', { name: 'b' }), post('/shout', { name: 'a' }),
        'GET /wrap', 'GET /wrap-text', 'GET /rewrite', 'GET /rewrite-error',
      ],
    },

    errors: {
      app: app((root) => {
        const fail = async (req) => { throw refusal(409, req.params.who, 'E_' + req.params.who) }
        const handler = (name) => async (err, req, reply) => {
          await mark(name)(req, reply)
          if (err.message === 'swap' && name === 'inner') throw refusal(410, 'outer')
          if (err.message !== name && !err.validation) throw err
          return reply.code(err.statusCode).send({ by: name, message: err.message, code: err.code, part: err.validationContext })
        }
        root.get('/default/:who', fail)
        root.get('/headers', async (req, reply) => { reply.header('x-marks', 'kept').type('text/html'); throw refusal(403, 'no') })
        root.get('/unknown', async () => { throw new Error('the database is down') })
        root.get('/coded', async (req, reply) => { reply.code(404); throw new Error('the database is down') })
        root.get('/sent', async (req, reply) => reply.send(refusal(418, 'tea')))
        root.get('/unset', { errorHandler: async () => ({ handled: true }) }, async () => { throw refusal(409, 'x') })
        root.register(async (outer) => {
          outer.addHook('onError', mark('onError'))
          outer.register(async (inner) => {
            inner.get('/nested/:who', { errorHandler: handler('route') }, fail)
            inner.get('/checked', { schema: { querystring: object({ n: integer }) } }, say('ok'))
            inner.setErrorHandler(handler('inner'))
          })
          outer.get('/sibling/:who', fail)
          outer.setErrorHandler(handler('outer'))
        })
      }),
      requests: [
        'GET /default/x', 'GET /headers', 'GET /unknown', 'GET /coded', 'GET /sent', 'GET /unset', 'GET /checked?n=x', 'GET /sibling/inner',
        ...['route', 'inner', 'outer', 'nobody', 'swap'].map((who) => 'GET /nested/' + who),
      ],
    },

    scopes: {
      app: app((root) => {
        const show = async (req) => `${req.routeOptions.url} ${req.server.color} ${req.server.size ?? '-'} ${req.routeOptions.config.role ?? '-'}`
        const missing = (name) => async (req, reply) => reply.code(404).send(name + ' has no ' + req.url)
        const give = async (req, reply) => reply.callNotFound()
        root.decorate('color', 'red')
        root.addHook('onRequest', mark('root'))
        root.get('/', show)
        root.get('/give', give)
        root.register(async (v1) => {
          v1.decorate('size', 'big')
          v1.addHook('onRequest', mark('v1'))
          v1.addHook('onRoute', (route) => { route.preHandler = mark('onRoute') })
          v1.setNotFoundHandler(missing('v1'))
          v1.get('/', show)
          v1.get('/admin', { config: { role: 'admin' } }, show)
          v1.register(async (team) => {
            team.decorate('color', 'blue')
            team.addHook('onRequest', mark('team'))
            team.get('', show)
            team.get('/name', async (req) => req.params.team)
            team.get('/give', give)
          }, { prefix: '/teams/:team' })
        }, { prefix: '/v1' })
        root.register(async (v2) => {
          v2.addHook('onRequest', mark('v2'))
          v2.get('/', show)
          v2.get('/a', show)
        }, { prefix: '/v2/' })
        root.register(async (v3) => {
          v3.get('/a', show)
          v3.setNotFoundHandler(say('fallback'))
        }, { prefix: 'v3' })
      }),
      requests: [
        '/', '/give', '/missing?a=1', '/v1', '/v1/', '/v1/admin', '/v1/missing', '/v1x', '/v1/teams/a', '/v1/teams/a/', '/v1/teams/a%20b/name', '/v1/teams/a/give',
        '/v2', '/v2/', '/v2/a', '/v2//a', '/v2/missing', '/v3/a', '/v3/b',
      ].map((path) => 'GET ' + path).concat('DELETE /v1', 'OPTIONS /v1/admin', 'HEAD /v1'),
    },

    routes: {
      app: app((root) => {
        const show = async (req) => [req.routeOptions.url, ...['a', 'b', '*'].map((name) => req.params[name] ?? '')].join('|')
        for (const pattern of ['/u/:a', '/u/me', '/u/:a/posts/:b?', '/n/:a(^\\d+$)', '/geo/:a-:b', '/f/:a.json', '/files/*', '/at::now', '/café']) root.get(pattern, show)
        root.all('/all', async (req) => req.method)
        root.head('/own', async (req, reply) => reply.header('x-marks', 'head').send())
        root.get('/own', say('get'))
        root.get('/bytes', async () => Buffer.from('ab'))
        root.get('/empty', async (req, reply) => reply.send())
        root.get('/none', async (req, reply) => reply.code(204).send({ a: 1 }))
        root.get('/null', async () => null)
        root.get('/html', async (req, reply) => reply.type('text/html').send('<p>'))
        root.get('/problem', async (req, reply) => reply.type('application/problem+json').send({ a: 1 }))
        root.get('/cookies', async (req, reply) => reply.header('set-cookie', 'a=1').header('set-cookie', 'b=2').header('x-marks', '1').header('x-marks', '2').send())
        root.get('/away', async (req, reply) => reply.redirect('/u/me'))
        root.get('/moved', async (req, reply) => reply.code(301).redirect('/u/me'))
      }),
      requests: [
        '/u/me', '/u/m', '/u/', '/U/me', '/u/me/', '//u/me', '/u/%6De', '/u/a%2Fb', '/u/a%2520b', '/u/a+b', '/u/%E2%82%AC', '/u/a;b', '/u/50%', '/u/%FF',
        '/u/' + 'x'.repeat(100), '/u/' + 'x'.repeat(101), '/u/me/posts', '/u/1/posts/2', '/n/12', '/n/1x', '/geo/1-2', '/f/a.json', '/files/', '/files', '/files/a/b%20c',
        '/at:now', '/caf%C3%A9', '/all', '/bytes', '/empty', '/none', '/null', '/html', '/problem', '/cookies', '/away', '/moved',
      ].map((path) => 'GET ' + path).concat('DELETE /all', 'OPTIONS /all', 'HEAD /own', 'HEAD /u/me', 'PUT /u/me'),
    },

    lenient: {
      app: app((root) => { root.get('/users/:a', async (req) => req.params.a) }, { routerOptions: { caseSensitive: false, ignoreTrailingSlash: true, maxParamLength: 5 } }),
      requests: ['GET /USERS/Ab', 'GET /users/a/', 'GET /users/abcdef'],
    },

    bodies: {
      app: app((root) => {
        const parser = (parse) => [{ parseAs: 'string' }, async (req, text) => parse(text)]
        const wrap = async (req) => ({ got: req.body ?? null })
        root.post('/any', wrap)
        root.post('/small', { bodyLimit: 8 }, wrap)
        root.post('/ignore', say('ignored'))
        root.register(async (csv) => {
          csv.addContentTypeParser('text/csv', ...parser((text) => {
            if (text === 'refuse') throw refusal(422, 'refused')
            if (text === 'break') throw new Error('broken')
            return text.split(',')
          }))
          csv.post('/csv', { schema: { body: { type: 'array', maxItems: 2 } } }, wrap)
          csv.register(async (rest) => {
            rest.addContentTypeParser('*', ...parser((text) => 'rest:' + text))
            rest.post('/rest', wrap)
          })
        })
        root.register(async (own) => {
          own.addContentTypeParser('application/json', ...parser((text) => 'own:' + text))
          own.post('/own', wrap)
        })
      }, { bodyLimit: 64 }),
      requests: [
        ...['{"b":1,"a":[true,null]}', '"text"', '12', 'null', ' [1] ', '{"a":1,"a":2}', '\ufeff{"a":1}', '{"a":1}x', '{"a":1,}', '', `"${'x'.repeat(62)}"`, `"${'x'.repeat(63)}"`].map((body) => post('/any', body)),
        post('/any?proto', '{"__proto__":{"a":1}}'), post('/any?digits', '[1.0,12345678901234567890]'), post('/any?utf8', Buffer.from([0x22, 0xff, 0x22])),
        post('/any?gzip', gzipSync('[1]'), { ...json, 'content-encoding': 'gzip' }), post('/any?chunked', '[1]', { ...json, 'transfer-encoding': 'chunked' }),
        ...['APPLICATION/JSON', 'application/json;charset=UTF-8', 'application/problem+json', 'text/plain', 'text/html', 'text/csv', 'application/x-www-form-urlencoded', 'application/octet-stream']
          .map((type) => post('/any?' + type, '[1]', typed(type))),
        post('/any?untyped', '[1]', {}), 'POST /any?none', post('/any?blank', '', typed('text/plain')),
        post('/small', '"123456"'), post('/small', '"1234567"'), post('/ignore', '{'), post('/missing', '[1]'),
        ...['a,b', 'a,b,c', '', 'refuse', 'break', 'x'.repeat(65)].map((body) => post('/csv', body, typed('Text/CSV; header=absent'))), post('/csv?json', '[1]'),
        post('/rest', 'a,b', typed('text/csv')), post('/rest', 'a', typed('image/png')), post('/rest', 'a', {}), post('/rest', '[1]'), post('/own', '{'),
      ],
    },

    validation: {
      app: app((root) => { root.post('/', { schema: { body: schema('rules') } }, echo) }),
      requests: [
        post('/?valid', { name: 'a', note: null, unknown: 1 }), post('/?empty', {}), post('/?array', []), post('/?null', 'null'), 'POST /?none', post('/?text', 'a', typed('text/plain')),
        post('/?two', { age: -1 }),
        ...[
          ['name', ''], ['name', 'abcdef'], ['name', {}], ['name', 1], ['age', -1], ['age', 151], ['age', 1.5], ['age', 'x'], ['age', '7'], ['age', null], ['ratio', 0], ['ratio', 1.5], ['step', 7],
          ['code', 'a'], ['email', 'a'], ['when', 'today'], ['role', 'x'], ['kind', 'x'], ['active', 'x'], ['note', {}], ['tags', {}], ['tags', []], ['tags', ['a', 'b', 'c', 'd']],
          ['tags', ['a', {}]], ['tags', ['a', 'b', 'a']], ['extra', {}], ['extra', { a: 1, b: 2, c: 3 }], ['lines', [{ 'a/b': 1 }, {}]], ['closed', { a: 1, b: 2 }],
          ['either', 1], ['one', 3], ['other', 1],
        ].map(([name, value]) => post('/?' + name, { name: 'a', [name]: value })),
      ],
    },

    text: {
      app: app((root) => {
        const schemas = {
          params: object({ id: { ...integer, minimum: 1 } }),
          querystring: object({ limit: { ...integer, maximum: 50, default: 10 }, tag: { type: 'array', items: string }, on: boolean, q: string }, ['q']),
          headers: object({ 'X-Version': { ...integer, default: 1 }, 'X-Key': { ...string, minLength: 2 } }, ['X-Key']),
        }
        const show = async ({ params, query, headers }) =>
          ({ id: params.id, limit: query.limit, tag: query.tag ?? [], on: query.on ?? false, q: query.q, version: headers['x-version'] })
        root.get('/schemas/:id', { schema: schemas }, show)
        root.get('/tags/:id', { schema: schemas }, show)
      }),
      requests: ['/schemas', '/tags'].flatMap((base) => [
        ...['/1?q=a', '/1?q=a+b%26&limit=5&tag=x&on=true', '/1?q=&tag=x&tag=y&on=false&other=1', '/0?q=a', '/x?q=a', '/1', '/1?q=a&limit=51', '/1?q=a&limit=x', '/1?q=a&limit=1.5',
          '/1?q=a&limit=', '/1?q=a&on=maybe', '/1?q=a&q=b', '/1?q=50%', '/0'].map((rest) => [`GET ${base}${rest}`, { 'x-key': 'ab' }]),
        ...[{}, { 'x-key': 'a' }, { 'x-key': 'ab', 'x-version': '2' }, { 'x-key': 'ab', 'x-version': 'x' }].map((headers) => [`GET ${base}/2?q=a`, headers]),
      ]),
    },

    shared: {
      app: app((root) => {
        root.addSchema(schema('common'))
        root.register(async (users) => {
          users.addSchema(schema('user'))
          users.post('/users', { schema: { body: { $ref: 'user#' }, response: { 200: { $ref: 'user#' } } } }, echo)
        })
        root.register(async (other) => {
          other.addSchema({ $id: 'user', ...object({ login: string }, ['login']) })
          other.post('/logins', { schema: { body: { $ref: 'user#' } } }, echo)
        })
      }),
      requests: [
        ...[
          { password: 'x', home: { city: 'Delft', door: 1 }, nick: null, spot: [1, 2.5], friends: [{ id: 2, name: 'b', password: 'y' }] },
          { id: 0 }, { home: {} }, { home: { city: 'D' } }, { nick: 'n' }, { spot: [1, 'x'] }, { spot: [1, 2, 3] }, { rank: 2 }, { rank: 10 }, { friends: [{ id: 2 }] },
        ].map((more) => post('/users', { id: 1, name: 'a', ...more })),
        post('/logins', { login: 'a' }), post('/logins', { id: 1, name: 'a' }),
      ],
    },

    responses: {
      app: app((root) => {
        const response = { 201: object({ id: integer }, ['id']), '2xx': object({ name: string, plan: { ...string, default: 'free' } }), default: object({ message: string }) }
        const send = async (req, reply) => reply.code(+req.params.status).send(req.body)
        root.post('/send/:status', { schema: { response } }, send)
        root.post('/only-200/:status', { schema: { response: { 200: object({ id: integer }) } } }, send)
        root.get('/fail', { schema: { response } }, async () => { throw refusal(409, 'taken') })
        root.get('/misfit', { schema: { response: { '4xx': object({ reason: string }, ['reason']) } } }, async () => { throw refusal(409, 'taken') })
        root.get('/early', { schema: { response }, onRequest: async (req, reply) => reply.code(401).send({ message: 'who?', secret: 1 }) }, say('late'))
        root.get('/text', { schema: { response } }, say('text'))
        root.get('/raw', { schema: { response } }, async (req, reply) => reply.type('application/json').send('{"name":"a","secret":1}'))
      }),
      requests: [
        ...[200, 201, 202, 404].map((status) => post('/send/' + status, { secret: 1, message: 'm', name: 'a', id: 1 })),
        post('/send/201?missing', { name: 'a' }), post('/send/201?text', { id: '1' }), post('/only-200/200', { id: 1, b: 2 }), post('/only-200/201', { id: 1, b: 2 }),
        'GET /fail', 'GET /misfit', 'GET /early', 'GET /text', 'GET /raw',
      ],
    },
  }
}
