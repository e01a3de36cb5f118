// The payloads of Lamina's example apps, as objects that each request encodes anew.
import { readFileSync } from 'node:fs'

const folder = new URL('../../../../servers/examples/model/data/', import.meta.url)
const load = (name) => JSON.parse(readFileSync(new URL(name, folder), 'utf8'))

export const user = load('user.json')
export const users = load('users-100.json')

// Ajv's default dialect is draft-07, where each keyword of this schema means the same.
export const orderSchema = load('order.schema.json')
delete orderSchema.$schema

export const queryWaitMillis = 10
