// The bench app on Nest: on Express, or with --fastify on Fastify.
import { host, identity, port } from './lib/settings.js'
import 'reflect-metadata'
import { setTimeout as wait } from 'node:timers/promises'
import { Body, Controller, Get, HttpCode, Module, Param, Post, Query, ValidationPipe } from '@nestjs/common'
import { NestFactory } from '@nestjs/core'
import { Order } from './lib/nest-order.js'
import { queryWaitMillis, user, users } from './lib/samples.js'

const platform = process.argv.includes('--fastify') ? 'fastify' : 'express'

class BenchController {
  json() { return { hello: 'world' } }
  user(id) { return { id } }
  echo(value) { return value }
  search(id, q = '') { return { id, q } }
  validate(order) { return order }
  async query(order) {
    await wait(queryWaitMillis)
    return order
  }
  sample() { return user }
  list() { return users }
  whoami() { return identity(`node-nest-${platform}`, '@nestjs/core', platform) }
}

// route applies a method's decorators, and its parameters' with their types, as TypeScript's output would.
function route(method, decorators, ...parameters) {
  const target = BenchController.prototype
  Reflect.defineMetadata('design:paramtypes', parameters.map(([, type]) => type), target, method)
  parameters.forEach(([decorate], index) => decorate(target, method, index))
  Reflect.decorate(decorators, target, method, Object.getOwnPropertyDescriptor(target, method))
}

// The pipe is bound to the order alone, so the other routes do not pay for it.
const order = [Body(new ValidationPipe({ whitelist: true, forbidNonWhitelisted: true, transform: true })), Order]
const id = [Param('id'), String]

route('json', [Get('json')])
route('user', [Get('users/:id')], id)
route('echo', [Post('echo'), HttpCode(200)], [Body(), Object])
route('search', [Get('search/:id')], id, [Query('q'), String])
route('validate', [Post('validate'), HttpCode(200)], order)
route('query', [Post('query'), HttpCode(200)], order)
route('sample', [Get('static/:id')])
route('list', [Get('list')])
route('whoami', [Get('__whoami')])
Controller()(BenchController)

class AppModule {}
Module({ controllers: [BenchController] })(AppModule)

const adapter = platform === 'fastify'
  ? new (await import('@nestjs/platform-fastify')).FastifyAdapter()
  : new (await import('@nestjs/platform-express')).ExpressAdapter()
const app = await NestFactory.create(AppModule, adapter, { logger: ['error'] })
await app.listen(port, host)
