// Asks the real Express, Fastify and Hono what each route matches, and prints
// recorded_test.go. From a folder in which the three are installed:
//
//   node path/to/record.mjs | gofmt > path/to/recorded_test.go
import { createRequire } from 'node:module'
import { readFileSync } from 'node:fs'

const require = createRequire(process.cwd() + '/')
const version = (name) => JSON.parse(readFileSync(`node_modules/${name}/package.json`)).version

// A line is a route, then the paths to try on it.
const lines = (text) => text.trim().split('\n').map((line) => line.trim().split(/ +/))

const shared = String.raw`
  /               / /a
  /a/b            /a/b /a/b/ /A/B /a//b /a/b// /a%2Fb /a/bc
  /a/             /a /a/
  /u/:id          /u/1 /u/1/ /u/ /u /U/Ab /u/a%2Fb /u/a%20b /u/5%2525 /u/Zo%C3%AB /u/a+b /u/1/2
  /u/:id/x/:k     /u/1/x/2 /u//x/2 /u/1/x
  /a.b/c-d        /a.b/c-d /axb/c-d`

const routes = {
  express: lines(shared + String.raw`
    /u{/:id}        /u /u/ /u/1 /u/1/ /u/1/2
    {/:id}          / /1
    /{:id}          / /1
    /a{/:b{/:c}}    /a /a/1 /a/1/2 /a/1/2/3
    /a{/:b}{/:c}    /a /a/1 /a/1/2
    /a{/x}{/:c}     /a/x /a/y /a/x/y
    /:file{.:ext}   /a /a.b /a.b.c /a. /.b
    /ab{c}d         /abd /abcd /abccd
    /:from-:to      /a-b /a-b-c /a- /-b /a-b- /a-- /a---
    /:a-:b-:c       /1-2-3 /1-2-3-4 /1--3 /1---3
    /:a.:b-:c       /1.2-3 /1.2.3-4-5 /1-2.3-4 /1.2-3.4
    /:a--:b         /1--2 /1---2 /1--2--3 /1--2-3
    /v:n/:f.json    /v1/a.json /V1/A.JSON /v/a.json /v1/.json /v1/a.json.json
    /f/*path        /f /f/ /f/a /f/a/b /f/a/ /f/a%20b/c /f//a /f//
    /f/{*path}      /f /f/ /f/a/b
    /f{/*path}      /f /f/ /f/a/b /fx
    /*all           / /a /a/b/
    /{*all}         / /a/b
    *all            / /a/b
    /f*rest         /f /fx /f/x/y
    /*dir/edit      /a/edit /a/b/edit/ /edit //edit /a/edit/edit /a/editor
    /*dir/:file     /a/b /a/b/c /a /a/b/
    /*a/x/*b        /1/x/2 /1/x/2/x/3 /1/2/x/3/4 /1/x/
    /*path.:ext     /a/b.c /a.b/c /a.b.c /a/b.c.
    /*a-*b          /1-2 /1/2-3/4 /1-2-3 /1-2-
    /:a-*b          /1-2/3 /1-2-3
    /:"a-b"c        /1c /c
    /:"a\"b"        /1
    /:$x/:_/:é      /1/2/3
    /:id\x          /1x
    /a\:b\(c\)\*    /a:b(c)* /ab
    /caf%C3%A9      /caf%C3%A9 /caf%c3%a9
    /admin          /%61dmin
    /a?
    /:id?
    /:id(\d+)
    /a+
    /a[b]
    /a!
    /*
    /:
    /:1
    /:"a
    /:""
    /a{b
    /a}
    /:a:b
    /:a{:b}
    /:a*b
    /a\ `),
  fastify: lines(shared + String.raw`
    /u/:id?         /u /u/ /u/1 /u/1/2
    /:id?           / /1
    /u/:id?/        /u /u/ /u/1/ /u/1
    /u/:a-:b?       /u /u/1-2 /u/1
    /u/:id(\d+)     /u/1 /u/a /u/1a /u/ /u/%31
    /u/:id(^\d+$)   /u/12 /u/a
    /:f(^\d+).png   /1.png /a.png /1xpng
    /:h(^\d{2})h:m(^\d{2})m  /08h24m /8h24m
    /:a(\d+):b      /12ab /ab
    /:a(\d+)-:b     /1-2-3 /1-
    /:f(csv|tsv)/:i /tsv/4 /xtsv/4
    /:p(.*)         /a /a/b /
    /:lat-:lng      /1-2 /1-2-3 /1- /-2 /1 /1-2- /1--
    /:lat-:lng/r/:r /1.5-2.5/r/3
    /:file.json     /a.json /a.b.json /.json /a
    /:a.:b          /a.b.c /a
    /v:n            /v1 /v /w1
    /:user_id/:$x   /1/2
    /a::b           /a:b /a::b /ab
    /a::b/:id       /a:b/1
    /:id(\d+)::run  /1:run /1
    /a{b}+(c)!      /a{b}+(c)!
    /f/*            /f /f/ /f/a /f/a/b/ /f/a%20b /f//
    /f*             /f /fx /f/x
    /:id/*          /1 /1/ /1/a/b
    /*              / /a/b
    *               / /a/b
    /café           /caf%C3%A9
    /50%            /50%25
    /admin          /%61dmin
    /*/a
    /*a
    /:a?/b
    /:a(\d+
    /:a(+)
    a`),
  hono: lines(shared + String.raw`
    a/:id           /a/1
    /u/:id?         /u /u/ /u/1 /u/1/2
    /:id?           / /1
    /u/:a?/:b?      /u /u/1 /u/1/2 /u/1/2/3
    /u/:id{[0-9]+}  /u/1 /u/a /u/1a /u/%31
    /u/:id{\d+}?    /u /u/1 /u/a
    /:y{[0-9]{4}}/:m{\d{1,2}}  /2024/1 /202/1 /2024/123
    /:y{[0-9]+}/*   /2024 /2024/ /2024/a/b /x
    /:fmt{(csv|tsv)}/:id  /tsv/4 /xtsv/4
    /:f{a|b}        /a /b /ab
    /p/:path{.+}    /p/a /p/a/b/ /p/ /p /p/a%20b/c
    /p/:path{.*}    /p/a/b /p/ /p
    /p/:f{.+\.png}  /p/a.png /p/a/b.png /p/a.jpg /p/a.png/x
    /:dir{.+}/edit  /a/edit /a/b/edit /edit /a/edit/edit
    /p/:dir{.+}/*   /p/a /p/a/b/c /p
    /:dir{.+}/:id   /a/1 /a/b/1
    /:r{[a-z]+/[a-z]+}/x  /a/b/x /a/x
    /:n{[^/]+}/x    /a/x /a/b/x /a%2Fb/x
    /:file.json     /a.json /a
    /:user-id       /1
    /v1/a:b         /v1/a:b /v1/ax
    /a(b)+          /a(b)+ /ab
    /x/*            /x /x/ /x/a /x/a/b /xy
    /x*             /x /xy /x/a /y
    /a/*/b          /a/1/b /a/1/2/b /a//b /a/b
    /*/*/c          /1/2/c /1/c
    /a/*/b/*        /a/1/b /a/1/b/c/d
    /u/:id/*        /u/1 /u/1/a /u
    /a/*/:id?       /a/1 /a/1/2 /a/1/2/3
    /*              / /a/b
    *               / /a/b
    /café           /caf%C3%A9
    /admin          /%61dmin`),
}

