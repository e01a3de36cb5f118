// The rules of order.schema.json as the class-validator DTOs that Nest's ValidationPipe reads.
import 'reflect-metadata'
import { Type } from 'class-transformer'
import {
  ArrayMaxSize, ArrayMinSize, IsArray, IsBoolean, IsEmail, IsIn, IsInt, IsNumber, IsObject, IsRFC3339, IsString,
  Length, Max, MaxLength, Min, ValidateNested,
} from 'class-validator'

// dto applies property decorators as TypeScript's output would, which saves a build step.
function dto(type, properties) {
  for (const [name, decorators] of Object.entries(properties)) Reflect.decorate(decorators, type.prototype, name)
  return type
}

const Customer = dto(class Customer {}, {
  id: [IsInt(), Min(1)],
  name: [Length(1, 100)],
  email: [IsEmail()],
  vip: [IsBoolean()],
})

const Item = dto(class Item {}, {
  sku: [Length(1, 32)],
  title: [MaxLength(200)],
  quantity: [IsInt(), Min(1), Max(999)],
  price: [IsNumber(), Min(0)],
  gift: [IsBoolean()],
})

const Address = dto(class Address {}, {
  street: [IsString()],
  city: [IsString()],
  postcode: [IsString()],
  country: [Length(2, 2)],
})

export const Order = dto(class Order {}, {
  id: [Length(1, 40)],
  customer: [IsObject(), ValidateNested(), Type(() => Customer)],
  currency: [IsIn(['EUR', 'USD', 'GBP'])],
  placedAt: [IsRFC3339()],
  items: [ArrayMinSize(1), ArrayMaxSize(100), ValidateNested({ each: true }), Type(() => Item)],
  shipping: [IsObject(), ValidateNested(), Type(() => Address)],
  tags: [IsArray(), ArrayMaxSize(20), IsString({ each: true })],
  note: [MaxLength(1000)],
})
