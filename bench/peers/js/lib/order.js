// Order validation for the frameworks that have none of their own.
import Ajv from 'ajv'
import addFormats from 'ajv-formats'
import { orderSchema } from './samples.js'

const validate = addFormats(new Ajv()).compile(orderSchema)

// orderFault describes the first rule that value breaks, or returns undefined.
export function orderFault(value) {
  if (validate(value)) return undefined
  const [{ instancePath, message }] = validate.errors
  return `body${instancePath} ${message}`
}