// Each takes a route, throws if the original refuses it, and returns a function
// from a path to the parameters, or to null without a match.
const originals = {
  async express(route) {
    const router = require('express').Router()
    router.get(route, (req) => req.matched(req.params))
    return (url) => new Promise((matched) => router({ method: 'GET', url, matched }, {}, () => matched(null)))
  },
  async fastify(route) {
    const app = require('fastify')()
    await app.get(route, async (req) => ({ ...req.params })).ready()
    return async (url) => {
      const reply = await app.inject({ url })
      return reply.statusCode === 200 ? reply.json() : null
    }
  },
  async hono(route) {
    const app = new (require('hono').Hono)().get(route, (c) => c.json(c.req.param()))
    return async (url) => {
      const reply = await app.request(url)
      return reply.status === 200 ? reply.json() : null
    }
  },
}

const quote = (s) => (s.includes('\\') || s.includes('"') ? '`' + s + '`' : JSON.stringify(s))
const describe = (params) =>
  Object.entries(params).map(([name, value]) => `${name}=${[value].flat().join('/')}`).sort().join(' ')

const versions = Object.keys(routes).map((name) => `${name} ${version(name)}`).join(', ')
console.log(`// Code generated by testdata/record.mjs from ${versions}. DO NOT EDIT.\n\npackage syntax_test`)
for (const [name, table] of Object.entries(routes)) {
  console.log(`\nvar ${name}Cases = []recorded{`)
  for (const [route, ...paths] of table) {
    const match = await originals[name](route).catch(() => null)
    if (!match) {
      console.log(`{${quote(route)}, "", refused},`)
      continue
    }
    if (paths.length === 0) throw new Error(`${name} accepts ${route}: give it paths`)
    for (const path of paths) {
      const params = await match(path)
      console.log(`{${quote(route)}, ${quote(path)}, ${params ? quote(describe(params)) : 'noMatch'}},`)
    }
  }
  console.log('}')
}
