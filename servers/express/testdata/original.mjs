// The apps of ../original_test.go, for the real Express. See servers/internal/replay.
import { deflateSync, gzipSync, brotliCompressSync } from 'node:zlib'

export default (require) => {
  const express = require('express')
  const cookieParser = require('cookie-parser')

  const made = (fill) => () => {
    const app = express()
    fill(app)
    return app
  }
  const router = (fill, options) => {
    const r = express.Router(options)
    fill(r)
    return r
  }
  const pass = (name, signal) => (req, res, next) => {
    res.append('X-Trace', name)
    next(signal)
  }
  const say = (text) => (req, res) => res.send(text)
  const failure = (status, message) => Object.assign(new Error(message), { status })
  const fail = (status, message) => () => { throw failure(status, message) }
  const params = (req) => Object.entries(req.params).map(([k, v]) => `${k}=${[v].flat().join('/')}`).sort().join(',')
  const place = (req) => `${req.baseUrl} ${req.path} ${req.originalUrl} [${params(req)}]`
  const where = (req, res) => res.send(place(req))
  const note = (req, res, next) => pass(place(req))(req, res, next)
  const echo = (req, res) => res.json(req.body)
  const post = (path, type, body, more) => [`POST ${path}`, { 'content-type': type, ...more }, body]
  const json = 'application/json'
  const form = 'application/x-www-form-urlencoded'
  const sized = (bytes) => `{"s":"${'x'.repeat(bytes - 8)}"}`
  const hello = 'W/"5-qvTGHdzF6KLavt4PO0gs2a6pQ00"'
  const noon = 'Tue, 01 Sep 2026 12:00:00 GMT'

  return {
    order: {
      app: made((app) => {
        app.use(pass('a'), pass('b'))
        app.get('/early', say('early'))
        app.use('/scope', pass('scope'))
        app.all('/scope/:id', pass('all'))
        app.get('/scope/:id', pass('one'), pass('two'))
        app.use(pass('c'))
        app.get('/scope/me', say('static'))
        app.get('/first/:id', say('parameter'))
        app.get('/first/me', say('static'))
        app.get('/skip', pass('before'), pass('skips', 'route'), say('skipped'))
        app.get('/skip', say('second route'))
        app.use('/loose', pass('skips', 'route'), pass('sibling'))
        app.get('/loose', say('loose'))
        app.use('/r', router((r) => {
          r.get('/leave', pass('leaves', 'router'), say('skipped'))
          r.use(pass('inner'))
          r.get('/leave', say('skipped too'))
        }))
        app.get('/r/:any', where)
        app.get('/out', pass('leaves', 'router'))
        app.get('/out', say('skipped'))
        app.use((req, res, next) => { res.locals.user = 'ada'; next() })
        app.get('/locals', (req, res) => res.send(res.locals.user))
        app.get('/forgetful', (req, res, next) => { res.status(401).send('no'); next() }, () => {})
      }),
      requests: ['GET /early', 'GET /scope/me', 'GET /scope/7', 'POST /scope/7', 'GET /scope', 'GET /scopes', 'GET /SCOPE/ME/',
        'GET /first/me', 'GET /skip', 'GET /loose', 'GET /r/leave', 'GET /r/other', 'GET /out', 'GET /locals', 'GET /forgetful'],
    },

    errors: {
      app: made((app) => {
        const seen = (name) => (err, req, res, next) => pass(name, err)(req, res, next)
        const answer = (name) => (err, req, res, next) => res.status(err.status).send(`${name}: ${err.message}`)
        app.use(answer('too early'))
        app.get('/plain', () => { throw new Error('secret') })
        app.get('/status', (req, res) => { res.status(404); throw new Error('secret') })
        app.get('/gone', pass('kept'), fail(410, 'Gone'))
        app.get('/told', fail(403, 'no <entry>'))
        app.get('/typed', (req, res) => { res.type('png').set('Content-Language', 'fr'); throw failure(409, 'Conflict') })
        app.use('/e', router((r) => {
          r.get('/inner', fail(400, 'a'))
          r.use('/inner', answer('inner'))
          r.get('/:other', fail(402, 'b'), pass('skipped'))
          r.use(seen('inner saw'))
        }))
        app.use('/e', pass('no error'))
        app.use('/e', router((r) => r.use(answer('router not entered'))))
        app.use('/e/swap', (err, req, res, next) => next(failure(409, 'swapped')))
        app.use('/e/throw', (err, req, res, next) => { throw failure(422, 'thrown') })
        app.use('/e/resume', (err, req, res, next) => next())
        app.get('/e/resume', say('resumed'))
        app.use('/e/:name', (err, req, res, next) => pass(place(req), err)(req, res, next))
        app.use('/e/unset', (err, req, res, next) => res.json({ error: err.message }))
        app.use('/e', answer('outer'))
      }),
      requests: ['GET /plain', 'GET /status', 'GET /gone', 'HEAD /gone', 'GET /told', 'GET /typed', 'GET /e/inner', 'GET /e/x', 'GET /e/swap',
        'GET /e/throw', 'GET /e/resume', 'GET /e/unset', 'GET /e/no/route'],
    },

    mounts: {
      app: made((app) => {
        const merged = { mergeParams: true }
        app.use('/plain/:org', router((r) => { r.get('/', where); r.get('/:id', where) }))
        app.use('/merged/:org', router((r) => {
          r.get('/same/:org', where)
          r.use('/team/:team', router((t) => { t.get('/:id', where); t.use(note) }, merged))
          r.use('/solo/:team', router((t) => t.get('/:id', where)))
          r.use('/team', note)
          r.get('/team/:a/:b/:c', where)
        }, merged))
        app.use('/half/:org', router((r) => r.use('/:team', router((t) => t.get('/:id', where), merged))))
        app.use('/slash/', router((r) => r.get('/x', where)))
        app.use(router((r) => r.get('/root', where)))
        const twice = router((r) => r.get('/x', where))
        app.use('/one', twice)
        app.use('/two', twice)
        app.use('/sub', made((sub) => sub.get('/x', where))())
        app.use('/mw/:id', where)
        app.use('/opt{/:v}', where)
        app.get('/files/*path', where)
        app.get('/maybe{/:id}', where)
      }),
      requests: ['GET /plain/acme', 'GET /plain/acme/', 'GET /plain/acme/7?x=1', 'GET /PLAIN/a%20b/c%2Fd', 'GET /plain/acme//7', 'GET /plain/acme//', 'GET /plain',
        'GET /merged/acme/same/own', 'GET /merged/acme/team/red/7', 'GET /merged/acme/solo/red/7', 'GET /merged/acme/team/red/7/8',
        'GET /half/acme/red/7', 'GET /slash/x', 'GET /root', 'GET /one/x', 'GET /two/x/', 'GET /onex', 'GET /sub/x', 'GET /mw/7', 'GET /mw/7/a/b?c',
        'GET /mw/7/../x', 'GET /opt', 'GET /opt/1/2', 'GET /files/a/b.txt', 'GET /files', 'GET /maybe', 'GET /maybe/7', 'GET /%6fne/x'],
    },

    settings: {
      app: made((app) => {
        app.disable('etag').disable('x-powered-by').enable('case sensitive routing').enable('strict routing')
        app.get('/a', say('a'))
        app.get('/b/', say('b'))
        app.get('/own', (req, res) => res.set('ETag', '"v1"').send('own'))
        app.use('/r', router((r) => r.get('/x', say('x'))))
      }),
      requests: ['GET /a', 'GET /A', 'GET /a/', 'GET /b', 'GET /b/', ['GET /own', { 'if-none-match': '"v1"' }], 'GET /r/x', 'GET /R/x', 'GET /r/X'],
    },

    methods: {
      app: made((app) => {
        app.get('/a', say('get'))
        app.put('/a', say('put'))
        app.delete('/:any', say('delete'))
        app.options('/own', say('own options'))
        app.options('/passes', pass('options'))
        app.all('/all', say('all'))
        app.all('/a', pass('all'))
        app.head('/h', (req, res) => res.set('X-Trace', 'head').end())
        app.get('/h', say('get'))
        app.use('/r', router((r) => r.post('/x', say('post'))))
        app.patch('/r/:any', say('patch'))
        app.use('/r', pass('after'))
        app.purge('/cache/x', say('purged'))
      }),
      requests: ['OPTIONS /a', 'OPTIONS /A/', 'OPTIONS /own', 'OPTIONS /passes', 'OPTIONS /all', 'OPTIONS /r/x', 'OPTIONS /r/y', 'OPTIONS /no/such', 'OPTIONS *',
        'HEAD /a', 'HEAD /h', 'HEAD /r/x', 'PUT /a', 'POST /a', 'PATCH /all', 'PURGE /cache/x'],
    },

    paths: {
      app: made((app) => {
        app.get('/json', (req, res) => res.json({ hello: 'world' }))
        app.get('/users/:id', (req, res) => res.json({ id: req.params.id }))
        app.get('/slashes///', say('slashes'))
        app.get('/search', (req, res) => res.json([req.query.q ?? []].flat()))
      }),
      requests: ['GET /json?', 'GET /json//', 'GET //json', 'GET /./json', 'GET /x/../json', 'GET /json;v=1', 'GET /json%2F', 'GET /', 'GET /users/', 'GET /users/7/',
        'GET /USERS/Ab', 'GET /users/..', 'GET /users/%2e%2e', 'GET /users/a%3Fb%23c', 'GET /users/a%00b', 'GET /users/%0D%0A', 'GET /users/%F0%9F%98%80',
        'GET /users/%3Cb%3E%26', 'GET /users/%E2%80%A8', 'GET /users/%zz', 'GET /users/%C3', 'GET /users/%C0%AF', 'GET /nope/50%', "GET /<b>&'x?q=<i>",
        'GET /search', 'GET /search?q=a+b%2B', 'GET /search?q=1&q=2', 'GET /search?q', 'GET /search?q=50%', 'GET /search?q=%FF', 'GET /search?q[a]=1', 'GET /search?q=a;b=c',
        'GET /slashes', 'GET /slashes/', 'GET /slashes//', 'GET /slashes///'],
    },

    etag: {
      app: made((app) => {
        app.all('/hello', say('hello'))
        app.get('/empty', say(''))
        app.get('/missing', (req, res) => res.status(404).send('hello'))
        app.get('/created', (req, res) => res.status(201).send('hello'))
        app.get('/own', (req, res) => res.set('ETag', '"v1"').send('own'))
        app.get('/dated', (req, res) => res.set('Last-Modified', noon).send('hello'))
        app.get('/end', (req, res) => res.end())
      }),
      requests: ['GET /hello', 'HEAD /hello', 'GET /empty', 'GET /end',
        ...[hello, hello.slice(2), `"a", ${hello}`, '*', '"other"'].map((tag) => ['GET /hello', { 'if-none-match': tag }]),
        ...['HEAD /hello', 'POST /hello', 'GET /missing', 'GET /created'].map((line) => [line, { 'if-none-match': hello }]),
        ['GET /hello', { 'if-none-match': hello, 'cache-control': 'no-cache' }], ['GET /own', { 'if-none-match': 'W/"v1"' }],
        ...[noon, 'Mon, 31 Aug 2026 12:00:00 GMT', 'soon'].map((since) => ['GET /dated', { 'if-modified-since': since }]),
        ['GET /dated', { 'if-modified-since': noon, 'if-none-match': '"other"' }]],
    },

    bodies: {
      app: made((app) => {
        const length = (req, res) => res.json(req.body.s.length)
        app.post('/json', express.json(), echo)
        app.post('/loose', express.json({ strict: false }), echo)
        app.post('/small', express.json({ limit: 16 }), echo)
        app.post('/first', express.json({ limit: 32 }), express.json({ limit: 16 }), echo)
        app.post('/default', express.json(), length)
        app.post('/typed', express.json({ type: ['text/*', '+json'] }), echo)
        app.post('/unread', express.json({ limit: 16 }), say('unread'))
        app.post('/form', express.urlencoded(), echo)
        app.post('/extended', express.urlencoded({ extended: true }), echo)
        app.post('/either', express.json(), express.urlencoded(), echo)
        app.post('/text', express.text({ limit: 16 }), echo)
        app.post('/raw', express.raw({ limit: 16 }), (req, res) => res.send(req.body))
        app.post('/hook', express.json({ verify: (req, res, bytes) => { req.rawBody = bytes } }), (req, res) => res.json([req.rawBody.toString(), req.body]))
        app.post('/none', echo)
        app.use((err, req, res, next) => res.sendStatus(err.status))
      }),
      requests: [
        ...['{"a":[1,{"b":null}],"é":"\\u2028"}', ' [] ', '', '"text"', 'null', '{"a":1,}', "{'a':1}", ' '].map((body) => post('/json', json, body)),
        post('/json?case', 'Application/JSON', '{}'), post('/json?suffix', 'application/problem+json', '{"a":1}'), post('/json?form', form, 'a=1'),
        post('/json?digits', json, '[1.0,12345678901234567890]'), post('/json?repeat', json, '{"a":1,"a":2}'),
        post('/json?utf16', `${json}; charset=utf-16le`, Buffer.from('{"a":"é"}', 'utf16le')), post('/json?charset', `${json}; charset=klingon`, '{}'),
        post('/json?invalid', json, Buffer.from('{"a":"\xff"}', 'latin1')),
        post('/json?deflate', json, deflateSync('{"a":1}'), { 'content-encoding': 'deflate' }),
        post('/json?br', json, brotliCompressSync('{"a":1}'), { 'content-encoding': 'br' }),
        post('/json?corrupt', json, 'not gzip', { 'content-encoding': 'gzip' }), post('/json?coding', json, '{}', { 'content-encoding': 'rot13' }),
        post('/loose', json, '"text"'), post('/loose', json, '12'),
        post('/small', json, sized(16)), post('/small', json, sized(17)), post('/small', json, sized(17), { 'transfer-encoding': 'chunked' }), post('/first', json, sized(20)),
        ...[102400, 102401].map((bytes) => post('/default', json, gzipSync(sized(bytes)), { 'content-encoding': 'gzip' })),
        post('/typed', 'text/x-data', '{"a":1}'), post('/typed', 'application/vnd.api+json', '{"a":1}'),
        post('/unread', json, '{'), post('/unread', json, sized(17)), post('/unread', 'text/plain', sized(17)),
        ...['a=1&b=x+y%26', 'a=1&a=2', 'a[b]=1', 'a', '', 'a=50%'].map((body) => post('/form', form, body)),
        post('/form?latin1', `${form}; charset=iso-8859-1`, 'a=%E9'),
        ...['a[b]=1&a[c][d]=2', 'a[]=1&a[]=2', 'a[0]=x&a[1]=y'].map((body) => post('/extended', form, body)),
        post('/either', json, '{"a":"1"}'), post('/either', form, 'a=1'),
        post('/text', 'text/plain', 'héllo'), post('/text', 'text/plain; charset=iso-8859-1', Buffer.from('h\xe9', 'latin1')), post('/text', 'text/plain', ''), post('/text', 'text/plain', 'x'.repeat(17)),
        post('/raw', 'application/octet-stream', Buffer.from([0, 255, 1])), post('/raw', 'application/octet-stream', 'x'.repeat(17)),
        post('/hook', json, '{ "a" : 1 }'), post('/none', json, '{"a":1}')],
    },

    replies: {
      app: made((app) => {
        app.get('/status/:code', (req, res) => res.sendStatus(Number(req.params.code)))
        app.get('/type', (req, res) => res.type(req.query.t).send('x'))
        app.get('/bytes', (req, res) => (req.query.t ? res.set('Content-Type', req.query.t) : res).send(Buffer.from('x')))
        app.get('/problem', (req, res) => res.status(400).type('application/problem+json').json({ title: 'x' }))
        app.get('/null', (req, res) => res.json(null))
        app.get('/nothing', (req, res) => res.status(204).send('dropped'))
        app.get('/vary', (req, res) => res.vary('Origin').vary('origin').vary('Accept').end())
        app.get('/redirect', (req, res) => res.redirect(req.query.to))
        app.get('/moved', (req, res) => res.type('json').redirect(301, '/new'))
      }),
      requests: [...[200, 204, 205, 299, 404, 413, 418, 422].map((code) => `GET /status/${code}`),
        ...['json', '.html', 'text', 'png', 'xml', 'nonsense', 'text/csv', 'application/x-own'].map((t) => `GET /type?t=${t}`),
        'GET /bytes', 'GET /bytes?t=text/csv', 'GET /bytes?t=image/png', 'GET /problem', 'GET /null', 'GET /nothing', 'GET /vary',
        ...['/a b/é?x=<1>', 'https://example.com/a%20b', '/50%', '/%zz', '/a\r\nSet-Cookie: x=1', '../up', '/a\\b|^{}'].map((to) => `GET /redirect?to=${encodeURIComponent(to)}`),
        ['GET /redirect?to=/a%26b', { accept: 'text/html' }], ['GET /redirect?to=/a', { accept: json }], 'HEAD /redirect?to=/a', 'GET /moved'],
    },

    cookies: {
      app: made((app) => {
        app.use(cookieParser())
        app.get('/read', (req, res) => res.send(req.cookies.a ?? ''))
        app.get('/set', (req, res) => res.cookie('a', req.query.v).cookie('b', '2').end())
        app.get('/options', (req, res) => res.cookie('a', '1', { path: '/app', domain: 'example.com', expires: new Date(noon), httpOnly: true, secure: true, sameSite: 'lax' }).end())
        app.get('/clear', (req, res) => res.clearCookie('a').end())
      }),
      requests: ['GET /read', ...['a=1', 'b=2; a=x%20y', 'a="quoted"', 'a=1; a=2', 'a=50%', 'junk; a=1=2', 'A=1', 'a=x+y'].map((cookie) => ['GET /read', { cookie }]),
        'GET /set?v=plain', `GET /set?v=${encodeURIComponent('a b;é"\r\n(*)')}`, 'GET /options', 'GET /clear'],
    },

    negotiation: {
      app: made((app) => {
        const offers = (res) => ({ text: () => res.send('text'), html: () => res.send('<p>html</p>'), json: () => res.json('json') })
        app.get('/accepts', (req, res) => res.send(req.accepts('json', 'nonsense', 'text/html', 'png') || ''))
        app.get('/language', (req, res) => res.send(req.acceptsLanguages('en', 'fr-CA', 'de') || ''))
        app.get('/format', (req, res) => res.format(offers(res)))
        app.get('/fallback', (req, res) => res.format({ ...offers(res), default: () => res.send('default') }))
        app.post('/is', (req, res) => res.json(['json', 'text/*', '+json', 'urlencoded', 'multipart', 'nonsense'].filter((name) => req.is(name))))
      }),
      requests: ['GET /accepts', ...['*/*', 'text/html', 'TEXT/*', 'text/html, application/json', 'application/json;q=0.5, text/html;q=0.6', '*/*, text/html',
        'application/json;q=0, */*', 'image/*;q=0.9, */*;q=0.1', 'audio/*', 'application/octet-stream', 'junk', 'text/html;q=0.1, image/png;q=0.5, text/html'].map((accept) => ['GET /accepts', { accept }]),
        ['GET /accepts?parameter', { accept: 'application/json; version=2' }],
        'GET /language', ...['de', 'fr', 'en-GB, de;q=0.9', 'es', 'es, *;q=0.1', 'en;q=0, *', 'FR-ca, en'].map((tags) => ['GET /language', { 'accept-language': tags }]),
        'GET /format', ...[json, 'text/html,*/*;q=0.8', 'image/png'].map((accept) => ['GET /format', { accept }]), ['GET /fallback', { accept: 'image/png' }],
        ...[`${json}; charset=utf-8`, 'text/csv', 'application/ld+json', form, 'multipart/mixed; boundary=x', 'application/octet-stream'].map((type) => post('/is', type, 'x')), 'POST /is'],
    },

    proxies: {
      app: made((app) => {
        const client = (req, res) => res.send(`${req.ip} ${req.protocol} ${req.hostname}`)
        app.get('/direct', client)
        app.use('/behind', made((sub) => sub.set('trust proxy', ['127.0.0.0/8', '10.0.0.0/8']).get('/', client))())
      }),
      requests: ['GET /direct', 'GET /behind'].flatMap((line) => [
        [line, { host: '[2001:db8::1]:8080' }],
        [line, { host: 'inner:3000', 'x-forwarded-for': '198.51.100.1, 203.0.113.9, 10.0.0.2', 'x-forwarded-proto': 'https', 'x-forwarded-host': 'example.com:443' }]]),
    },
  }
}
