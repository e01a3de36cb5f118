// The apps of ../original_test.go, for the real Hono. See servers/internal/replay.
export default (require) => {
  const { Hono } = require('hono')
  const { HTTPException } = require('hono/http-exception')
  const { validator } = require('hono/validator')
  const { getCookie, setCookie, deleteCookie } = require('hono/cookie')
  const { stream, streamText, streamSSE } = require('hono/streaming')
  const { getRequestListener } = require('@hono/node-server')

  const hono = (fill, options) => {
    const app = new Hono(options)
    fill(app)
    return app
  }
  const made = (fill, options) => () => getRequestListener(hono(fill, options).fetch)
  const trace = (c, text) => c.header('X-Trace', text, { append: true })
  const around = (name) => async (c, next) => {
    trace(c, name)
    await next()
    trace(c, `${name} ${c.res.status}${c.error ? ` ${c.error.message}` : ''}`)
  }
  const say = (text) => (c) => c.text(text)
  const fail = (status, message) => () => { throw new HTTPException(status, { message }) }
  const answer = (name) => (err, c) => c.text(`${name}: ${err.message}`, err.status ?? 500)
  const params = (c) => `[${Object.entries(c.req.param()).map(([k, v]) => `${k}=${v}`).sort().join(',')}]`
  const where = (c) => c.text(`${c.req.routePath} ${params(c)}`)
  const post = (path, type, body) => [`POST ${path}`, { 'content-type': type }, body]
  const json = 'application/json'
  const form = 'application/x-www-form-urlencoded'
  const multipart = '--b\r\nContent-Disposition: form-data; name="name"\r\n\r\nAda\r\n--b--\r\n'
  console.error = () => {}

  return {
    onion: {
      app: made((app) => {
        app.get('/early', say('early'))
        app.use(around('a'), around('b'))
        app.use('/exact', around('exact'))
        app.use('/tree/*', around('tree'))
        app.get('/tree/:id', around('one'), around('two'))
        app.post('/tree/*', around('post'))
        app.get('/tree/me', say('static'))
        app.use(around('c'))
        app.get('/first/:id', say('parameter'))
        app.get('/first/me', say('static'))
        app.get('/stop', say('stopped'), say('skipped'))
        app.get('/replace', async (c, next) => {
          await next()
          c.res = c.json({ was: await c.res.text(), type: c.res.headers.get('Content-Type') }, 202)
          c.header('Content-Type', json)
        }, say('inner'))
        app.use('/names/:outer/*', async (c, next) => {
          trace(c, params(c))
          await next()
          trace(c, params(c))
        })
        app.get('/names/:x/:y', where)
        app.get('/variable', async (c, next) => { c.set('user', 'ada'); await next() }, (c) => c.text(c.get('user')))
      }),
      requests: ['GET /early', 'GET /exact', 'GET /exact/x', 'GET /tree', 'GET /tree/', 'GET /trees', 'GET /tree/me', 'HEAD /tree/me', 'GET /tree/7', 'POST /tree/me',
        'GET /first/me', 'GET /stop', 'GET /replace', 'GET /names/1/2', 'GET /variable'],
    },

    errors: {
      app: made((app) => {
        app.get('/twice', async (c, next) => { await next(); await next() }, around('inner'), say('once'))
        app.get('/silent', () => {}, say('skipped'))
        app.get('/forgetful', async (c, next) => { c.text('no', 401); await next() }, say('secret'))
        app.use(around('outer'))
        app.get('/plain', () => { throw new Error('secret') })
        app.get('/http', around('inner'), fail(403, 'no entry'))
        app.get('/guard', fail(401, 'who?'), around('skipped'))
        app.get('/late', async (c, next) => { await next(); fail(409, 'too late')() }, say('dropped'))
        app.get('/rescue', async (c, next) => {
          await next()
          if (c.error) c.res = c.text('rescued', 200)
        }, fail(503, 'down'))
      }),
      requests: ['GET /twice', 'GET /silent', 'GET /forgetful', 'GET /plain', 'GET /http', 'HEAD /http', 'GET /guard', 'GET /late', 'GET /rescue'],
    },

    subapps: {
      app: made((app) => {
        app.use(around('root'))
        app.use('/own/refused', fail(401, 'outer guard'))
        app.route('/own', hono((own) => {
          own.use(around('own'))
          own.get('/', where)
          own.get('/fail', fail(400, 'a'))
          own.get('/missing', (c) => c.notFound())
          own.route('/bare', hono((bare) => bare.get('/fail', fail(402, 'b'))))
          own.route('/again', hono((again) => {
            again.get('/fail', fail(403, 'c'))
            again.onError(fail(409, 'from onError'))
          }))
          own.onError(answer('own'))
          own.notFound((c) => c.text('unused', 404))
        }))
        app.get('/own/later', fail(410, 'd'))
        app.route('/bare/:org', hono((bare) => { bare.get('/fail', fail(400, 'e')); bare.get('/:id', where) }))
        app.route('/', hono((flat) => flat.get('/flat', where)))
        app.route('/slash/', hono((sub) => { sub.get('/', where); sub.get('/x', where) }))
        const growing = new Hono()
        app.route('/growing', growing)
        growing.get('/late', say('late'))
        app.onError(answer('root'))
        app.notFound((c) => (c.req.path === '/throw' ? fail(418, 'from notFound')() : c.text(`nothing at ${c.req.path}`, 404)))
      }),
      requests: ['GET /own', 'GET /own/', 'GET /own/fail', 'GET /own/refused', 'GET /own/missing', 'GET /own/nope', 'GET /own/bare/fail', 'GET /own/again/fail', 'GET /own/later',
        'GET /bare/acme/fail', 'GET /bare/acme/7', 'GET /flat', 'GET /slash', 'GET /slash/', 'GET /slash/x', 'GET /growing/late', 'GET /throw', 'POST /flat', 'GET /a%20b'],
    },

    basepaths: {
      app: made((app) => {
        const api = app.basePath('/api')
        api.use(around('api'))
        api.get('/', where)
        api.basePath('/:version').get('/users/:id', where)
        api.route('/shop', hono((shop) => shop.basePath('/books').get('/:id', where)))
        app.get('/outside', where)
      }),
      requests: ['GET /api', 'GET /api/', 'GET /api/v2/users/7', 'GET /api/shop/books/7', 'GET /apis', 'GET /outside', 'GET /api/outside'],
    },

    loose: {
      app: made((app) => { app.get('/a', say('a')); app.get('/u/:id', where) }, { strict: false }),
      requests: ['GET /a', 'GET /a/', 'GET /A', 'GET /u/7/'],
    },

    paths: {
      app: made((app) => {
        app.get('/json', (c) => c.json({ hello: 'world' }))
        app.get('/users/:id', (c) => c.json({ id: c.req.param('id') }))
        app.get('/search', (c) => c.json([c.req.query('q') ?? '', ...(c.req.queries('q') ?? [])]))
        for (const pattern of ['/maybe/:id?', '/year/:y{[0-9]+}', '/files/*', '/mid/*/end', '/deep/:path{.+\\.png}']) app.get(pattern, (c) => c.text(params(c)))
        app.on('PURGE', '/cache', say('purged'))
        app.all('/all', (c) => c.text(c.req.method))
      }),
      requests: ['GET /json?', 'GET //json', 'GET /x/../json', 'GET /json;v=1', 'GET /json%2F', 'GET /%6ason', 'GET /', 'POST /json', 'HEAD /nope', 'GET /users/', 'GET /users/7/',
        'GET /users/a%3Fb%23c', 'GET /users/a%00b', 'GET /users/%F0%9F%98%80', 'GET /users/%3Cb%3E%26', 'GET /users/%C3', 'GET /nope/50%',
        'GET /search', 'GET /search?q=a+b%2B', 'GET /search?q=1&q=2', 'GET /search?q', 'GET /search?q=50%', 'GET /search?q=a;b=c',
        'GET /maybe', 'GET /maybe/', 'GET /maybe/7', 'GET /year/2026', 'GET /year/x', 'GET /files', 'GET /files/a/b', 'GET /mid/x/end', 'GET /mid/x/y/end', 'GET /deep/a/b.png',
        'PURGE /cache', 'OPTIONS /all', 'DELETE /all'],
    },

    bodies: {
      app: made((app) => {
        const named = (value, c) => (typeof value.name === 'string' && value.name.length >= 2 ? { name: value.name } : fail(400, 'invalid')())
        const paged = (value, c) => (/^[1-9]\d*$/.test(value.page ?? '1') ? { page: Number(value.page ?? 1) } : fail(400, 'invalid')())
        app.post('/echo', async (c) => c.json(await c.req.json()))
        app.post('/cached', async (c, next) => { trace(c, await c.req.text()); await next() }, async (c) => c.json([await c.req.json(), await c.req.json()]))
        app.post('/form', async (c) => c.json(await c.req.parseBody({ all: true })))
        app.post('/unread', say('unread'))
        app.post('/valid/json', validator('json', named), (c) => c.json(c.req.valid('json')))
        app.post('/valid/form', validator('form', named), (c) => c.json(c.req.valid('form')))
        app.post('/valid/both', validator('query', paged), validator('json', named), (c) => c.json([c.req.valid('query').page, c.req.valid('json').name]))
        app.get('/valid/:name', validator('param', named), validator('header', (h) => named({ name: h['x-team'] })),
          (c) => c.json([c.req.valid('param').name, c.req.valid('header').name]))
        app.onError((err, c) => c.text('refused', err.status ?? 500))
      }),
      requests: [...['{"a":[1,{"b":null}],"é":"\\u2028"}', '"text"', 'null'].map((body) => post('/echo', json, body)),
        post('/echo?suffix', 'application/problem+json', '{"a":1}'), post('/echo?text', 'text/plain', '{"a":1}'), post('/echo?comma', json, '{"a":1,}'),
        post('/echo?digits', json, '[1.0,12345678901234567890]'),
        post('/cached', json, '{ "a": 1 }'), post('/form', form, 'a=1&b=x+y&b=z'), post('/form', 'multipart/form-data; boundary=b', multipart), post('/form', form, ''), post('/form?brackets', form, 'a[b]=1'), post('/unread', json, '{'),
        ...['{"name":"Ada","extra":1}', '{"name":"A"}', '{"name":7}', '{}', '{"name":', ''].map((body) => post('/valid/json', json, body)),
        post('/valid/json?text', 'text/plain', '{"name":"Ada"}'),
        post('/valid/form', form, 'name=Ada'), post('/valid/form', form, 'name=A'), post('/valid/form', 'multipart/form-data; boundary=b', multipart),
        ...['', '?page=3', '?page=0', '?page=x'].map((query) => post(`/valid/both${query}`, json, '{"name":"Ada"}')),
        ['GET /valid/Ada', { 'x-team': 'red' }], ['GET /valid/A', { 'x-team': 'red' }], 'GET /valid/Ada'],
    },

    replies: {
      app: made((app) => {
        app.get('/html', (c) => c.html('<p>x</p>'))
        app.get('/body', (c) => c.body('x', 201, { 'Content-Type': 'image/png' }))
        app.get('/empty', (c) => c.body(null, 204))
        app.get('/typed', (c) => { c.header('Content-Type', 'application/problem+json'); return c.json(null) })
        app.get('/redirect', (c) => c.redirect(c.req.query('to')))
        app.get('/moved', (c) => c.redirect('/new', 301))
        app.get('/cookie', (c) => c.text(getCookie(c, 'a') ?? ''))
        app.get('/cookie/set', (c) => {
          setCookie(c, 'a', c.req.query('v'))
          setCookie(c, 'b', '2', { path: '/app', maxAge: 60, httpOnly: true, secure: true, sameSite: 'Lax' })
          return c.body(null, 204)
        })
        app.get('/cookie/delete', (c) => { deleteCookie(c, 'a'); return c.body(null, 204) })
        app.get('/stream', (c) => { c.header('Content-Type', 'text/csv'); return stream(c, async (s) => { await s.write('a\n'); await s.write('b\n') }) })
        app.get('/stream/text', (c) => streamText(c, (s) => s.write('text')))
        app.get('/stream/events', (c) => streamSSE(c, (s) => s.writeSSE({ event: 'tick', data: 'a\nb' })))
      }),
      requests: ['GET /html', 'GET /body', 'GET /empty', 'GET /typed', 'GET /redirect?to=/a%3Fb%3D1', 'GET /redirect?to=/%C3%A9', 'GET /moved',
        'GET /cookie', ...['b=2; a=x%20y', 'a="quoted"', 'a=50%'].map((cookie) => ['GET /cookie', { cookie }]),
        `GET /cookie/set?v=${encodeURIComponent('a b;é\r\n')}`, 'GET /cookie/delete', 'GET /stream', 'GET /stream/text', 'GET /stream/events'],
    },
  }
}
