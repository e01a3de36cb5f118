// The users table behind the /db routes.

// openUsers returns undefined without DATABASE_URL, and then does not load pg, which would add to start-up and memory.
export async function openUsers() {
  const { DATABASE_URL: connectionString, DATABASE_SCHEMA: schema = 'public' } = process.env
  if (!connectionString) return undefined
  const { default: pg } = await import('pg')

  // pg's defaults, a string for a bigint and a Date with milliseconds, would change the reply.
  pg.types.setTypeParser(pg.types.builtins.INT8, Number)
  pg.types.setTypeParser(pg.types.builtins.TIMESTAMPTZ, (text) => `${text.replace(' ', 'T').slice(0, -'+00'.length)}Z`)
  const pool = new pg.Pool({ connectionString, max: 10, options: '-c TimeZone=UTC -c DateStyle=ISO' })
  pool.on('error', (error) => console.error(`idle database connection: ${error.message}`))

  const select = `SELECT id, name, email, active, score, city, roles, bio, created_at AS "createdAt"
    FROM ${pg.escapeIdentifier(schema)}.users`
  const byId = `${select} WHERE id = $1`
  const firstHundred = `${select} ORDER BY id LIMIT 100`

  // A named query is prepared once per connection, as pgx does for Lamina.
  return {
    byId: async (id) => (await pool.query({ name: 'user', text: byId, values: [id] })).rows[0],
    list: async () => (await pool.query({ name: 'users', text: firstHundred })).rows,
  }
}
