// Small apps for the original Nest, each recorded on both adapters. Their twins
// are in ../twins_test.go. Decorators are applied by hand, as TypeScript's output would.
export default (require) => {
  require('reflect-metadata')
  const N = require('@nestjs/common')
  const { NestFactory, Reflector, APP_GUARD, APP_INTERCEPTOR, APP_PIPE, APP_FILTER } = require('@nestjs/core')
  const { ExpressAdapter } = require('@nestjs/platform-express')
  const { FastifyAdapter } = require('@nestjs/platform-fastify')
  const V = require('class-validator')
  const { Type } = require('class-transformer')
  const rx = require('rxjs')

  // Each route is [decorators, handler, ...parameters], and each parameter [decorator, type].
  function controller(prefix, decorators, routes, needs = []) {
    class Controller { constructor(...given) { this.given = given } }
    const target = Controller.prototype
    routes.forEach(([own, handler, ...parameters], i) => {
      const name = `route${i}`
      target[name] = function (...args) { return handler.apply(this, args) }
      Reflect.defineMetadata('design:paramtypes', parameters.map(([, type]) => type), target, name)
      parameters.forEach(([decorate], index) => decorate(target, name, index))
      Reflect.decorate([own].flat(), target, name, Object.getOwnPropertyDescriptor(target, name))
    })
    needs.forEach((token, index) => N.Inject(token)(Controller, undefined, index))
    return Reflect.decorate([N.Controller(prefix), ...decorators], Controller)
  }
  function module(metadata, configure) {
    class Module {}
    if (configure) Module.prototype.configure = configure
    return Reflect.decorate([N.Module(metadata)], Module)
  }
  function dto(fields) {
    class Dto {}
    for (const [name, rules] of Object.entries(fields)) rules.forEach((rule) => rule(Dto.prototype, name))
    return Dto
  }

  // Requests come one at a time, so one variable can hold the running one's response.
  let running
  const mark = (step) => running.setHeader('x-trace', [running.getHeader('x-trace') ?? [], step].flat().join(', '))
  const fail = (error) => () => { throw error }
  const ok = () => ({ ok: true })
  const same = (value) => value
  const middleware = (name) => (_req, _res, next) => { mark(`middleware ${name}`); next() }
  const guard = (name, allowed = true) => ({ canActivate() { mark(`guard ${name}`); return allowed } })
  const pipe = (name) => ({ transform(value) { mark(`pipe ${name}`); return value } })
  const interceptor = (name) => ({
    intercept(_context, next) {
      mark(`before ${name}`)
      return next.handle().pipe(rx.tap({ next: () => mark(`after ${name}`), error: () => mark(`failed ${name}`) }))
    },
  })
  const intercept = (f) => N.UseInterceptors({ intercept: (_context, next) => f(next.handle.bind(next)) })
  function filter(name, type, act) {
    class Filter {
      catch(error) {
        mark(`filter ${name}`)
        act?.()
        running.statusCode = error.getStatus?.() ?? 500
        running.setHeader('content-type', 'application/json; charset=utf-8').end(JSON.stringify({ caughtBy: name }))
      }
    }
    return new (Reflect.decorate([type ? N.Catch(type) : N.Catch()], Filter))()
  }
  const json = { 'content-type': 'application/json' }
  const form = { 'content-type': 'application/x-www-form-urlencoded' }
  const body = [N.Body(), Object]

  const apps = {}
  function record(name, define, requests) {
    for (const [platform, Adapter] of [['express', ExpressAdapter], ['fastify', FastifyAdapter]]) {
      apps[`${name}-${platform}`] = {
        requests,
        async app() {
          const { root, setUp } = define(platform)
          const app = await NestFactory.create(root, new Adapter(), { logger: false, abortOnError: false })
          setUp?.(app)
          await app.init()
          if (platform === 'fastify') await app.getHttpAdapter().getInstance().ready()
          return app.getHttpServer().prependListener('request', (_req, res) => { running = res })
        },
      }
    }
  }

  record('order', () => {
    let tries = 0
    const handler = () => { mark('handler'); return ok() }
    const own = () => [N.UseGuards(guard('route')), N.UseInterceptors(interceptor('route')), N.UsePipes(pipe('route'))]
    const orders = controller('order', [
      N.UseGuards(guard('controller'), guard('second')), N.UseInterceptors(interceptor('controller')), N.UsePipes(pipe('controller')),
    ], [
      [[N.Post('all'), ...own()], handler, body],
      [[N.Post('fails'), ...own()], fail(new N.ConflictException('taken')), body],
      [[N.Post('refused'), N.UseGuards(guard('refusing', false), guard('route'))], handler, body],
      [[N.Get('cached'), intercept(() => rx.of({ cached: true }))], handler],
      [[N.Get('wrapped'), intercept((next) => next().pipe(rx.map((data) => ({ data }))))], handler],
      [[N.Get('recovered'), intercept((next) => next().pipe(rx.catchError(() => rx.of({ recovered: true }))))], fail(new Error('x'))],
      [[N.Get('mapped'), intercept((next) => next().pipe(rx.catchError(fail(new N.BadGatewayException()))))], fail(new Error('x'))],
      [[N.Post('retried'), intercept((next) => next().pipe(rx.retry(1)))], (value) => {
        if (++tries % 2) throw new Error('x')
        return value
      }, body],
    ])
    const imported = module({ providers: [{ provide: APP_GUARD, useValue: guard('imported') }] },
      (consumer) => consumer.apply(middleware('imported')).forRoutes('{*path}'))
    return {
      root: module({
        imports: [imported],
        controllers: [orders, controller('plain', [], [[N.Get(), handler]])],
        providers: [
          { provide: APP_GUARD, useValue: guard('module') },
          { provide: APP_INTERCEPTOR, useValue: interceptor('module') },
          { provide: APP_PIPE, useValue: pipe('module') },
        ],
      }, (consumer) => consumer.apply(middleware('module')).forRoutes('{*path}')),
      setUp(app) {
        app.use(middleware('app'))
        app.useGlobalGuards(guard('app')).useGlobalInterceptors(interceptor('app')).useGlobalPipes(pipe('app'))
      },
    }
  }, [
    ['POST /order/all', json, '{}'], ['POST /order/fails', json, '{}'], ['POST /order/refused', json, '{}'],
    ['POST /order/refused', json, '{'], 'GET /order/cached', 'GET /order/wrapped', 'GET /order/recovered', 'GET /order/mapped',
    ['POST /order/retried', json, '{"a":1}'], 'GET /plain', 'GET /missing',
  ])

  record('filters', () => {
    class DomainError extends Error {}
    const domain = fail(new DomainError())
    const missing = fail(new N.NotFoundException())
    const blocked = controller('blocked', [N.UseFilters(filter('controller'))], [[N.Get(), ok]])
    return {
      root: module({
        providers: [{ provide: APP_FILTER, useValue: filter('module') }],
        controllers: [blocked, controller('filters', [N.UseFilters(filter('controller', DomainError))], [
          [[N.Get('route'), N.UseFilters(filter('route', DomainError))], domain],
          [[N.Get('last'), N.UseFilters(filter('first'), filter('last'))], domain],
          [[N.Get('controller'), N.UseFilters(filter('route', N.HttpException))], domain],
          [N.Get('app'), missing],
          [N.Get('own-body'), fail(new N.HttpException({ a: 1 }, 409))],
          [N.Get('module'), fail(new Error('x'))],
          [[N.Get('guard'), N.UseGuards(guard('refusing', false)), N.UseFilters(filter('route', N.HttpException))], ok],
          [[N.Get('rethrown'), N.UseFilters(filter('throwing', DomainError, missing))], domain],
        ])],
      }, (consumer) => consumer.apply(fail(new N.UnauthorizedException())).forRoutes(blocked)),
      setUp: (app) => app.useGlobalFilters(filter('app', N.HttpException)),
    }
  }, [...['route', 'last', 'controller', 'app', 'own-body', 'module', 'guard', 'rethrown'].map((name) => `GET /filters/${name}`),
    'GET /blocked', 'GET /missing'])

  const exceptions = {
    bare: new N.NotFoundException(),
    message: new N.NotFoundException('no such cat'),
    unauthorized: new N.UnauthorizedException(),
    large: new N.PayloadTooLargeException(),
    unprocessable: new N.UnprocessableEntityException('no'),
    internal: new N.InternalServerErrorException(),
    explained: new N.ServiceUnavailableException('come back later', { cause: new Error('secret') }),
    coded: new N.ConflictException('taken', { errorCode: 'EMAIL_TAKEN' }),
    text: new N.HttpException('slow down', 429),
    list: new N.BadRequestException(['a is odd', 'b is even']),
    object: new N.HttpException({ reason: 'quota', left: 0 }, 402),
    unknown: new Error('secret'),
  }
  record('exceptions', () => ({
    root: module({ controllers: [controller('', [], [[N.All(':name'), (name) => fail(exceptions[name])(), [N.Param('name'), String]]])] }),
  }), [...Object.keys(exceptions).map((name) => `GET /${name}`), 'HEAD /bare', 'POST /message', 'GET /a/b?c=d'])

  record('validation', () => {
    const Item = dto({ sku: [V.MinLength(2)] })
    const Cat = dto({
      name: [V.MinLength(2)], age: [V.Min(0)], email: [V.IsOptional(), V.IsEmail()],
      items: [V.IsOptional(), V.ValidateNested({ each: true }), Type(() => Item)],
    })
    const Page = dto({ limit: [V.IsOptional(), Type(() => Number), V.Max(50)] })
    const trim = { transform: (value) => ({ ...value, name: value.name.trim() }) }
    const check = new N.ValidationPipe({ whitelist: true, forbidNonWhitelisted: true, transform: true })
    return {
      root: module({
        controllers: [controller('cats', [], [
          [N.Post(), same, [N.Body(check), Cat]],
          [N.Put(), same, [N.Body(trim, check), Cat]],
          [N.Get(), (page) => ({ limit: page.limit ?? 10 }), [N.Query(check), Page]],
          [N.Get(':id'), (id) => ({ id }), [N.Param('id', N.ParseIntPipe), Number]],
        ])],
      }),
    }
  }, [
    ...['{"name":"Tom","age":3}', '{"name":"T","age":3}', '{"name":"T","age":-1,"email":"x"}', '{"age":3}', '{"name":"Tom","age":"3"}',
      '{"name":"Tom","age":3,"items":[{"sku":"ab"},{"sku":"a"}]}', '{"name":"Tom","age":3,"admin":true}', '{}',
    ].map((text) => ['POST /cats', json, text]),
    ['PUT /cats', json, '{"name":" Tom ","age":3}'], ['PUT /cats', json, '{"name":" T ","age":3}'],
    'GET /cats', 'GET /cats?limit=5', 'GET /cats?limit=51', 'GET /cats/7', 'GET /cats/seven',
  ])

  record('metadata', () => {
    const reflector = new Reflector()
    const roles = (...names) => N.SetMetadata('roles', names)
    const open = N.SetMetadata('public', true)
    const byRole = {
      canActivate(context) {
        const places = [context.getHandler(), context.getClass()]
        mark(`all ${reflector.getAll('roles', places).filter(same).reverse().flat().join('+')}.`)
        return reflector.getAllAndOverride('public', places) ??
          (reflector.getAllAndOverride('roles', places) ?? []).includes(context.switchToHttp().getRequest().headers['x-role'])
      },
    }
    return {
      root: module({
        providers: [{ provide: APP_GUARD, useValue: byRole }],
        controllers: [
          controller('staff', [roles('editor')], [[N.Get('inherited'), ok], [[N.Get('own'), roles('admin', 'owner')], ok], [[N.Get('open'), open], ok]]),
          controller('bare', [], [[N.Get(), ok]]),
        ],
      }),
    }
  }, ['/staff/inherited', '/staff/own', '/staff/open', '/bare'].flatMap((path) => ['editor', 'admin'].map((role) => [`GET ${path}`, { 'x-role': role }])))

  record('results', () => ({
    root: module({
      controllers: [controller('', [], [
        ...[N.Get, N.Post, N.Put, N.Patch, N.Delete, N.Options].map((method) => [method('status'), ok]),
        [N.All('any'), ok],
        [[N.Post('accepted'), N.HttpCode(202), N.Header('Cache-Control', 'no-store')], ok],
        [[N.Delete('gone'), N.HttpCode(204)], ok],
        [[N.Get('failed'), N.Header('Cache-Control', 'no-store')], fail(new N.GoneException())],
        [N.Get('nothing'), () => {}],
        [N.Post('nothing'), () => {}],
        [N.Get('null'), () => null],
        [N.Get('text'), () => '<b>hi</b>'],
        [[N.Get('csv'), N.Header('Content-Type', 'text/csv; charset=utf-8')], () => 'a,b'],
        [N.Get('bytes'), () => new N.StreamableFile(Buffer.from('abc'))],
        [N.Get('number'), () => 7],
        [N.Get('list'), () => []],
        [N.Get('chosen'), (res) => { res.status(203); res.header('Location', '/here'); return ok() }, [N.Res({ passthrough: true }), Object]],
      ])],
    }),
  }), [
    ...['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'].map((method) => `${method} /status`), 'GET /any', 'POST /any',
    'POST /accepted', 'DELETE /gone', 'POST /nothing',
    ...['failed', 'nothing', 'null', 'text', 'csv', 'bytes', 'number', 'list', 'chosen'].map((name) => `GET /${name}`),
    ['GET /status', { 'if-none-match': 'W/"b-Ai2R8hgEarLmHKwesT1qcY913ys"' }],
  ])

  record('paths', (platform) => {
    const named = (route) => (id) => ({ route, value: [id ?? []].flat().join('/') })
    const id = [N.Param('id'), String]
    return {
      root: module({
        controllers: [
          controller('/cats/', [], [
            [N.Get(), named('list')], [N.Get(':id'), named('one'), id], [N.Get('/new'), named('new')], [N.Get(':id/toys/'), named('toys'), id],
          ]),
          controller('files', [], [[N.Get('*'), named('files'), [N.Param(platform === 'express' ? 'path' : '*'), String]]]),
          controller('', [], [
            [N.Get(), named('root')], [N.Get('health'), named('health')],
            [N.Get('span/:from-:id'), named('span'), id], [N.Get(platform === 'express' ? 'page{/:id}' : 'page/:id?'), named('page'), id],
          ]),
        ],
      }, (consumer) => consumer.apply(middleware('cats')).forRoutes('cats').apply(middleware('health')).forRoutes('health')),
      setUp: (app) => app.use('/api/files', middleware('files')).setGlobalPrefix('api', { exclude: ['health'] }),
    }
  }, [
    '/api', '/api/', '/', '/cats', '/api/cats', '/api/cats/', '/API/Cats', '/api/cats/7', '/api/cats/new', '/api/cats/7/toys', '/api/cats/a%2Fb',
    '/api/cats/7/x', '/api/catsup', '/api//cats', '/api/files', '/api/files/', '/api/files/a', '/api/files/a/b%20c', '/health', '/api/health', '/api/page', '/api/page/2',
    '/api/page/', '/api/cats//toys', '/api/span/1-2', '/api/span/1-', '/api/span/-2',
  ].map((path) => `GET ${path}`))

  record('bodies', () => ({
    root: module({ controllers: [controller('', [], [[N.Post('echo'), same, body], [N.Delete('ignored'), ok]])] }),
  }), [
    ['POST /echo', json, '{"a":[1,{"b":null}]}'], ['POST /echo', { 'content-type': 'APPLICATION/JSON' }, '{"a":1}'],
    ['POST /echo', form, 'a=1&b=x+y&b=z'], ['POST /echo', json, '{"a":1,"a":2}'], ['POST /echo', json, '{"a":1,}'], ['POST /echo', json, ' '],
    ['POST /echo', { 'content-type': 'application/problem+json' }, '{"a":1}'], ['POST /echo', {}, '{"a":1}'],
    ['POST /echo', { ...json, 'transfer-encoding': 'chunked' }, '[1]'], 'DELETE /ignored', ['DELETE /ignored', json], ['DELETE /ignored', json, '{'],
  ])

  record('scopes', () => {
    const events = []
    const counts = {}
    const provider = (name, scope, inject = []) => ({
      provide: name, scope, inject,
      useFactory: (...needs) => ({
        label: `${name}${counts[name] = (counts[name] ?? 0) + 1}(${needs.map((need) => need.label)})`,
        onModuleInit: () => events.push(`init ${name}`),
        onApplicationBootstrap: () => events.push(`bootstrap ${name}`),
      }),
    })
    const { DEFAULT, REQUEST } = N.Scope
    const database = module({ providers: [provider('pool', DEFAULT), provider('tenant', REQUEST)], exports: ['pool', 'tenant'] })
    const labels = function () { return this.given.map((need) => need.label) }
    return {
      root: module({
        imports: [database],
        providers: [provider('cache', DEFAULT, ['pool']), provider('repository', undefined, ['pool', 'tenant'])],
        controllers: [
          controller('scoped', [], [[N.Get(), labels]], ['repository', 'tenant', 'cache']),
          controller('events', [], [[N.Get(), () => events]]),
        ],
      }),
    }
  }, ['GET /scoped', 'GET /scoped', 'GET /events'])

  return apps
}
