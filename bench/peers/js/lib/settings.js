// What every peer takes from its environment. Import this first: frameworks read NODE_ENV as they load.
import { readFileSync } from 'node:fs'

process.env.NODE_ENV = 'production'

const address = /^\[?(.*?)\]?:(\d+)$/.exec(process.env.ADDR ?? '127.0.0.1:3000')
if (!address) {
  console.error(`ADDR must be host:port, not ${JSON.stringify(process.env.ADDR)}`)
  process.exit(2)
}

export const host = address[1] || '127.0.0.1'
export const port = Number(address[2])

// identity returns the reply of /__whoami, with the installed versions of the named packages.
export function identity(server, ...packages) {
  const engine = process.versions.bun ? 'bun' : 'node'
  const versions = { [engine]: process.versions[engine] }
  for (const name of packages) {
    const manifest = new URL(`../node_modules/${name}/package.json`, import.meta.url)
    versions[name] = JSON.parse(readFileSync(manifest, 'utf8')).version
  }
  return { server, engine, versions }
}
